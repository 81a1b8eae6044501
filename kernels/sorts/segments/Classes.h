// The caller's segments, listed by length, so that each class can get the sort that suits it.
// Equal rows are all of one class, and need no list.
#include "core/Bounds.h"
#include "sorts/segments/Records.h"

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
