// Dense starts by one pass over the keys, for when there are not many more keys than starts.
#include "jobs/search/Halving.h"

#define TILE (8 * GROUP)

// How many of the starts are of this key or a lesser one.
INLINE ulong starts_through(Key code, Key zero, ulong starts) {
    return code < zero ? 0 : min((ulong)(code - zero), starts - 1) + 1;
}

#if ALONE

// A thread takes a share of the starts. Each key writes whole vectors of them, and later keys write over the excess.
INLINE void write_starts(global const Stored* keys, ulong count, global Value* starts, ulong start_count, Key flip,
                         local Key* unused) {
    const Key zero = encode((Stored)0, flip);
    const Span share = group_part((Span){0, start_count}, 16);
    ulong at = 0;
    for (ulong left = count; left > 0; left /= 2) {
        at +=
            starts_through(encode(keys[at + STEP(left) - 1], flip), zero, start_count) <= share.begin ? STEP(left) : 0;
    }
    for (ulong next = share.begin; next < share.end; ++at) {
        const ulong end =
            at < count ? clamp(starts_through(encode(keys[at], flip), zero, start_count), next, share.end) : share.end;
        if (end + 16 <= share.end) {
            ROLLED do {
                vstore16((PASTE(PASTE(UNSIGNED_, VALUE_BITS), 16))((Value)at), 0, starts + next);
                next += 16;
            }
            while (next < end)
                ;
        }
        for (; next < end; ++next) {
            starts[next] = (Value)at;
        }
        next = end;
    }
}

#else

// A work-group holds a tile of keys, and writes the starts that point into it. All groups share those that point to the
// first key, or the end.
INLINE void write_starts(global const Stored* keys, ulong count, global Value* starts, ulong start_count, Key flip,
                         local Key* codes) {
    const Key zero = encode((Stored)0, flip);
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

#endif

ANY_KERNEL void find_starts(BOUNDS_PARAMETER, KEYS_PARAMETER(in), global Value* starts, ulong starts_at,
                            ulong start_count, ulong flip) {
    OPEN_KERNEL()
    local Key codes[SPREAD(TILE)];
    write_starts(KEYS(in), BOUNDS.count, starts + starts_at, start_count, flip, codes);
}
