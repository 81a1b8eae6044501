// Keys that are already in order, or in reverse order.
#include "core/Sampling.h"
#include "vector/Stripes.h"

// Which of `trends` fail between a key of [begin, end) and the next. Stops once all have.
INLINE uint test_trends(global const Stored* keys, ulong begin, ulong end, uint trends, Key flip) {
    uint broken = 0;
    for (; begin + BATCH <= end && (trends & ~broken); begin += BATCH) {
        Keys falls = 0;
        Keys rises = 0;
        for (uint i = 0; i < BATCH; i += WIDTH) {
            const Keys left_bits = TO_KEYS(LOAD(keys + begin + i));
            const Keys right_bits = TO_KEYS(LOAD(keys + begin + i + 1));
            const Keys left = ENCODE(left_bits, flip);
            const Keys right = ENCODE(right_bits, flip);
            const Keys least = min(left, right);
            falls |= left ^ least;
            rises |= right ^ least;
        }
        Keys found = min(falls, (Keys)1) * RISING | min(rises, (Keys)1) * FALLING;
        found |= SWAP_8(found);
        found |= SWAP_4(found);
        found |= SWAP_2(found);
        broken |= (uint)(found.s0 | found.s1);
    }
    ROLLED for (; begin < end && (trends & ~broken); ++begin) {
        broken |= trends_broken(encode(keys[begin], flip), encode(keys[begin + 1], flip));
    }
    return broken;
}

// Tests this work-item's share of the neighbours in `all`.
INLINE uint test_stripe(global const Stored* keys, Span all, uint trends, Key flip) {
    const Span pairs = {all.begin, all.end - 1};
    return test_trends(keys, stripe_of(pairs).begin, stripe_of(pairs).end, trends, flip);
}

// Keys in order need no moving, unless home is elsewhere, and keys in reverse order are reversed.
INLINE void follow_trend(uint trends, Arrays in, Arrays home, Span all) {
    if (trends & RISING) {
        const Span stripe = stripe_of(all);
        for (ulong i = stripe.begin; home.keys && home.keys != in.keys && i < stripe.end; ++i) {
            home.keys[i] = in.keys[i];
        }
        copy_values(in, home.values, stripe.begin, stripe.end);
        return;
    }
    const ulong mirror = all.begin + all.end;
    const Span first_half = {all.begin, mirror / 2};
    const ulong end = stripe_of(first_half).end;
    ulong i = stripe_of(first_half).begin;
    for (; i + WIDTH <= end; i += WIDTH) {
        const PASTE(STORED, WIDTH) early = LOAD(in.keys + i);
        const PASTE(STORED, WIDTH) late = LOAD(in.keys + mirror - WIDTH - i);
        STORE(SWAP_1(SWAP_2(SWAP_4(SWAP_8(late)))), home.keys + i);
        STORE(SWAP_1(SWAP_2(SWAP_4(SWAP_8(early)))), home.keys + mirror - WIDTH - i);
    }
    ROLLED for (; i < end; ++i) {
        const Stored early = in.keys[i];
        home.keys[i] = in.keys[mirror - 1 - i];
        home.keys[mirror - 1 - i] = early;
    }
    if (mirror % 2 == 1 && get_group_id(0) == 0) {
        home.keys[mirror / 2] = in.keys[mirror / 2];
    }
}
