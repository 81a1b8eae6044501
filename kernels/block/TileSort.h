// Sorts up to TILE keys in local memory, in the way that suits them: by bins if they are spread out, and by radix
// passes if they crowd. The result is checked, and a tile that is still out of order gets the merge sort.
#include "block/TileBins.h"
#include "block/TileRadix.h"
#include "block/TileTies.h"
#include "block/TileWords.h"

INLINE Key key_on(Sorted sorted, Item item, local const TileSpace* space) {
    return !TICKETS || sorted.whole ? sorted.base + (item >> TIE_BITS) : space->first.keys[POSITION_OF(item)];
}

INLINE void open_tile(uint size, local TileSpace* space) {
    clear_bins(size, space);
    if (ITEM_ID == 0) {
        space->varying[0] = space->varying[1] = space->varying[2] = space->inner[0] = space->inner[1] = 0;
        space->crowd = space->strays = space->mended = space->longest_ties = space->long_tie = space->disordered =
            space->still_disordered = space->zero = 0;
    }
}

// Fills up the last run with items that come after all the others.
INLINE void close_tile(uint size, local TileSpace* space) {
    ROLLED for (uint place = size + ITEM_ID; place < CEIL_DIV(size, RUN) * RUN; place += GROUP) {
        ITEM_AT(space, place) = ITEM_MAX << TIE_BITS | POSITION_OF(place);
#if TICKETS
        space->first.keys[place] = ~(Key)0;
#endif
    }
    SYNC();
}

// Whether items that lie a few runs apart are out of order.
INLINE bool has_strays(uint size, local TileSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, false)
    FRESH_IDS(space->zero)
    SYNC();
    const uint here = ITEM_ID * RUN;
    if (here + RUN < size && ITEM_AT(space, here + RUN) < ITEM_AT(space, here)) {
        atomic_or(&space->strays, 1U);
    }
    SYNC();
    return space->strays != 0;
}

// Each work-item brings the keys at every LANES-th position from FIRST_HELD(RUN) on, `size` in all, and fills
// up its array with any of them. Their items end in
// order, at ITEM_AT(0), ITEM_AT(1), .. A barrier must separate this from earlier uses of the space.
INLINE Sorted sort_tile(const Key* key, uint size, global uint* tally, local TileSpace* space) {
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    open_tile(size, space);
    Key low = KEY_MAX;
    Key high = 0;
    FOR_ROWS(i, held, RUN, low = min(low, key[i]); high = max(high, key[i]))
    FOR_ROWS(i, TICKETS ? held : 0, RUN, (space->first.keys + first)[i * LANES] = key[i])
    group_extent(&low, &high, COUNTING(space)->binning.spare);
    low = min(low, high);

    const Wording how = choose_wording(key, held, low, high, space);
    const uint least = word_of(how, low);
    const uint most = word_of(how, high);
    const uint left_out = max(32 - clz(most), (uint)LEADING_BITS) - LEADING_BITS;
#define ITEM_FOR(word, position) (TICKETS ? ((word) >> left_out << TIE_BITS) + (position) : (word))
    const bool whole = !how.shortened && left_out == 0;
    Item item[RUN];
    uint varying = 0;
#define TAKE_WORD(i, word)                       \
    item[i] = ITEM_FOR(word, first + i * LANES); \
    varying |= (word) ^ least
    if (how.shortened) {
        FILL_ROWS(i, held, RUN, item, TAKE_WORD(i, word_of(how, key[i])))
    } else {
        FILL_ROWS(i, held, RUN, item, TAKE_WORD(i, (uint)(key[i] - how.base)))
    }

    // Equal keys may share a bin if they are all that an item holds. With positions, one pass is quicker.
    const bool narrow = TICKETS && most < BUCKETS;
    const TileLine line = fit_tile_line(ITEM_FOR(least, 0), ITEM_FOR(most, POSITION_OF(UINT_MAX)), size);
    const bool parted = !TICKETS && parts_all_items(line, most);
    if (!narrow) {
        or_into(space->varying + 2, varying);
    }
    const uint crowd = count_bins(item, narrow ? 0 : held, narrow ? 0 : size, line, space);
    varying = narrow ? LOW_BITS(uint, 32 - clz(most)) : space->varying[2];
    if (ITEM_ID == 0) {
        const Sorted sorted = {how.base, whole};
        space->sorted = sorted;
        space->sorted_bits = how.shortened ? how.varying : varying;
        space->may_tie = !keeps_all_bits(how) || (varying & LOW_BITS(uint, left_out)) != 0;
    }
    bool by_passes = TICKETS && (narrow || crowd > 0);
    if (ON_CPU || !by_passes) {
        fill_bins(item, by_passes ? 0 : held, line, space);
    }
#if !TICKETS
    by_passes = has_strays(crowd > 0 && !parted ? size : 0, space);
    const bool lumpy = by_passes && crowd > size / 16 && most >> 2 * DIGIT_BITS != 0;
    varying = find_telling_bits(item, lumpy ? size : 0, varying, 0, space);
#endif
    // Where one bin has so many, the words will hardly part them. The items then just go to the tile as they are.
    const bool hopeless = TICKETS && !keeps_all_bits(how) && crowd > max(size / 4, 8U * CROWD);
    const bool by_words = by_passes && !hopeless;
    if (ON_CPU || by_words) {
        radix_sort_tile(item, by_words ? size : 0, how, by_words ? varying : 0, left_out, space);
    }
    if (ON_CPU || hopeless) {
        SYNC();
        FOR_HELD(i, hopeless ? held : 0, RUN, ITEM_AFTER(space->second.tile, first, i * LANES) = item[i])
    }
    close_tile(size, space);

    const bool may_tie = TICKETS && space->may_tie;
    bool ordered = settle(by_passes || parted ? 0 : size, space) && !hopeless;
    ordered &= is_in_order(space->second.tile, by_passes && !may_tie ? size : 0, &space->disordered, space->zero);
#if TICKETS
    const uint ties = order_pairs(may_tie && ordered && !by_passes ? size : 0, space);
    const bool inserts = may_tie && ordered && (by_passes || ties == SHORT_RUNS);
    ordered &= order_ties(inserts ? size : 0, space) && ties != LONG_RUNS;
    if (ON_CPU || (may_tie && !ordered)) {
        const uint again = may_tie && !ordered ? size : 0;
        sort_by_all_bits(again, space);
        close_tile(again, space);
        ordered |= keys_are_in_order(again, space) && again > 0;
    }
#endif
    tally_tile(size > 0 ? tally : 0, !ordered);
    repair_tile(space->second.tile, ordered ? 0 : size);
    return space->sorted;
}
