// Scans a tile whose keys are the leaves of its pyramid.
#define WIDTH 8
#include "jobs/scan/Sums.h"

// The tile starts at `begin`, among `count` keys, and it is empty unless that is before `end`.
INLINE void write_sums(local const Number* list, ulong begin, ulong end, ulong count, Results out,
                       local Pyramid* pyramid) {
    const uint size = (uint)min(end - min(begin, end), (ulong)TILE);
    const Earlier earlier = open_earlier(list, size > 0 ? begin / TILE : 0);
    FOR_MY_EIGHTS(at, size) {
        Sums sums = add_blocks_before(running_sums(EIGHT_NODES(pyramid, TILE + at), out.inclusive), at, 8, pyramid);
        add_earlier(&sums, 1, earlier);
        const Eight bits = PASTE(PASTE(as_, KEY), 8)(sums);
        store_eight(ONE_NAN(bits), out.sums, begin + at, end);
    }
    if (ITEM_ID == 0 && (size > 0 || (count == 0 && get_group_id(0) == 0))) {
        write_ends(out, begin, begin + size == count, count, earlier, pyramid);
    }
}
