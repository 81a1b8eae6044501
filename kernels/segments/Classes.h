// The caller's segments, listed by length, so that each class can get the sort that suits it.
//
// Class c of the short ones holds lengths up to 16 << c. Then come those that a small group or a large one finishes,
// those that need one radix level, and the rest. src/library/ops/segments/plan.hpp mirrors Classes. Equal rows are all
// of one class, and need no list.
#include "core/Bounds.h"

#define SHORT_CLASSES 9
#define CLASSES (SHORT_CLASSES + 4)

typedef struct {
    ulong longest[CLASSES];    // 0 for a class that is not in use
    ulong lists[CLASSES + 1];  // where each list of segment numbers starts, in words
} Classes;

// The start of the buffer of lists.
typedef struct {
    uint sizes[CLASSES];
    uint bad;  // the offsets are not right, so every class counts as empty
} Census;

#define CENSUS(lists) ((global Census*)(lists))

// With rows, `row_class` is the one that has them.
INLINE uint class_size(global const uint* lists, Bounds bounds, uint row_class, uint which) {
    if (!bounds.offsets) {
        return which == row_class ? (uint)bounds.segments : 0;
    }
    return CENSUS(lists)->bad ? 0 : CENSUS(lists)->sizes[which];
}

INLINE uint listed_segment(global const uint* lists, Bounds bounds, ulong list, uint index) {
    return bounds.offsets ? lists[list + index] : index;
}
