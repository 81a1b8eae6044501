// Reads the keys at the wanted ranks from a sorted copy.
#include "block/Share.h"
#include "jobs/ranks/Wanted.h"

ANY_KERNEL void read_ranks(BOUNDS_PARAMETER, SPAN_PARAMETER, KEYS_PARAMETER(sorted), global const ulong* ranks,
                           ulong ranks_at, ulong each, uint quantiles, KEYS_PARAMETER(out)) {
    OPEN_KERNEL()
    const Bounds bounds = BOUNDS;
    FOR_MY_SHARE(place, bounds.segments * each) {
        const Span segment = span_of_segment(bounds, place / each);
        const ulong rank = wanted_rank(bounds, place / each, segment.end - segment.begin,
                                       ranks[ranks_at + place % each], quantiles, KEYS(out) + place);
        if (rank != NO_RANK && SPAN.end > 0) {
            const Stored key = KEYS(sorted)[segment.begin + rank];
            KEYS(out)[place] = NUMPY_ORDER ? (Stored)STANDARD_FORM((Key)key) : key;
        }
    }
}
