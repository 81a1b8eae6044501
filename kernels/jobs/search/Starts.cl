// Dense starts by one pass over the keys, for when there are not many more keys than starts. A work-group holds a tile
// of keys, and writes the starts that point into it. All groups share those that point to the first key, or the end.
#include "block/Share.h"
#include "core/Bounds.h"

#define TILE (8 * GROUP)
// One unused slot in each 32 spreads a search's first probes over the banks.
#define SPREAD(place) ((place) + (place) / 32)

// How many of the starts are of this key or a lesser one.
INLINE ulong starts_through(Key code, Key zero, ulong starts) {
    return code < zero ? 0 : min((ulong)(code - zero), starts - 1) + 1;
}

GROUP_KERNEL void find_starts(BOUNDS_PARAMETER, KEYS_PARAMETER(in), global Value* starts, ulong starts_at,
                              ulong start_count, ulong flip) {
    local Key codes[SPREAD(TILE)];
    const ulong count = BOUNDS.count;
    const Key zero = encode((Stored)0, flip);
    global const Stored* keys = KEYS(in);
    starts += starts_at;
    const ulong head = count > 0 ? starts_through(encode(keys[0], flip), zero, start_count) : 0;
    const ulong tail = count > 0 ? starts_through(encode(keys[count - 1], flip), zero, start_count) : 0;
    const Span part = group_part((Span){0, count}, TILE);
    ROLLED for (ulong begin = part.begin; WHILE_BUSY(begin < part.end, begin == part.begin); begin += TILE) {
        const uint size = (uint)min(part.end - begin, (ulong)TILE);
        const Key before = size > 0 ? encode(keys[max(begin, 1UL) - 1], flip) : 0;
        UNROLL for (uint i = 0, at = ITEM_ID; i < 8; ++i, at += GROUP) {
            codes[SPREAD(at)] = at < size ? encode(keys[begin + at], flip) : KEY_MAX;
        }
        SYNC();
        const ulong end = size > 0 ? starts_through(codes[SPREAD(size - 1)], zero, start_count) : 0;
        _Pragma("unroll 2") for (ulong key = starts_through(before, zero, start_count) + ITEM_ID; key < end;
                                 key += GROUP) {
            uint place = 0;
            UNROLL for (uint step = TILE / 2; step > 0; step /= 2) {
                place += codes[SPREAD(place + step - 1)] < (Key)key + zero ? step : 0;
            }
            starts[key] = (Value)(begin + place);
        }
        SYNC();
    }
    FOR_MY_SHARE(key, head) {
        starts[key] = 0;
    }
    FOR_MY_SHARE(key, start_count - tail) {
        starts[tail + key] = (Value)count;
    }
}
