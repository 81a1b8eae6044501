// Packs the codes of several keys into one word, with the most significant key in the highest bits. The words are the
// keys of this build.
//
// Build options: WIDTHS and MANTISSAS. Their byte i is the bits of array i's keys, or 0 if the word does not hold them,
// and of their mantissas.
#include "block/Share.h"
#include "core/Bounds.h"

#if WIDTHS == 0 || !defined(MANTISSAS)
#error "WIDTHS and MANTISSAS must be set"
#endif

// Shifts a key's code into a word. It does what encode() does, for any type of key.
INLINE ulong add_field(ulong word, uint field, global const uchar* keys, ulong index, ulong flip, bool numpy_order) {
    const uint bits = (ulong)WIDTHS >> 8 * field & 0xFF;
    const ulong mantissa = (1UL << ((ulong)MANTISSAS >> 8 * field & 0xFF)) - 1;
    if (bits == 0) {
        return word;
    }
    ulong x = bits == 8    ? keys[index]
              : bits == 16 ? ((global const ushort*)keys)[index]
                           : integer_at(keys, bits / 8, index);
    if (mantissa > 0) {
        const ulong sign = 1UL << (bits - 1);
        if (numpy_order) {
            x = STANDARD_FORM_OF(x, sign, mantissa) ^ (flip & sign);
            flip = 0;
        }
        x = ((x ^ (-(x >> (bits - 1)) | sign)) - mantissa) & (2 * sign - 1);
    }
    return word << bits % 64 | (x ^ flip);
}

#define FIELD_PARAMETER(i) global const uchar *keys##i, ulong keys##i##_at
#define ADD_FIELD(i) word = add_field(word, i, keys##i, keys##i##_at + index, flips.s##i, numpy_order)

// With an `order`, word i is made of the keys at order[i].
ANY_KERNEL void pack(SPAN_PARAMETER, ulong8 flips, FIELD_PARAMETER(0), FIELD_PARAMETER(1), FIELD_PARAMETER(2),
                     FIELD_PARAMETER(3), FIELD_PARAMETER(4), FIELD_PARAMETER(5), FIELD_PARAMETER(6), FIELD_PARAMETER(7),
                     global const Value* order, ulong order_at, KEYS_PARAMETER(out), uint numpy_order) {
    OPEN_KERNEL()
    const Span span = SPAN;
    FOR_MY_SHARE(i, span.end - span.begin) {
        const ulong index = order ? order[order_at + span.begin + i] : span.begin + i;
        ulong word = 0;
        ADD_FIELD(0);
        ADD_FIELD(1);
        ADD_FIELD(2);
        ADD_FIELD(3);
        ADD_FIELD(4);
        ADD_FIELD(5);
        ADD_FIELD(6);
        ADD_FIELD(7);
        KEYS(out)[span.begin + i] = (Stored)word;
    }
}
