// Sorts a piece of keys alone: they are the items of TileSort.h.
#include "block/TileSort.h"

typedef TileSpace FinishSpace;

INLINE void sort_piece(Arrays in, Arrays out, ulong begin, uint size, Key flip, global uint* tally,
                       local FinishSpace* space) {
    ON_GPU_RETURN_IF(size == 0)
    const uint held = count_held(FIRST_HELD(RUN), LANES, size, RUN);
    Key key[RUN] = {0};
    global const Stored* keys_in = in.keys + begin + FIRST_HELD(RUN);
    FOR_HELD(i, held, RUN, key[i] = encode(keys_in[i * LANES], flip))
    open_tile(size, space);
    Key low = KEY_MAX;
    Key high = 0;
    FOR_HELD(i, held, RUN, low = min(low, key[i]); high = max(high, key[i]))
    group_extent(&low, &high, space->shared.spare);
    sort_tile(key, held, RUN, size, low, high, tally, space);

    FRESH_IDS(space->zero)
    const uint first = FIRST_HELD(RUN);
    global Stored* keys_out = out.keys + begin + first;
    FOR_HELD(i, held, RUN, keys_out[i * LANES] = decode(space->shared.tile[SLOT_AFTER(first, i * LANES)], flip))
}
