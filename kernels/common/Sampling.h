// Where samples are taken, and how splitters come from them.
#include "common/Keys.h"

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

// The least key of a bucket, from its quantile in the sample and the quantile before. A key v that
// covers two quantiles gives the splitters v and v + 1, and so gets a bucket that needs no sorting.
INLINE Key splitter_after(Key previous, Key quantile) {
    return quantile == previous && quantile != KEY_MAX ? quantile + 1 : quantile;
}

// Splitters are searched as an implicit tree: node 1 is the root and node n has children 2n and
// 2n + 1. This gives the bucket whose least key a node holds.
INLINE uint bucket_of_node(uint node, uint depth) {
    const uint row = 31 - clz(node);
    return (2 * (node - (1U << row)) + 1) << (depth - 1 - row);
}

// Whether a bucket between two splitters can hold one value only.
INLINE bool splitters_pin_key(global const Key* splitters, uint bucket, uint fan) {
    const Key least = bucket == 0 ? 0 : splitters[bucket];
    return least == KEY_MAX || (bucket + 1 < fan && splitters[bucket + 1] - least == 1);
}
