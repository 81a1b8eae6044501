// For picking some keys out and keeping their order, in two launches. Each work-group has one stripe of the keys. The
// first launch counts what each stripe has, and in the second a group adds up the counts before its own.
#include "block/Share.h"
#include "core/Bounds.h"

// Stripes are whole multiples of this, so that a work-item's 32 keys lie in one.
#define STRIPE_UNIT (32 * GROUP)

INLINE Span my_stripe(Span all) {
    return group_part(all, STRIPE_UNIT);
}

// The least power of two, from `tile` on, that lets the groups cover `count` keys with a stripe each.
INLINE ulong aligned_length(ulong count, uint groups, uint tile) {
    const ulong least = max(CEIL_DIV(count, groups), (ulong)tile);
    return 1UL << (64 - clz(least - 1));
}

INLINE Span aligned_stripe(ulong count, uint tile) {
    const ulong length = aligned_length(count, get_num_groups(0), tile);
    const Span stripe = {min(length * get_group_id(0), count), min(length * (get_group_id(0) + 1), count)};
    return stripe;
}

// Sets this stripe's count in one row of `counts`, from each work-item's share of it.
INLINE void set_stripe_count(global uint* counts, uint row, uint share, local uint* spare) {
    uint before;
    const uint sum = group_sum(share, &before, spare);
    if (ITEM_ID == 0) {
        counts[row * get_num_groups(0) + get_group_id(0)] = sum;
    }
}

// The sum of a row over the first `stripes`.
INLINE uint sum_of_stripes(global const uint* counts, uint row, uint stripes, local uint* spare) {
    uint share = 0;
    for (uint stripe = ITEM_ID; stripe < stripes; stripe += GROUP) {
        share += counts[row * get_num_groups(0) + stripe];
    }
    uint before;
    return group_sum(share, &before, spare);
}

// For picking two kinds of keys, whose lanes are the low byte of `lanes` and the next. Gives this work-item's first
// place for each kind, and moves `next` past the whole group's.
INLINE uint2 claim_places(uint lanes, uint2* next, local uint* spare) {
    uint before;
    const uint all = group_sum(JOIN_HALVES(popcount(lanes >> 8), popcount(lanes & 0xFF)), &before, spare);
    const uint2 first = *next + (uint2)(LOW_HALF(before), HIGH_HALF(before));
    *next += (uint2)(LOW_HALF(all), HIGH_HALF(all));
    return first;
}

// A loop over a stripe that may hold barriers. Each round, a work-item has the `each` keys from `at` on.
#define FOR_ROUNDS(at, stripe, each)                                         \
    ROLLED for (ulong round = (stripe).begin, at = round + ITEM_ID * (each); \
                WHILE_BUSY(round < (stripe).end, round == (stripe).begin);   \
                round += GROUP * (each), at += GROUP * (each))
