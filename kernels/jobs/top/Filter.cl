// Top-k of one range, for a k that is a large share of it. Once the key of rank k - 1 is known, these copy the keys
// that come before it, and then as many that equal it as make k, each in input order. One sort of those remains.
#include "block/Stripes.h"

enum { BEFORE, EQUAL };

// The lanes that come before `last` are in the low byte, and those that equal it in the next.
INLINE uint compare_eight(global const Stored* keys, ulong at, ulong end, Key last, Key flip) {
    const Eight codes = load_eight_codes(keys, at, max(end, 1UL), flip);
    return (LANE_BITS(codes < last) | LANE_BITS(codes == last) << 8) & lanes_before(at, end) * 0x101;
}

ANY_KERNEL void count_first(SPAN_PARAMETER, KEYS_PARAMETER(in), KEYS_PARAMETER(last), REGION_PARAMETER(counts),
                            ulong flip) {
    OPEN_KERNEL()
    local uint spare[SPARE_WORDS];
    const Span stripe = my_stripe(SPAN);
    const Key last = encode(*KEYS(last), flip);
    uint before = 0;
    uint equal = 0;
    for (ulong at = stripe.begin + 8 * ITEM_ID; at < stripe.end; at += 8 * GROUP) {
        const uint lanes = compare_eight(KEYS(in), at, stripe.end, last, flip);
        before += popcount(lanes & 0xFF);
        equal += popcount(lanes >> 8);
    }
    set_stripe_count((global uint*)REGION(counts), BEFORE, before, spare);
    set_stripe_count((global uint*)REGION(counts), EQUAL, equal, spare);
}

ANY_KERNEL void copy_first(SPAN_PARAMETER, KEYS_PARAMETER(in), KEYS_PARAMETER(last), REGION_PARAMETER(counts),
                           ARRAYS_PARAMETER(out), uint k, ulong flip) {
    OPEN_KERNEL()
    local uint spare[SPARE_WORDS];
    global const uint* counts = (global const uint*)REGION(counts);
    const Span stripe = my_stripe(SPAN);
    const Key last = encode(*KEYS(last), flip);
    const Arrays out = ARRAYS(out);
    const uint earlier = sum_of_stripes(counts, BEFORE, get_group_id(0), spare);
    const uint all_before = sum_of_stripes(counts, BEFORE, get_num_groups(0), spare);
    uint2 next = (uint2)(earlier, all_before + sum_of_stripes(counts, EQUAL, get_group_id(0), spare));
    FOR_ROUNDS(at, stripe, 8) {
        const uint lanes = compare_eight(KEYS(in), at, stripe.end, last, flip);
        const uint2 first = claim_places(lanes, &next, spare);
        uint before = first.x;
        uint equal = first.y;
        ROLLED for (uint left = lanes; left != 0; left &= left - 1) {
            const uint bit = zeros_below(left);
            const uint place = bit < 8 ? before++ : equal++;
            if (place < k) {
                out.keys[place] = KEYS(in)[at + bit % 8];
                if (VALUE_BITS) {
                    out.values[place] = (Value)(at + bit % 8);
                }
            }
        }
    }
}
