// Lets BitonicSort.cl, OddEvenSort.cl and RadixSort.cl stay plain sorts of int: copies 32-bit keys of any
// type and offset to ints with the same order, padded to the length that a network needs, and back.
// One work-item owns one key. The padding sorts last, so the first `count` ints are the result.
#include "core/Keys.h"

kernel void keys_to_ints(global const uint* keys, ulong offset, uint count, uint flip, global int* ints, uint padded,
                         int padding) {
    const uint i = get_global_id(0);
    if (i < padded) {
        ints[i] = i < count ? as_int(encode(keys[offset + i], flip) ^ KEY_SIGN) : padding;
    }
}

kernel void ints_to_keys(global uint* keys, ulong offset, uint count, uint flip, global const int* ints) {
    const uint i = get_global_id(0);
    if (i < count) {
        keys[offset + i] = decode(as_uint(ints[i]) ^ KEY_SIGN, flip);
    }
}
