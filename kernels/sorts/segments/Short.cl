// Sorts short segments, many to a work-group, at a cost that does not depend on the keys.
//
// A tile holds segments of one class. Each gets a block of the class's length, padded with the greatest item,
// and a merge sort that stops at the block's size sorts them all at once. The groups take the tiles in turn.
//
// Build options: GROUP (a power of two), LOCAL_BYTES (what the host has planned for).
#include "block/Items.h"
#include "block/TileMerge.h"
#include "sorts/segments/Classes.h"

#if !IS_POWER_OF_TWO(GROUP)
#error "GROUP must be a power of two"
#endif

#define TILE (GROUP * RUN)

typedef struct {
    union {
        Item tile[SLOT(TILE)];
        Value values[VALUE_BITS ? TILE : 1];
    } shared;
    ulong begins[GROUP];
    uint lengths[GROUP];
} ShortSpace;
MUST_FIT(ShortSpace, LOCAL_BYTES)

// Runs the statements for each of this work-item's positions in the tile that holds an entry, which lies at `at`.
#define FOR_ENTRIES(space, bits, i, position, at, statements)          \
    UNROLL for (uint i = 0; i < RUN; ++i) {                            \
        const uint position = i * GROUP + ITEM_ID;                     \
        const uint within = position & ((1U << bits) - 1);             \
        if (within < space->lengths[position >> bits]) {               \
            const ulong at = space->begins[position >> bits] + within; \
            statements;                                                \
        }                                                              \
    }

// Sorts the first `size` positions, in blocks of 2^bits.
INLINE void sort_blocks(Arrays in, Arrays home, uint size, uint bits, Key flip, local ShortSpace* space) {
    local Item* tile = space->shared.tile;
    Item item[RUN];
    UNROLL for (uint i = 0; i < RUN; ++i) {
        item[i] = ITEM_MAX;
    }
    FOR_ENTRIES(space, bits, i, position, at, item[i] = make_item(encode(KEY_IN(in.keys[at]), flip), position))
    UNROLL for (uint i = 0; i < RUN; ++i) {
        ITEM_AFTER(tile, ITEM_ID, i * GROUP) = item[i];
    }
    SYNC();
    merge_sort_blocks(tile, size, 1U << bits);
    if (!VALUE_BITS || home.keys) {
        FOR_ENTRIES(space, bits, i, position, at,
                    KEY_IN(home.keys[at]) = decode(item_key(ITEM_AFTER(tile, ITEM_ID, i * GROUP)), flip))
    }
#if VALUE_BITS
    uint source[RUN] = {0};
    Value value[RUN] = {0};
    FOR_ENTRIES(space, bits, i, position, at, source[i] = item_position(ITEM_AFTER(tile, ITEM_ID, i * GROUP));
                value[i] = value_at(in, at))
    SYNC();
    UNROLL for (uint i = 0; i < RUN; ++i) {
        space->shared.values[i * GROUP + ITEM_ID] = value[i];
    }
    SYNC();
    FOR_ENTRIES(space, bits, i, position, at, VALUE_IN(home.values[at]) = space->shared.values[source[i]])
#endif
}

GROUP_KERNEL void sort_short(REGION_PARAMETER(lists), Classes classes, uint row_class, BOUNDS_PARAMETER,
                             ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(home), ulong flip) {
    local ShortSpace space;
    global uint* lists = (global uint*)REGION(lists);
    const Bounds bounds = BOUNDS;
    uint tiles = 0;
    ROLLED for (uint tile = get_group_id(0); tile == get_group_id(0) || tile < tiles; tile += get_num_groups(0)) {
        // Which class has this tile, and which of its segments.
        uint bits = 4;
        uint first = 0;
        uint held = 0;
        ulong list = 0;
        tiles = 0;
        UNROLL for (uint which = 0; which < SHORT_CLASSES; ++which) {
            const uint each = max((uint)GROUP >> which, 1U);
            const uint size = class_size(lists, bounds, row_class, which);
            if (tile >= tiles && tile - tiles < CEIL_DIV(size, each)) {
                bits = 4 + which;
                first = (tile - tiles) * each;
                held = min(size - first, each);
                list = classes.lists[which];
            }
            tiles += CEIL_DIV(size, each);
        }
        ON_GPU_RETURN_IF(held == 0)
        space.lengths[ITEM_ID] = 0;
        if (ITEM_ID < held) {
            const uint segment = listed_segment(lists, bounds, list, first + ITEM_ID);
            const ulong begin = segment_begin(bounds, segment);
            space.begins[ITEM_ID] = begin;
            space.lengths[ITEM_ID] = (uint)(segment_begin(bounds, segment + 1UL) - begin);
        }
        SYNC();
        sort_blocks(ARRAYS(in), ARRAYS(home), held << bits, bits, flip, &space);
        SYNC();
    }
}
