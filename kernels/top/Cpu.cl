// Top-k on a CPU: see top/Blocks.h. Each work-item takes one stripe.
#include "vector/Vectors.h"

#define SELECT_KERNEL WORKER_KERNEL
#define OPEN_KERNEL WORK_ALONE
#define STRIPE_EDGE(size, stripe) min(CEIL_DIV(size, get_num_groups(0)) * (stripe), size)
#define FOR_MY_SHARE(i, size) \
    for (ulong i = STRIPE_EDGE(size, get_group_id(0)), end = STRIPE_EDGE(size, get_group_id(0) + 1); i < end; ++i)
#include "top/Blocks.h"

// Finds each block's first key, and numbers the blocks.
WORKER_KERNEL void find_leaders(ARRAYS_PARAMETER(in), ulong count, uint bits, uint lane_bits, ARRAYS_PARAMETER(out),
                                ulong flip) {
    WORK_ALONE()
    const Key key_flip = (Key)flip;
    const ulong blocks = CEIL_DIV(count, 1UL << bits);
    FOR_MY_SHARE(block, blocks) {
        global const Stored* keys = in_keys + in_keys_at + (block << bits);
        const ulong size = min(count - (block << bits), 1UL << bits);
        Keys lanes = KEY_MAX;
        ulong at = 0;
        for (; at + WIDTH <= size; at += WIDTH) {
            const Keys next = TO_KEYS(LOAD(keys + at));
            lanes = min(lanes, ENCODE(next, key_flip));
        }
        lanes = min(lanes, SWAP_8(lanes));
        lanes = min(lanes, SWAP_4(lanes));
        lanes = min(lanes, SWAP_2(lanes));
        Key least = min(lanes.s0, lanes.s1);
        ROLLED for (; at < size; ++at) {
            least = min(least, encode(keys[at], key_flip));
        }
        out_keys[out_keys_at + block] = decode(least, key_flip);
        out_values[out_values_at + block] = (Value)block;
    }
}
