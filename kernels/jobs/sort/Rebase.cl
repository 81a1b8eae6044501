// Makes an argsort's indices count from the start of each one's segment.
#include "block/Share.h"
#include "core/Bounds.h"

ANY_KERNEL void rebase(BOUNDS_PARAMETER, SPAN_PARAMETER, global Value* indices, ulong indices_at) {
    OPEN_KERNEL()
    const Bounds bounds = BOUNDS;
    const Span span = SPAN;
    Span segment = {0, 0};
    FOR_MY_SHARE(i, span.end - span.begin) {
        const ulong at = span.begin + i;
        if (at >= segment.end) {
            segment =
                span_of_segment(bounds, bounds.offsets ? first_segment_from(bounds, at + 1) - 1 : at / bounds.unit);
        }
        indices[indices_at + at] -= (Value)segment.begin;
    }
}
