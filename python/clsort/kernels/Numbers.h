// Keys of any dtype as exact numbers. It takes only integers, so a device needs no doubles and may round as it likes.
#ifndef NUMBERS_H
#define NUMBERS_H
#include "Launch.h"

#define ONE ((ulong)1)

typedef struct {
    int bits;      // 1 for a truth
    int mantissa;  // 0 for integers
    bool is_signed, is_time;
} Format;

// From the code that native/kernels.hpp makes.
Format format_of(Long code) {
    const Format format = {(int)code & 255, (int)code >> 8 & 255, (code >> 16 & 1) != 0, (code >> 17 & 1) != 0};
    return format;
}

ulong sign_of(Format format) {
    return ONE << (format.bits - 1);
}

ulong infinity_of(Format format) {
    return sign_of(format) - (ONE << format.mantissa);
}

// That of the least subnormal.
int least_exponent(Format format) {
    return 2 - (1 << (format.bits - 2 - format.mantissa)) - format.mantissa;
}

// A NaN or NaT.
bool is_missing(ulong key, Format format) {
    return format.mantissa > 0 ? (key & (sign_of(format) - 1)) > infinity_of(format)
                               : format.is_time && key == sign_of(format);
}

ulong missing_key(Format format) {
    return format.mantissa > 0 ? infinity_of(format) | ONE << (format.mantissa - 1) : sign_of(format);
}

ulong load_key(global const uchar* keys, Long index, Format format) {
    switch (format.bits) {
        case 1: return keys[index] != 0;
        case 8: return keys[index];
        case 16: return ((global const ushort*)keys)[index];
        case 32: return ((global const uint*)keys)[index];
        default: return ((global const ulong*)keys)[index];
    }
}

void store_key(ulong key, global uchar* keys, Long index, Format format) {
    switch (format.bits) {
        case 16: ((global ushort*)keys)[index] = (ushort)key; break;
        case 32: ((global uint*)keys)[index] = (uint)key; break;
        case 64: ((global ulong*)keys)[index] = key; break;
        default: keys[index] = (uchar)key;
    }
}

// magnitude * 2^exponent
typedef struct {
    ulong magnitude;
    int exponent;
    bool negative, infinite;
} Number;

Number number_of(ulong key, Format format) {
    const ulong sign = sign_of(format);
    Number number = {key, 0, format.is_signed && key >= sign, false};
    if (format.mantissa > 0) {
        const int scale = max((int)((key & (sign - 1)) >> format.mantissa) - 1, 0);
        number.magnitude = (key & (sign - 1)) - ((ulong)scale << format.mantissa);
        number.exponent = least_exponent(format) + scale;
        number.infinite = (key & (sign - 1)) == infinity_of(format);
    } else if (number.negative) {
        number.magnitude = 2 * sign - key;
    }
    return number;
}

// The exponent of the last bit that the format keeps of a number whose highest bit is 2^(top - 1).
int unit_below(int top, Format format) {
    return format.mantissa > 0 ? max(top - 1 - format.mantissa, least_exponent(format)) : 0;
}

// The key for units * 2^unit, without its sign. A float that is too large is infinite.
ulong magnitude_key(ulong units, int unit, Format format) {
    return format.mantissa > 0
               ? min(((ulong)(unit - least_exponent(format)) << format.mantissa) + units, infinity_of(format))
               : units;
}

ulong with_sign(ulong magnitude, bool negative, Format format) {
    return !negative ? magnitude : format.mantissa > 0 ? magnitude | sign_of(format) : 0 - magnitude;
}

#endif
