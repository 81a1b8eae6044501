// Top-k on a GPU: see top/Blocks.h.
//
// Build options: GROUP (a power of two).
#include "block/Group.h"

#if !IS_POWER_OF_TWO(GROUP)
#error "GROUP must be a power of two"
#endif

#define SELECT_KERNEL GROUP_KERNEL
#define OPEN_KERNEL()
#define FOR_MY_SHARE(i, size) for (ulong i = get_global_id(0); i < (size); i += get_global_size(0))
#include "top/Blocks.h"

#define LOADS 16

// Finds each block's first key, and numbers the blocks. 2^lane_bits neighbouring work-items read one block.
GROUP_KERNEL void find_leaders(ARRAYS_PARAMETER(in), ulong count, uint bits, uint lane_bits, ARRAYS_PARAMETER(out),
                               ulong flip) {
    local Key leaders[GROUP];
    const uint lanes = 1U << lane_bits;
    const uint lane = ITEM_ID & (lanes - 1);
    const ulong block = ((ulong)get_group_id(0) * GROUP + ITEM_ID) >> lane_bits;
    const ulong begin = min(block << bits, count);
    const uint size = (uint)min(count - begin, 1UL << bits);
    global const Stored* keys = in_keys + in_keys_at + begin;
    Key least = KEY_MAX;
    uint at = lane;
    ROLLED for (; at + (LOADS - 1) * lanes < size; at += LOADS * lanes) {
        UNROLL for (uint i = 0; i < LOADS; ++i) {
            least = min(least, encode(keys[at + i * lanes], flip));
        }
    }
    ROLLED for (; at < size; at += lanes) {
        least = min(least, encode(keys[at], flip));
    }
    leaders[ITEM_ID] = least;
    SYNC();
    if (lane == 0 && size > 0) {
        for (uint other = 1; other < lanes; ++other) {
            least = min(least, leaders[ITEM_ID + other]);
        }
        out_keys[out_keys_at + block] = decode(least, flip);
        out_values[out_values_at + block] = (Value)block;
    }
}
