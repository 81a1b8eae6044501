// Finds the keys that a job's segments cover, for the kernels that work around a sort. If any offset is bad, the sort
// does nothing, so the span is empty and they do nothing either.
#include "block/Share.h"
#include "core/Bounds.h"

// One work-group finds the span. If the offsets are many, an earlier launch with a null span has `checked` them.
ANY_KERNEL void find_span(BOUNDS_PARAMETER, REGION_PARAMETER(span), uint checked) {
    OPEN_KERNEL()
    local uint bad;
    const Bounds bounds = BOUNDS;
    if (ITEM_ID == 0) {
        bad = checked && was_reported(bounds.faults, BAD_OFFSETS);
    }
    SYNC();
    bool mine = false;
    FOR_MY_SHARE(segment, bounds.offsets && !checked ? bounds.segments : 0) {
        mine |= is_bad(bounds, segment_begin(bounds, segment), segment_begin(bounds, segment + 1));
    }
    if (mine) {
        atomic_or(&bad, 1U);
        report(bounds.faults, BAD_OFFSETS);
    }
    SYNC();
    if (ITEM_ID == 0 && REGION(span)) {
        const Span span = {bad ? 0 : segment_begin(bounds, 0), bad ? 0 : segment_begin(bounds, bounds.segments)};
        *(global Span*)REGION(span) = span;
    }
}
