// Top-k of one range, for a k that one work-group cannot hold. The first k keys lie in the k blocks whose leaders come
// first, so only those blocks are gathered and sorted. Both sorts are stable, and the blocks are gathered in input
// order, which settles ties.
#include "block/Share.h"

// Copies whole blocks of 2^bits keys, with their indices. A block that the count cuts short is the last, and is filled
// with the key that sorts last.
ANY_KERNEL void gather_blocks(KEYS_PARAMETER(in), ulong count, global const Value* chosen, ulong chosen_at, uint bits,
                              ARRAYS_PARAMETER(out), ulong size, ulong flip) {
    OPEN_KERNEL()
    const Arrays out = ARRAYS(out);
    FOR_MY_SHARE(i, size) {
        const ulong index = (ulong)chosen[chosen_at + (i >> bits)] << bits | (i & ((1UL << bits) - 1));
        out.keys[i] = index < count ? KEYS(in)[index] : decode(KEY_MAX, flip);
        out.values[i] = (Value)index;
    }
}
