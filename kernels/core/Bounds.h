// Where the caller's segments lie: in equal rows, or between offsets in device memory. Offsets are right if
// they start at 0, never fall, and end at the count. A sort tests them all before it moves anything.
#include "core/Keys.h"

typedef struct {
    global const uchar* offsets;  // null for rows
    ulong unit;                   // the bytes of an offset, or the length of a row
    ulong segments, count;
} Bounds;

#define BOUNDS_PARAMETER global const uchar *offsets, ulong offsets_at, ulong unit, ulong segments, ulong count
#define BOUNDS make_bounds(offsets, offsets_at, unit, segments, count)

INLINE Bounds make_bounds(BOUNDS_PARAMETER) {
    const Bounds bounds = {offsets ? offsets + offsets_at * unit : 0, unit, segments, count};
    return bounds;
}

INLINE ulong segment_begin(Bounds bounds, ulong segment) {
    if (!bounds.offsets) {
        return segment * bounds.unit;
    }
    return bounds.unit == 4 ? ((global const uint*)bounds.offsets)[segment]
                            : ((global const ulong*)bounds.offsets)[segment];
}

INLINE bool is_bad(Bounds bounds, ulong segment, ulong begin, ulong end) {
    return end < begin || (segment == 0 && begin != 0) || (segment + 1 == bounds.segments && end != bounds.count);
}
