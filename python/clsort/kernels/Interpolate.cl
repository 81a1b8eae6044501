// The number that lies a fraction of the way between two keys: its exact value, rounded once. It takes only integers,
// so a device needs no doubles and may round as it likes. _interpolation.py does the same on the host.
//
// Build options: KEY and RESULT (unsigned types of their sizes), KEY_MANTISSA and RESULT_MANTISSA (bits; 0 for
// integers), KEY_SIGNED, PICKS (each result is a key), DIGITS (of a fraction's terms, 32 bits each).

#define BITS(Type) (8 * (int)sizeof(Type))
#define SIGN(Type) (1UL << (BITS(Type) - 1))
#define INFINITE(Type, mantissa) (SIGN(Type) - (1UL << (mantissa)))
// The exponent of the least subnormal.
#define LEAST_EXPONENT(Type, mantissa) (2 - (1 << (BITS(Type) - 2 - (mantissa))) - (mantissa))

// Enough for a key's magnitude times a weight, at the greatest distance between two exponents.
#define MOST_DIGITS (DIGITS + 5 + (KEY_MANTISSA ? (1 << (BITS(KEY) - 1 - KEY_MANTISSA)) / 32 : 0))

// magnitude * 2^exponent
typedef struct {
    ulong magnitude;
    int exponent;
    bool negative, infinite;
} Number;

bool is_nan(ulong key) {
    return KEY_MANTISSA && (key & (SIGN(KEY) - 1)) > INFINITE(KEY, KEY_MANTISSA);
}

Number number_of(ulong key) {
    Number number = {key, 0, KEY_SIGNED && key >= SIGN(KEY), false};
#if KEY_MANTISSA
    const ulong unsigned_key = key & (SIGN(KEY) - 1);
    const int scale = max((int)(unsigned_key >> KEY_MANTISSA) - 1, 0);
    number.magnitude = unsigned_key - ((ulong)scale << KEY_MANTISSA);
    number.exponent = LEAST_EXPONENT(KEY, KEY_MANTISSA) + scale;
    number.infinite = unsigned_key == INFINITE(KEY, KEY_MANTISSA);
#else
    number.magnitude = number.negative ? (KEY)(0 - key) : key;
#endif
    return number;
}

// Adds number * weight to a sum whose unit is 2^exponent. The carries stay in the digits.
void add_product(long* sum, int exponent, Number number, global const uint* weight) {
    const int shift = number.exponent - exponent;
    const ulong low = number.magnitude << shift % 32;
    const uint parts[3] = {(uint)low, (uint)(low >> 32), (uint)(number.magnitude >> 32 >> (32 - shift % 32))};
    const long sign = number.negative ? -1 : 1;
    for (int i = 0; i < DIGITS; ++i) {
        for (int j = 0; j < 3; ++j) {
            const ulong product = (ulong)weight[i] * parts[j];
            sum[shift / 32 + i + j] += sign * (long)(uint)product;
            sum[shift / 32 + i + j + 1] += sign * (long)(product >> 32);
        }
    }
}

// Multiplies by `sign`, and brings each digit below 2^32. Returns whether the sum is then negative.
bool pass_carries(long* sum, int digits, long sign) {
    long carry = 0;
    for (int i = 0; i < digits; ++i) {
        carry += sign * sum[i];
        sum[i] = (uint)carry;
        carry >>= 32;
    }
    // The top digit holds only the sign. Intel's CPU runtime miscompiles a test of the last carry.
    return sum[digits - 1] != 0;
}

// One step of long division: appends a bit to the remainder, and takes the divisor off if it fits.
bool divide_step(uint* remainder, uint bit, global const uint* divisor) {
    uint less[DIGITS];
    long borrow = 0;
    for (int i = 0; i < DIGITS; ++i) {
        const uint digit = remainder[i];
        remainder[i] = digit << 1 | bit;
        bit = digit >> 31;
        borrow += (long)remainder[i] - divisor[i];
        less[i] = (uint)borrow;
        borrow >>= 32;
    }
    const bool fits = borrow + bit >= 0;
    for (int i = 0; fits && i < DIGITS; ++i) {
        remainder[i] = less[i];
    }
    return fits;
}

