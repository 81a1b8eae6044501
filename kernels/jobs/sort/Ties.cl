// In NumPy's order all zeros are equal, and so are all NaNs, but a sort must keep their bits and their input order. The
// sort itself does not. So they are saved before it, in order, and afterwards the n-th zero of the result becomes the
// n-th that was saved, and likewise for NaNs. That holds for segments too, since no key leaves its own.
//
// Mostly every zero is +0 and every NaN the standard one. Then all the launches after the first do nothing.
#include "block/Stripes.h"

// The rows of counts. UNUSUAL is written only before the sort.
enum { ZEROS, NANS, UNUSUAL };

// The lanes that are zeros are in the low byte, and the NaNs in the next.
INLINE uint find_ties(Eight keys, ulong at, ulong end) {
    const Eight magnitude = keys & (KEY_SIGN - 1);
    return (LANE_BITS(magnitude == 0) | LANE_BITS(magnitude > KEY_SIGN - 1 - MANTISSA_MASK) << 8) &
           lanes_before(at, end) * 0x101;
}

ANY_KERNEL void count_ties(SPAN_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(counts), uint sorted) {
    OPEN_KERNEL()
    local uint spare[SPARE_WORDS];
    global uint* counts = (global uint*)REGION(counts);
    const bool idle = (sum_of_stripes(counts, UNUSUAL, sorted ? get_num_groups(0) : 0, spare) == 0) & (sorted != 0);
    ON_GPU_RETURN_IF(idle)
    const Span stripe = my_stripe(SPAN);
    uint zeros = 0;
    uint nans = 0;
    uint unusual = 0;
    _Pragma("unroll 2") for (ulong at = stripe.begin + 8 * ITEM_ID; at < stripe.end; at += 8 * GROUP) {
        const Eight keys = load_eight(KEYS(in), at, stripe.end);
        // Taking 1 away carries a zero above all others, where the NaNs are too.
        if (LANE_BITS((keys & (KEY_SIGN - 1)) - 1 >= KEY_SIGN - 1 - MANTISSA_MASK) != 0) {
            const uint lanes = find_ties(keys, at, stripe.end);
            zeros += popcount(lanes & 0xFF);
            nans += popcount(lanes >> 8);
            unusual |= LANE_BITS(keys != STANDARD_FORM(keys)) != 0;
        }
    }
    set_stripe_count(counts, ZEROS, zeros, spare);
    set_stripe_count(counts, NANS, nans, spare);
    set_stripe_count(counts, sorted ? UNUSUAL + 1 : UNUSUAL, unusual, spare);
}

// Zeros lie in `saved` from its start, and NaNs from `last` down.
ANY_KERNEL void move_ties(SPAN_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(counts), KEYS_PARAMETER(saved),
                          ulong last, uint sorted) {
    OPEN_KERNEL()
    local uint spare[SPARE_WORDS];
    global const uint* counts = (global const uint*)REGION(counts);
    const bool idle =
        (sum_of_stripes(counts, UNUSUAL, get_num_groups(0), spare) == 0) |
        (counts[ZEROS * get_num_groups(0) + get_group_id(0)] + counts[NANS * get_num_groups(0) + get_group_id(0)] == 0);
    ON_GPU_RETURN_IF(idle)
    Span stripe = my_stripe(SPAN);
    stripe.end = idle ? stripe.begin : stripe.end;
    const uint zeros_before = sum_of_stripes(counts, ZEROS, get_group_id(0), spare);
    uint2 next = (uint2)(zeros_before, sum_of_stripes(counts, NANS, get_group_id(0), spare));
    FOR_ROUNDS(at, stripe, 8) {
        const uint lanes = at < stripe.end ? find_ties(load_eight(KEYS(in), at, stripe.end), at, stripe.end) : 0;
        const uint2 first = claim_places(lanes, &next, spare);
        uint zero = first.x;
        uint nan = first.y;
        ROLLED for (uint left = lanes; left != 0; left &= left - 1) {
            const uint bit = zeros_below(left);
            global Stored* kept = KEYS(saved) + (bit < 8 ? zero++ : last - nan++);
            global Stored* key = KEYS(in) + at + bit % 8;
            *(sorted ? key : kept) = *(sorted ? kept : key);
        }
    }
}
