// A pass of the bitonic network on int4s, with no passes merged into it. It serves distances of four keys or more.
// Beside bitonic_scalar it shows what vectors gain, and beside bitonic_int4 what merging gains.
#include "BitonicSort.cl"

// `stage` and `pass` count keys, as in bitonic_scalar.
kernel void bitonic_vectors(global int4* keys, uint items, uint stage, uint pass, uint descending) {
    const uint id = get_global_id(0);
    if (id >= items) {
        return;
    }
    const uint distance = (1U << (stage - pass)) / 4;
    const uint left = lower_index(id, distance);
    const int4 a = keys[left];
    const int4 b = keys[left + distance];
    const bool down = falls(4 * left, stage + 1, descending);
    keys[left] = down ? max(a, b) : min(a, b);
    keys[left + distance] = down ? min(a, b) : max(a, b);
}
