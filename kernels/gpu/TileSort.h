// Sorts up to TILE items in local memory.
//
// A counting sort on a line through the keys' range leaves each item within a few places of home.
// Two networks in registers then settle it: work-item t sorts the 16 items from 16t, and merges its
// upper 8 with the next work-item's lower 8. That is enough when no bin holds more than 9 distinct
// items. The result is checked, and a tile that is still out of order gets the merge sort.
//
// The including file first defines Item, ITEM_MAX, item_less(a, b) and item_key(item).
#include "common/Line.h"
#include "gpu/TileMerge.h"

#define TILE (GROUP * RUN)

// Three vectors of counters a work-item: an odd stride, which spreads vector accesses over the banks.
#define COUNTER_VECTORS 3
#define BINS_PER_RUN (4 * COUNTER_VECTORS)

typedef struct {
    uint4 counters[GROUP * COUNTER_VECTORS];
    union {
        Item tile[SLOT(TILE)];
        Value values[VALUE_BITS ? TILE : 1];
        uint spare[SPARE_WORDS];
    } shared;
    uint disordered;
} TileSpace;

// Turns the counts of the first `runs` work-items into starting positions. They are read twice, because
// the items fill the registers.
INLINE void scan_counters(local TileSpace* space, uint runs) {
    local uint4* mine = space->counters + ITEM_ID * COUNTER_VECTORS;
    uint sum = 0;
    if (ITEM_ID < runs) {
        UNROLL for (uint i = 0; i < COUNTER_VECTORS; ++i) {
            const uint4 c = mine[i];
            sum += c.x + c.y + c.z + c.w;
        }
    }
    uint start = group_scan(sum, space->shared.spare);
    if (ITEM_ID < runs) {
        UNROLL for (uint i = 0; i < COUNTER_VECTORS; ++i) {
            const uint4 c = mine[i];
            const uint4 before = start + (uint4)(0, c.x, c.x + c.y, c.x + c.y + c.z);
            mine[i] = before;
            start = before.w + c.w;
        }
    }
    SYNC();
}

// A Line through the tile's own keys, in a cheaper form: none lies outside it, and the scale needs no fraction.
typedef struct {
    Key offset;
    uint stretch;  // a factor for short keys, and a shift for long ones
    uint scale;
} TileLine;

INLINE TileLine fit_tile_line(Key low, Key high, uint bins) {
    const Line line = fit_line(low, high, bins);
#if RANK_BITS == 64
    const TileLine cheap = {-low, line.shift, line.scale >> 16};
#else
    TileLine cheap = {-low << line.shift, 1U << line.shift, line.scale >> 16};
    KEEP_WORD(cheap.stretch);
#endif
    return cheap;
}

INLINE uint bin_in_tile(TileLine line, Item item) {
    const Key key = item_key(item);
    return mul_hi(TOP_WORD(RANK_BITS == 64 ? (key + line.offset) << line.stretch : key * line.stretch + line.offset),
                  line.scale);
}

// Writes the items to the tile in the order of their bins.
INLINE void distribute(const Item* item, uint held, uint size, local TileSpace* space) {
    const uint runs = CEIL_DIV(size, RUN);
    local uint* counters = (local uint*)space->counters;
    if (ITEM_ID < runs) {
        UNROLL for (uint i = 0; i < COUNTER_VECTORS; ++i) {
            space->counters[ITEM_ID * COUNTER_VECTORS + i] = 0;
        }
    }
    Key low = KEY_MAX;
    Key high = 0;
    FOR_HELD(i, held, RUN, low = min(low, item_key(item[i])); high = max(high, item_key(item[i])))
    group_extent(&low, &high, space->shared.spare);

    // Finding the bins twice leaves registers for more groups than keeping each item's bin and rank would.
    TileLine line = fit_tile_line(low, high, runs * BINS_PER_RUN);
    FOR_HELD(i, held, RUN, atomic_inc(counters + bin_in_tile(line, item[i])))
    SYNC();
    scan_counters(space, runs);
    KEEP_WORD(line.stretch);
    FOR_HELD(i, held, RUN, const uint place = atomic_inc(counters + bin_in_tile(line, item[i]));
             space->shared.tile[SLOT(place)] = item[i])
    ROLLED for (uint position = size + ITEM_ID; position < runs * RUN; position += GROUP) {
        space->shared.tile[SLOT(position)] = ITEM_MAX;
    }
    if (ITEM_ID == 0) {
        space->disordered = 0;
    }
    SYNC();
}

// Runs the two networks, and returns whether that sorted the tile.
INLINE bool settle(uint size, local TileSpace* space) {
    const uint first = ITEM_ID * RUN;
    local Item* mine = space->shared.tile + SLOT(first);
    local Item* next = space->shared.tile + SLOT(first + RUN);
    Item item[RUN] = {0};
    if (first < size) {
        UNROLL for (uint i = 0; i < RUN; ++i) {
            item[i] = mine[i];
        }
        SORT_16(ORDER_ITEMS)
        UNROLL for (uint i = 0; i < RUN / 2; ++i) {
            mine[i] = item[i];
            item[i] = item[RUN / 2 + i];
        }
    }
    SYNC();
    if (first + RUN < size) {
        UNROLL for (uint i = 0; i < RUN / 2; ++i) {
            item[RUN / 2 + i] = next[i];
        }
        MERGE_16(ORDER_ITEMS)
        UNROLL for (uint i = 0; i < RUN / 2; ++i) {
            next[i] = item[RUN / 2 + i];
        }
    }
    if (first < size) {
        UNROLL for (uint i = 0; i < RUN / 2; ++i) {
            mine[RUN / 2 + i] = item[i];
        }
    }
    SYNC();
    if (first < size && item_less(item[0], mine[RUN / 2 - 1])) {
        atomic_or(&space->disordered, 1U);
    }
    SYNC();
    return space->disordered == 0;
}

// Each work-item brings `held` items, `size` in all. They end in order in
// space->shared.tile, at SLOT(0), SLOT(1), ..
INLINE void sort_tile(const Item* item, uint held, uint size, local TileSpace* space) {
    distribute(item, held, size, space);
    const bool sorted = settle(size, space);
    merge_sort_tile(space->shared.tile, sorted ? 0 : size);
}
