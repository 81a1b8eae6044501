// Sorts up to TILE items in local memory, in the way that suits their keys: by bins if they are spread out, and by
// radix passes if they crowd. The result is checked, and a tile that is still out of order gets the merge sort.
#include "block/TileBins.h"
#include "block/TileRadix.h"

// Comes before sort_tile(), with a barrier between.
INLINE void open_tile(uint size, local TileSpace* space) {
    clear_bins(size, space);
    if (ITEM_ID == 0) {
        space->varying[0] = space->varying[1] = 0;
        space->crowd = space->strays = space->disordered = space->recheck = space->zero = 0;
    }
}

// Whether items that lie a few runs apart are out of order.
INLINE bool has_strays(uint size, local TileSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, false)
    FRESH_IDS(space->zero)
    SYNC();
    const uint here = ITEM_ID * RUN;
    if (here + RUN < size && item_less(space->shared.tile[SLOT(here + RUN)], space->shared.tile[SLOT(here)])) {
        atomic_or(&space->strays, 1U);
    }
    SYNC();
    return space->strays != 0;
}

// Each work-item brings `held` items of [low, high], `size` in all, and a wave `rows` rows of them at most. They end in
// order in space->shared.tile, at SLOT(0), SLOT(1), ..
INLINE void sort_tile(Item* item, uint held, uint rows, uint size, Item low, Item high, global uint* tally,
                      local TileSpace* space) {
    FRESH_IDS(space->zero)
    // Equal keys may share a bin if they are all that an item holds. With positions, one pass is quicker.
    const bool narrow = TIE_BITS > 0 && (high - low) >> TIE_BITS < BUCKETS;
    const TileLine line = fit_tile_line(low, high, size);
    const bool parted = TIE_BITS == 0 && parts_all_items(line, high - low);
    if (TIE_BITS == 0 && ITEM_ID == 0) {
        space->base = BASE_FOR(low, high);
        space->low = low;
    }
    const uint crowd = count_bins(item, narrow ? 0 : held, narrow ? 0 : size, line, space);
    bool by_passes = TIE_BITS > 0 && (narrow || crowd > 0);
    fill_bins(item, by_passes ? 0 : held, line, space);
#if TIE_BITS == 0
    by_passes = has_strays(crowd > 0 && !parted ? size : 0, space);
#endif

    bool complete = parted;
    if (ON_CPU || by_passes) {
        // The fuller the bins, the more bits it takes to part their keys.
        const uint enough = (crowd > 3 * CROWD ? 3 : 2) * DIGIT_BITS;
        const bool whole = radix_sort_tile(item, by_passes ? held : 0, rows, by_passes ? size : 0, enough, space);
        complete |= by_passes && whole;
    }
    pad_tile(space->shared.tile, size);
    SYNC();
    const bool checked =
        is_in_order(space->shared.tile, complete && by_passes ? size : 0, &space->disordered, space->zero);
    const bool settled = settle(complete ? 0 : size, space);
    tally_tile(size > 0 ? tally : 0, !(checked && settled));
    repair_tile(space->shared.tile, checked && settled ? 0 : size);
}