// The first 62 bits of sum / divisor, the last of which is set if anything follows. Their unit is 2^place.
ulong leading_quotient(const long* sum, int digits, global const uint* divisor, int* place) {
    uint remainder[DIGITS] = {0};
    ulong quotient = 0;
    int bit = 32 * digits - (int)clz((uint)sum[digits - 1]);
    while (quotient >> 61 == 0) {
        --bit;
        quotient = quotient << 1 | divide_step(remainder, bit >= 0 ? sum[bit / 32] >> bit % 32 & 1 : 0, divisor);
    }
    for (int i = 0; i < DIGITS; ++i) {
        quotient |= remainder[i] != 0;
    }
    for (int i = 0; 32 * i < bit; ++i) {
        quotient |= (sum[i] & ((1L << min(bit - 32 * i, 32)) - 1)) != 0;
    }
    *place = bit;
    return quotient;
}

#if !PICKS
// The bits of the float nearest to quotient * 2^exponent. Ties go to the even one.
ulong nearest_float(ulong quotient, int exponent) {
    const int least = LEAST_EXPONENT(RESULT, RESULT_MANTISSA);
    const int unit = max(exponent + 61 - RESULT_MANTISSA, least);
    const int dropped = min(unit - exponent, 63);
    const ulong units = (quotient + (1UL << (dropped - 1)) - 1 + (quotient >> dropped & 1)) >> dropped;
    return min(((ulong)(unit - least) << RESULT_MANTISSA) + units, INFINITE(RESULT, RESULT_MANTISSA));
}

// `weights` holds that of each key, and then their sum.
ulong between(Number below, Number above, global const uint* weights) {
    const ulong infinity = INFINITE(RESULT, RESULT_MANTISSA);
    if (below.infinite || above.infinite) {
        const bool opposed = below.infinite && above.infinite && below.negative != above.negative;
        return opposed ? SIGN(RESULT) - 1 : infinity | (below.infinite && below.negative ? SIGN(RESULT) : 0);
    }
    const int exponent = min(below.exponent, above.exponent);
    int digits = (max(below.exponent, above.exponent) - exponent) / 32 + DIGITS + 4;
    long sum[MOST_DIGITS];
    for (int i = 0; i < digits; ++i) {
        sum[i] = 0;
    }
    add_product(sum, exponent, below, weights);
    add_product(sum, exponent, above, weights + DIGITS);
    const bool negative = pass_carries(sum, digits, 1);
    pass_carries(sum, digits, negative ? -1 : 1);
    while (digits > 0 && sum[digits - 1] == 0) {
        --digits;
    }
    if (digits == 0) {
        return below.negative && above.negative ? SIGN(RESULT) : 0;
    }
    int place;
    const ulong quotient = leading_quotient(sum, digits, weights + 2 * DIGITS, &place);
    return nearest_float(quotient, exponent + place) | (negative ? SIGN(RESULT) : 0);
}
#endif

// `shape` holds the rows and columns of `found`, and then two columns for each quantile.
kernel void interpolate(ulong size, global const KEY* found, ulong found_at, global const ulong* shape, ulong shape_at,
                        global const uint* weights, ulong weights_at, global RESULT* results, ulong results_at) {
    if (get_global_id(0) >= size) {
        return;
    }
    shape += shape_at;
    const ulong which = get_global_id(0) / shape[0];
    global const KEY* row = found + found_at + get_global_id(0) % shape[0] * shape[1];
    const KEY below = row[shape[2 + 2 * which]];
    const KEY greatest = row[shape[1] - 1];
#if PICKS
    results[results_at + get_global_id(0)] = is_nan(greatest) ? greatest : below;
#else
    const KEY above = row[shape[3 + 2 * which]];
    results[results_at + get_global_id(0)] =
        is_nan(greatest) ? SIGN(RESULT) - 1
                         : between(number_of(below), number_of(above), weights + weights_at + 3 * DIGITS * which);
#endif
}
