// Sorts a tile whose keys are spread out. Their range is cut into equal bins, about one for each key, and a counting
// sort by bin leaves each item within a few places of where it belongs. Sorting networks in registers then finish the
// job.
#include "block/TileSpace.h"

#define BINS_PER_RUN (4 * BIN_VECTORS)

// A bin with more items than this is crowded: radix passes are then quicker than settling.
#define CROWD 24

// Enough rounds to settle a bin that is not crowded, with some to spare.
#define MENDING_ROUNDS (CROWD / 8 + 4)

// A straight line from the range of the tile's items onto its bins.
typedef struct {
    Item offset;
    uint stretch;  // moves the range to the top of an item
    uint scale;
} TileLine;

INLINE TileLine fit_tile_line(Item low, Item high, uint size) {
    const uint shift = (uint)clz((high - low) | 1);
    const uint top = ((high - low) | 1) << shift;
    // The factor is a little under 2^32: by more than any rounding here, so `high` stays within the bins.
    const uint scale = (uint)((float)(CEIL_DIV(size, RUN) * BINS_PER_RUN) * 0x1.FFFF8p31F / (float)top);
    TileLine line = {-low << shift, 1U << shift, scale};
    KEEP_WORD(line.stretch);
    return line;
}

INLINE uint bin_in_tile(TileLine line, Item item) {
    return mul_hi(item * line.stretch + line.offset, line.scale);
}

#define BIN_OF(item) ((local uint*)COUNTING(space)->binning.bins + bin_in_tile(line, item))

// Whether no two different items of a range this wide share a bin.
INLINE bool parts_all_items(TileLine line, Item range) {
    return range < TILE && line.scale >> (32 - clz((uint)range | 1)) != 0;
}

INLINE void clear_bins(uint size, local TileSpace* space) {
    if (ITEM_ID * RUN < size) {
        UNROLL for (uint i = 0; i < BIN_VECTORS; ++i) {
            COUNTING(space)->binning.bins[ITEM_ID * BIN_VECTORS + i] = 0;
        }
    }
}

// Counts the items of each bin, and turns the counts into starting positions. They are read twice, because the items
// fill the registers. Returns the size of the largest bin if that is crowded, and then tickets get no positions; or
// else 0.
INLINE uint count_bins(const Item* item, uint held, uint size, TileLine line, local TileSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, 0)
    FRESH_IDS(space->zero)
    FOR_GUARDED_ROWS(i, has, held, RUN, held == RUN, atomic_add(BIN_OF(item[i]), has ? 1 : 0))
    SYNC();
    local uint4* mine = COUNTING(space)->binning.bins + ITEM_ID * BIN_VECTORS;
    uint sum = 0;
    if (ITEM_ID * RUN < size) {
        uint most = 0;
        UNROLL for (uint i = 0; i < BIN_VECTORS; ++i) {
            const uint4 c = mine[i];
            sum += SUM_OF_FOUR(c);
            most = max(max(most, max(c.x, c.y)), max(c.z, c.w));
        }
        if (most > CROWD) {
            atomic_max(&space->crowd, most);
        }
    }
    uint start = group_scan(sum, COUNTING(space)->binning.spare);
    ON_GPU_RETURN_VALUE_IF(TICKETS && space->crowd > 0, space->crowd)
    if (ITEM_ID * RUN < size) {
        UNROLL for (uint i = 0; i < BIN_VECTORS; ++i) {
            const uint4 c = mine[i];
            const uint4 before = STARTS_OF_FOUR(c, start);
            mine[i] = before;
            start = before.w + c.w;
        }
    }
    SYNC();
    return space->crowd;
}

// Writes the items to the tile in the order of their bins. Finding the bins again leaves registers for more groups
// than keeping each item's bin and rank would.
INLINE void fill_bins(const Item* item, uint held, TileLine line, local TileSpace* space) {
    KEEP_WORD(line.stretch);
#define CLAIM(i) atomic_add(BIN_OF(item[i]), has ? 1 : 0)
#if TICKETS
    uint place[RUN] = {0};
    FOR_GUARDED_ROWS(i, has, held, RUN, held == RUN, place[i] = CLAIM(i))
    SYNC();
    scatter_items(item, place, held, space);
#else
    FOR_GUARDED_ROWS(
        i, has, held, RUN, held == RUN, const uint place = CLAIM(i); if (has) { ITEM_AT(space, place) = item[i]; })
#endif
}

#define ORDER_WORDS(a, b)                         \
    {                                             \
        const Item least = min(item[a], item[b]); \
        item[b] = max(item[a], item[b]);          \
        item[a] = least;                          \
    }

// Merges two sorted halves of a run, if they overlap. Returns whether they did.
INLINE bool mend(local Item* left, local Item* right) {
    if (right[0] >= left[RUN / 2 - 1]) {
        return false;
    }
    Item item[RUN];
    UNROLL for (uint i = 0; i < RUN / 2; ++i) {
        item[i] = left[i];
        item[RUN / 2 + i] = right[i];
    }
    MERGE_16(ORDER_WORDS)
    UNROLL for (uint i = 0; i < RUN / 2; ++i) {
        left[i] = item[i];
        right[i] = item[RUN / 2 + i];
    }
    return true;
}

// Work-item t sorts the 16 items from 16t, and merges its upper 8 with the next work-item's lower 8. That is enough
// when no item is more than 8 places from home. Each further round moves strays by 8 places, where there are any.
// Returns whether the tile ended in order. It is padded to whole runs.
INLINE bool settle(uint size, local TileSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, true)
    FRESH_IDS(space->zero)
    const uint first = ITEM_ID * RUN;
    local Item* mine = space->second.tile + SLOT(first);
    local Item* next = space->second.tile + SLOT(first + RUN);
    Item item[RUN] = {0};
    if (first < size) {
        UNROLL for (uint i = 0; i < RUN; ++i) {
            item[i] = mine[i];
        }
        SORT_16(ORDER_WORDS)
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
        MERGE_16(ORDER_WORDS)
        UNROLL for (uint i = 0; i < RUN / 2; ++i) {
            next[i] = item[RUN / 2 + i];
        }
    }
    if (first < size) {
        UNROLL for (uint i = 0; i < RUN / 2; ++i) {
            mine[RUN / 2 + i] = item[i];
        }
    }
    bool moved = true;
    ROLLED for (uint round = 1; moved && round <= MENDING_ROUNDS; ++round) {
        SYNC();
        const bool within = round % 2 == 1;
        if (first + (within ? 0 : RUN) < size && mend(within ? mine : mine + RUN / 2, within ? mine + RUN / 2 : next)) {
            atomic_max(&space->mended, round);
        }
        SYNC();
        moved = space->mended == round;
    }
    return !moved;
}
