// Top-k by selection. The keys are cut into blocks, and each block is stood for by its first key in the wanted
// order. The first k keys overall lie in the blocks with the first k such keys, so only those blocks are
// gathered and sorted. Both sorts are stable, and the blocks are gathered in input order, which settles ties.
//
// This holds the steps that are the same on every device. The including file defines FOR_MY_SHARE(i, size),
// which shares [0, size) among the work-items, SELECT_KERNEL and OPEN_KERNEL().
#include "core/Keys.h"

// Copies whole blocks of 2^bits keys, with their indices. `chosen` has their numbers, or is null for all. A
// block that the count cuts short is the last, and is filled with the key that sorts last.
SELECT_KERNEL void gather(ARRAYS_PARAMETER(in), ulong count, global const Value* chosen, ulong chosen_at, uint bits,
                          ARRAYS_PARAMETER(out), ulong size, ulong flip) {
    OPEN_KERNEL()
    const Arrays out = ARRAYS(out);
    FOR_MY_SHARE(i, size) {
        const ulong block = chosen ? chosen[chosen_at + (i >> bits)] : i >> bits;
        const ulong index = block << bits | (i & ((1UL << bits) - 1));
        out.keys[i] = index < count ? in_keys[in_keys_at + index] : decode(KEY_MAX, flip);
        out.values[i] = (Value)index;
    }
}

// Either of the caller's arrays may be null.
SELECT_KERNEL void deliver(ARRAYS_PARAMETER(sorted), ARRAYS_PARAMETER(out), ulong top) {
    OPEN_KERNEL()
    const Arrays sorted = ARRAYS(sorted);
    FOR_MY_SHARE(i, top) {
        if (out_keys) {
            out_keys[out_keys_at + i] = sorted.keys[i];
        }
        if (out_values) {
            out_values[out_values_at + i] = sorted.values[i];
        }
    }
}
