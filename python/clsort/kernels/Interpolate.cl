// The number that lies a fraction of the way between two keys: its exact value, rounded once.
//
// Build options: DIGITS (the most that a fraction's terms have, of 32 bits each).
#include "Numbers.h"

// What native/positions.cpp sends. For each quantile follow the columns of its two keys, and three numbers of `digits`
// digits: the weight of each key, and their sum, whose top bit is set.
typedef struct {
    Long keys, results;  // formats
    Long rows, columns, digits;
} Interpolation;

// Adds factor * weight * sign. The carries stay in the digits.
void add_multiple(Long* sum, uint factor, global const uint* weight, int digits, Long sign) {
    for (int i = 0; i < digits; ++i) {
        const ulong product = (ulong)weight[i] * factor;
        sum[i] += sign * (Long)(uint)product;
        sum[i + 1] += sign * (Long)(product >> 32);
    }
}

// The sum's unit is 2^exponent.
void add_product(Long* sum, int exponent, Number number, global const uint* weight, int digits) {
    const int shift = number.exponent - exponent;
    const ulong low = number.magnitude << shift % 32;
    const uint parts[3] = {(uint)low, (uint)(low >> 32), (uint)(number.magnitude >> 32 >> (32 - shift % 32))};
    for (int i = 0; i < 3; ++i) {
        add_multiple(sum + shift / 32 + i, parts[i], weight, digits, number.negative ? -1 : 1);
    }
}

// Multiplies by `sign`, and brings each digit below 2^32. Returns whether the sum is then negative.
bool pass_carries(Long* sum, int length, Long sign) {
    Long carry = 0;
    for (int i = 0; i < length; ++i) {
        carry += sign * sum[i];
        sum[i] = (uint)carry;
        carry >>= 32;
    }
    // The top digit holds only the sign. Intel's CPU runtime miscompiles a test of the last carry.
    return sum[length - 1] != 0;
}

// Long division in place, of a sum whose top digit is 0. The lowest `digits` become the remainder, and the others the
// quotient. Each guess is at most two too high.
void divide(Long* sum, int length, global const uint* divisor, int digits) {
    for (int at = length - 1 - digits; at >= 0; --at) {
        Long* part = sum + at;
        ulong guess = min(((ulong)part[digits] << 32 | (ulong)part[digits - 1]) / divisor[digits - 1], (ONE << 32) - 1);
        add_multiple(part, (uint)guess, divisor, digits, -1);
        for (int tries = 0; pass_carries(part, digits + 1, 1) && tries < 2; ++tries, --guess) {
            add_multiple(part, 1, divisor, digits, 1);
        }
        part[digits] = (Long)guess;
    }
}

// The 64 bits of a sum from this one on.
ulong bits_from(const Long* sum, int length, int bit) {
    ulong digits[3];
    for (int i = 0; i < 3; ++i) {
        digits[i] = bit / 32 + i < length ? (ulong)sum[bit / 32 + i] : 0;
    }
    return (digits[0] | digits[1] << 32) >> bit % 32 | digits[2] << 32 << (32 - bit % 32);
}

// The key for sum * 2^exponent, whose top digit is not 0. Floats and times are the nearest, and ties go to the even
// one. Other integers are cut short, as in NumPy.
ulong round_sum(const Long* sum, int length, int exponent, Format format) {
    const int unit = unit_below(exponent + 32 * length - (int)clz((uint)sum[length - 1]), format);
    const int halfway = unit - exponent - 1;
    ulong units = bits_from(sum, length, halfway + 1);
    bool past_tie = units % 2 != 0;
    for (int i = 0; i < length && 32 * i < halfway; ++i) {
        past_tie |= (sum[i] & ((ONE << min(halfway - 32 * i, 32)) - 1)) != 0;
    }
    units += (format.mantissa > 0 || format.is_time) && past_tie && bits_from(sum, length, halfway) % 2 != 0;
    return magnitude_key(units, unit, format);
}

ulong between(Number below, Number above, global const uint* weights, int digits, Format format) {
    if (below.infinite || above.infinite) {
        const bool opposed = below.infinite && above.infinite && below.negative != above.negative;
        return opposed ? missing_key(format) : with_sign(infinity_of(format), below.infinite && below.negative, format);
    }
    // A zero would only lengthen the sum.
    below.exponent = below.magnitude == 0 ? above.exponent : below.exponent;
    above.exponent = above.magnitude == 0 ? below.exponent : above.exponent;
    // The spare digits at the end give every quotient 64 bits. Two doubles are at most 64 digits apart.
    const int exponent = min(below.exponent, above.exponent) - 32 * (digits + 2);
    int length = (max(below.exponent, above.exponent) - exponent) / 32 + digits + 4;
    Long sum[2 * DIGITS + 70];
    for (int i = 0; i < length; ++i) {
        sum[i] = 0;
    }
    add_product(sum, exponent, below, weights, digits);
    add_product(sum, exponent, above, weights + digits, digits);
    const bool negative = pass_carries(sum, length, 1);
    pass_carries(sum, length, negative ? -1 : 1);
    divide(sum, length, weights + 2 * digits, digits);
    while (length > 0 && sum[length - 1] == 0) {
        --length;
    }
    return length == 0 ? with_sign(0, below.negative && above.negative, format)
                       : with_sign(round_sum(sum, length, exponent - 32 * digits, format), negative, format);
}

// The last key of each row of `found` is the greatest, and so shows whether the row has a NaN.
kernel void interpolate(Long size, ARRAY(const Long, table), ARRAY(const uchar, found), ARRAY(uchar, results)) {
    const Interpolation plan = *(global const Interpolation*)START(table);
    global const uint* quantiles = (global const uint*)(START(table) + sizeof plan / sizeof(Long));
    const Format from = format_of(plan.keys), to = format_of(plan.results);
    FOR_MY(index) {
        global const uint* own = quantiles + index / plan.rows * (2 + 3 * plan.digits);
        const Long row = index % plan.rows * plan.columns;
        ulong result = load_key(START(found), row + own[0], from);
        if (is_missing(load_key(START(found), row + plan.columns - 1, from), from)) {
            result = missing_key(to);
        } else if (own[0] != own[1] || plan.keys != plan.results) {
            const Number above = number_of(load_key(START(found), row + own[1], from), from);
            result = between(number_of(result, from), above, own + 2, (int)plan.digits, to);
        }
        store_key(result, START(results), index, to);
    }
}
