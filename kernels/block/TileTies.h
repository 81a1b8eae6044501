// Orders the tickets that a sort of their leading bits has left tied. Such runs are mostly short and far apart, so a
// work-item moves them one by one.
#include "block/TileWords.h"

// A work-item gives up after so many moves, since the others wait for it.
#define MOST_MOVES 32

// Where the tickets are known to rise, ties are nearly always pairs, which this swaps as need be. If there is a longer
// run it does nothing, and returns how long.
enum { PAIRS = 0, SHORT_RUNS = 1, LONG_RUNS = 2 };
INLINE uint order_pairs(uint size, local TileSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, PAIRS)
    FRESH_IDS(space->zero)
    local Item* tile = space->second.tile;
    const uint first = ITEM_ID * RUN;
    uint ties = 0;
    if (first < size) {
        local const Item* run = tile + SLOT(first);
        local const Item* next = tile + SLOT(first + RUN);
        Item before = run[0];
        UNROLL for (uint i = 1; i < RUN + 2; ++i) {
            const Item ticket = i < RUN ? run[i] : first + RUN < size ? next[i - RUN] : ~before;
            ties |= (ticket ^ before) < 1U << TIE_BITS ? 1U << (i - 1) : 0;
            before = ticket;
        }
        // The padding ties too.
        ties &= LOW_BITS(uint, min(size - first - 1, RUN + 1U));
    }
    const uint threes = ties & ties >> 1;
    if (threes != 0) {
        atomic_max(&space->longest_ties,
                   (threes & threes >> 2 & threes >> 4) != 0 ? (uint)LONG_RUNS : (uint)SHORT_RUNS);
    }
    SYNC();
    const uint longest = space->longest_ties;
    ROLLED for (ties = longest == PAIRS ? ties & LOW_BITS(uint, RUN) : 0; ties != 0; ties &= ties - 1) {
        const uint place = first + zeros_below(ties);
        const Item left = tile[SLOT(place)];
        const Item right = tile[SLOT(place + 1)];
        if (space->first.keys[POSITION_OF(right)] < space->first.keys[POSITION_OF(left)]) {
            tile[SLOT(place)] = right;
            tile[SLOT(place + 1)] = left;
        }
    }
    SYNC();
    return longest;
}

// A bit for each ticket of this work-item's run that belongs before the one that it follows. If the last belongs before
// the first, the tie is too long for single moves, which sets `long_tie`.
INLINE uint find_falls(uint size, local TileSpace* space) {
    FRESH_IDS(space->zero)
    local const Item* run = space->second.tile + SLOT(ITEM_ID * RUN);
    uint falls = 0;
    if (ITEM_ID * RUN < size) {
        const Key first = space->first.keys[POSITION_OF(run[0])];
        Key before = first;
        UNROLL for (uint i = 1; i < RUN; ++i) {
            const Key key = space->first.keys[POSITION_OF(run[i])];
            falls |= (key < before) | ((key == before) & (run[i] < run[i - 1])) ? 1U << i : 0;
            before = key;
        }
        if (before < first) {
            atomic_or(&space->long_tie, 1U);
        }
    }
    SYNC();
    return falls;
}

// The tickets at [begin, from) are in order. This inserts those after them, for as long as they are out of order, up to
// `end`. Returns whether the first or the last of all has changed.
INLINE bool insert_tickets(local Item* tile, uint begin, uint from, uint end, uint* moves) {
    bool ends_changed = false;
    ROLLED for (; from < end && *moves < MOST_MOVES; ++from) {
        const Item ticket = tile[SLOT(from)];
        uint place = from;
        ROLLED for (; place > begin && item_less(ticket, tile[SLOT(place - 1)]); --place) {
            tile[SLOT(place)] = tile[SLOT(place - 1)];
        }
        if (place == from) {
            break;
        }
        tile[SLOT(place)] = ticket;
        *moves += from - place;
        ends_changed |= place == begin || from == end - 1;
    }
    return ends_changed;
}

// Each work-item orders its own run, and then joins it to the one before: the even ones first, and then the odd.
// Returns whether the tile ended in order. It is padded to whole runs.
INLINE bool order_ties(uint size, local TileSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, true)
    uint falls = find_falls(size, space);
    FRESH_IDS(space->zero)
    const uint first = ITEM_ID * RUN;
    ON_GPU_RETURN_VALUE_IF(space->long_tie, false)
    uint moves = 0;
    ROLLED for (; falls != 0; falls &= falls - 1) {
        insert_tickets(space->second.tile, first, first + zeros_below(falls), first + RUN, &moves);
    }
    ROLLED for (uint round = 0; round < 2; ++round) {
        SYNC();
        const bool joins = ITEM_ID % 2 == round && first > 0 && first < size;
        const bool reaches_out = joins && insert_tickets(space->second.tile, first - RUN, first, first + RUN, &moves);
        if (round == 1 && (reaches_out || moves >= MOST_MOVES)) {
            atomic_or(&space->disordered, 1U);
        }
    }
    SYNC();
    return space->disordered == 0;
}

// A barrier comes before it.
INLINE bool keys_are_in_order(uint size, local TileSpace* space) {
    local const Item* tile = space->second.tile;
    ROLLED for (uint place = ITEM_ID + 1; place < size; place += GROUP) {
        if (item_less(tile[SLOT(place)], tile[SLOT(place - 1)])) {
            atomic_or(&space->still_disordered, 1U);
        }
    }
    SYNC();
    return space->still_disordered == 0;
}
