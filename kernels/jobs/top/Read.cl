// Reads the top keys from a sorted copy of the keys, or through their sorted indices.
#include "block/Share.h"
#include "core/Bounds.h"

// Writes the first `top` of each segment. Without sorted keys it fetches them from `in`, by the sorted indices. Either
// of the caller's arrays may be null. If the span is empty the sort did nothing.
ANY_KERNEL void read_top(BOUNDS_PARAMETER, SPAN_PARAMETER, KEYS_PARAMETER(in), ARRAYS_PARAMETER(sorted), ulong top,
                         ARRAYS_PARAMETER(out), uint local_indices) {
    OPEN_KERNEL()
    const Bounds bounds = BOUNDS;
    const Arrays sorted = ARRAYS(sorted);
    // Of one range it is two plain copies, which a CPU does in vectors.
    if (ALONE && sorted_keys && !offsets && bounds.unit == 0) {
        const ulong size = min(top, bounds.count);
        const Arrays out = ARRAYS(out);
        FOR_MY_SHARE(i, out_keys ? size : 0) {
            out.keys[i] = sorted.keys[i];
        }
        FOR_MY_SHARE(i, out_values ? size : 0) {
            out.values[i] = sorted.values[i];
        }
        return;
    }
    Span segment = {0, 0};
    ulong first = ULONG_MAX / 2;
    FOR_MY_SHARE(place, SPAN.end > 0 ? bounds.segments * top : 0) {
        if (place - first >= top) {
            segment = span_of_segment(bounds, place / top);
            first = place / top * top;
        }
        const ulong at = segment.begin + (place - first);
        if (at < segment.end && out_keys) {
            KEYS(out)[place] = sorted_keys ? sorted.keys[at] : KEYS(in)[sorted.values[at]];
        }
        if (at < segment.end && out_values) {
            out_values[out_values_at + place] = sorted.values[at] - (Value)(local_indices ? segment.begin : 0);
        }
    }
}
