// The ranks that a caller wants: integers, or quantiles as the bits of doubles, which the device need not support.
#include "core/Bounds.h"

#define NO_RANK ULONG_MAX

// floor(quantile * last), with the product first rounded to a double, as a host would have it. `last` is below 2^53.
INLINE ulong rank_at_quantile(ulong bits, ulong last) {
    const ulong significand = (bits & 0xFFFFFFFFFFFFFUL) | 1UL << 52;
    const uint shift = 1075 - (uint)(bits >> 52);
    ulong low = significand * last;
    ulong high = mul_hi(significand, last);
    const uint width = high != 0 ? 128 - (uint)clz(high) : 64 - (uint)clz(low);
    const ulong half_unit = width > 53 ? 1UL << (width - 54) : 0;
    low += half_unit;
    high += low < half_unit;
    return shift >= 128 ? 0 : shift >= 64 ? high >> (shift - 64) : high << (64 - shift) | low >> shift;
}

// One of the wanted ranks in a segment of `size` keys, or NO_RANK. One that is out of range is reported, and its
// `result` becomes zero. An empty segment just has no quantiles.
INLINE ulong wanted_rank(Bounds bounds, ulong segment, ulong size, ulong wanted, bool quantile, global Stored* result) {
    wanted = quantile && wanted == 1UL << 63 ? 0 : wanted;
    if (quantile ? wanted > 0x3FF0000000000000UL : wanted >= size) {
        if (segment < bounds.segments) {
            report(bounds.faults, BAD_RANK);
            *result = 0;
        }
        return NO_RANK;
    }
    return !quantile ? wanted : size > 0 ? rank_at_quantile(wanted, size - 1) : NO_RANK;
}
