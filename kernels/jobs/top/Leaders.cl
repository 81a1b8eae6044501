// Cuts keys into blocks of 2^bits, from 8 up, and finds each block's leader: its first key in the wanted order.
#include "block/Share.h"
#include "core/Bounds.h"

// The vectors that a work-item reads.
#define LOADS 4

INLINE Key least_lane(Eight keys) {
    const PASTE(KEY, 4) four = min(keys.lo, keys.hi);
    const PASTE(KEY, 2) two = min(four.lo, four.hi);
    return min(two.x, two.y);
}

// `in` has one key for each 2^shift of the job's. A work-group takes 8 * LOADS * GROUP keys, or ALONE a stripe.
ANY_KERNEL void find_leaders(BOUNDS_PARAMETER, uint shift, KEYS_PARAMETER(in), uint bits, KEYS_PARAMETER(out),
                             ulong flip) {
    OPEN_KERNEL()
    const ulong count = BOUNDS.count >> shift;
    global const Stored* keys = KEYS(in);
#if ALONE
    FOR_MY_SHARE(block, CEIL_DIV(count, 1UL << bits)) {
        Eight least = KEY_MAX;
        for (uint at = 0; at < 1U << bits; at += 8) {
            least = min(least, load_eight_codes(keys, (block << bits) + at, count, flip));
        }
        KEYS(out)[block] = decode(least_lane(least), flip);
    }
#else
    local Key eights[LOADS * GROUP];
    const ulong begin = get_group_id(0) * (8UL * LOADS * GROUP);
    ON_GPU_RETURN_IF(begin >= count)
    UNROLL for (uint i = 0; i < LOADS; ++i) {
        const uint eight = i * GROUP + ITEM_ID;
        eights[eight] = least_lane(load_eight_codes(keys, begin + 8 * eight, max(count, 1UL), flip));
    }
    SYNC();
    const uint each = 1U << (bits - 3);
    for (uint block = ITEM_ID; block * each < LOADS * GROUP && begin + (block << bits) < count; block += GROUP) {
        Key least = KEY_MAX;
        // Each starts at another place, which keeps the work-items in different memory banks.
        _Pragma("unroll 4") for (uint i = 0; i < each; ++i) {
            least = min(least, eights[block * each + ((i + block) & (each - 1))]);
        }
        KEYS(out)[(begin >> bits) + block] = decode(least, flip);
    }
#endif
}
