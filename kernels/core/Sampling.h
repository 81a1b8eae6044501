// Where samples are taken, and what they can show of the keys' order.
#include "core/Keys.h"

// What is still possible for a range of keys: that they never fall, or that they never rise.
#define RISING 1U
#define FALLING 2U

// The directions that two neighbours rule out.
INLINE uint trends_broken(Key left, Key right) {
    return (right < left ? RISING : 0) | (left < right ? FALLING : 0);
}

// A random position in the index-th of equal strata of [0, size). `step` is ULONG_MAX over the number
// of strata. The seed changes with every sort, so no fixed input can defeat the sample.
INLINE ulong sample_position(uint index, ulong step, ulong size, uint seed) {
    uint hash = (index + seed) * 0x9E3779B1U;
    hash = (hash ^ (hash >> 15)) * 0x85EBCA6BU;
    hash = (hash ^ (hash >> 13)) * 0xC2B2AE35U;
    return mul_hi(index * step + (step >> 32) * (hash ^ (hash >> 16)), size);
}
