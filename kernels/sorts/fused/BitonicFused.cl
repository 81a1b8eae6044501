// The bitonic sort with its passes fused: a work-item holds 8 keys in registers and runs three passes
// on them, and a work-group runs all the passes that stay inside its tile in local memory.
//
// Stage s merges sorted blocks of 2^s keys in pairs. Its first pass compares mirror images, so every
// comparator puts the smaller key at the lower index. Keys past the end can then be imagined as
// infinite and never move: any count sorts in place, with no padding.
//
// Build options: GROUP (a power of two).
#include "core/Keys.h"
#include "core/Networks.h"

#if !IS_POWER_OF_TWO(GROUP)
#error "GROUP must be a power of two"
#endif

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define TILE (8 * GROUP)
#define TILE_BITS (31 - clz((uint)TILE))
#define SLOT(position) ((position) + (position) / 32)

#define ORDER_KEYS(a, b)                       \
    {                                          \
        const Key least = min(key[a], key[b]); \
        key[b] = max(key[a], key[b]);          \
        key[a] = least;                        \
    }

// The index of key i of a work-item, in the passes on bits top, top - 1 and top - 2 of the index.
#define INDEX(item, i, top, mirror, one)                                 \
    (((item) >> ((top)-2) << ((top) + 1)) | ((one) * (i)) << ((top)-2) | \
     (((mirror) && (i) >= 4 ? ~(item) : (item)) & (((one) << ((top)-2)) - 1)))

INLINE void three_passes(Key* key, bool mirror) {
    if (mirror) {
        ORDER_KEYS(0, 7)
        ORDER_KEYS(1, 6)
        ORDER_KEYS(2, 5)
        ORDER_KEYS(3, 4)
    } else {
        ORDER_KEYS(0, 4)
        ORDER_KEYS(1, 5)
        ORDER_KEYS(2, 6)
        ORDER_KEYS(3, 7)
    }
    ORDER_KEYS(0, 2)
    ORDER_KEYS(1, 3)
    ORDER_KEYS(4, 6)
    ORDER_KEYS(5, 7)
    ORDER_KEYS(0, 1)
    ORDER_KEYS(2, 3)
    ORDER_KEYS(4, 5)
    ORDER_KEYS(6, 7)
}

// Runs stages first_stage to last_stage, each from the highest of its passes that stays inside a tile.
// Stage 2 stands for the first three, which sort each work-item's 8 keys.
GROUP_KERNEL void tile_passes(global Stored* keys, ulong offset, ulong count, ulong flip, uint first_stage,
                              uint last_stage) {
    local Key tile[SLOT(TILE)];
    const uint item = get_local_id(0);
    const ulong begin = (ulong)get_group_id(0) * TILE;
    const uint size = (uint)min(count - begin, (ulong)TILE);
    keys += offset + begin;
    UNROLL for (uint i = 0; i < 8; ++i) {
        const uint position = i * GROUP + item;
        tile[SLOT(position)] = position < size ? encode(keys[position], flip) : KEY_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint stage = first_stage;
    uint top = min(stage, TILE_BITS - 1);
    while (stage <= last_stage) {
        if (INDEX(item, 0, top, false, 1U) < size) {
            Key key[8];
            UNROLL for (uint i = 0; i < 8; ++i) {
                key[i] = tile[SLOT(INDEX(item, i, top, top == stage, 1U))];
            }
            if (stage == 2) {
                SORT_8(ORDER_KEYS, 0)
            } else {
                three_passes(key, top == stage);
            }
            UNROLL for (uint i = 0; i < 8; ++i) {
                tile[SLOT(INDEX(item, i, top, top == stage, 1U))] = key[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        // The last three passes may repeat some: a pass that has run changes nothing the second time.
        stage += top == 2;
        top = top == 2 ? stage : max(top, 5U) - 3;
    }

    UNROLL for (uint i = 0; i < 8; ++i) {
        const uint position = i * GROUP + item;
        if (position < size) {
            keys[position] = decode(tile[SLOT(position)], flip);
        }
    }
}

// Runs three passes that reach beyond a tile, straight from global memory.
GROUP_KERNEL void wide_passes(global Stored* keys, ulong offset, ulong count, ulong flip, uint top, uint mirror) {
    const ulong item = (ulong)get_group_id(0) * GROUP + get_local_id(0);
    keys += offset;
    Key key[8];
    UNROLL for (uint i = 0; i < 8; ++i) {
        const ulong index = INDEX(item, i, top, mirror, 1UL);
        key[i] = index < count ? encode(keys[index], flip) : KEY_MAX;
    }
    three_passes(key, mirror);
    UNROLL for (uint i = 0; i < 8; ++i) {
        const ulong index = INDEX(item, i, top, mirror, 1UL);
        if (index < count) {
            keys[index] = decode(key[i], flip);
        }
    }
}
