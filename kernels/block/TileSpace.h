// The local memory in which a work-group sorts up to TILE keys.
//
// What moves are items of 32 bits. A short key alone is its own item. Any other stays where it is, and its item is a
// ticket: the key's leading bits above its position.
#include "block/Group.h"

#define RUN 16
#define TILE (GROUP * RUN)

// No ticket is ITEM_MAX, since these bits can count beyond the last position.
#define TICKETS (VALUE_BITS || CODE_BITS == 64)
#define TIE_BITS (!TICKETS ? 0 : GROUP >= 1024 ? 15 : GROUP >= 512 ? 14 : GROUP >= 256 ? 13 : 12)
#define POSITION_OF(ticket) ((ticket) & ((1U << TIE_BITS) - 1))

typedef uint Item;
#define ITEM_MAX UINT_MAX

#if TICKETS
// Where two tickets have the same leading bits, the keys decide. They lie just before the tile.
INLINE bool ticket_less(local const Item* tile, Item a, Item b) {
    if ((a ^ b) >> TIE_BITS != 0 || max(a, b) == ITEM_MAX) {
        return a < b;
    }
    local const Key* keys = (local const Key*)tile - TILE;
    const Key x = keys[POSITION_OF(a)];
    const Key y = keys[POSITION_OF(b)];
    return (x < y) | ((x == y) & (a < b));
}
#define item_less(a, b) ticket_less(tile, a, b)
#else
#define item_less(a, b) ((a) < (b))
#endif

#define DIGIT_BITS (GROUP >= 64 ? 10U : GROUP >= 16 ? 7U : 4U)
#define BUCKETS (1U << DIGIT_BITS)
#define COLUMN_BITS 2
#define RAGGED 1
#include "block/StableRank.h"

// Three vectors of bins a work-item: an odd stride, which spreads vector accesses over the banks.
#define BIN_VECTORS 3

// How a sorted tile's items give their keys.
typedef struct {
    Key base;
    uint whole;  // an item has all of its key's distance from the base
} Sorted;

typedef union {
    struct {
#if ON_CPU && TICKETS
        // A pass with nothing to do still writes the counters' spare memory, so that lies beyond the tile.
        Item gap[GROUP >= 64 ? GROUP : SLOT(TILE)];
#endif
        Counters counters;
    } ranking;
    struct {
        uint4 bins[GROUP * BIN_VECTORS];
        uint spare[SPARE_WORDS];
    } binning;
} Counting;

// The counting shares its memory with the keys, where those are not needed, or else with the tile.
typedef struct {
    union {
        Key keys[TILE];  // in their first order
#if !TICKETS
        Counting counting;
#endif
    } first;
    union {
        Item tile[SLOT(TILE)];
#if TICKETS
        Counting counting;
#endif
    } second;
    // These wait here, and not in the registers that the sort needs.
    Sorted sorted;
    Key sorted_bits;  // those that vary in the distances from the base
    uint may_tie;
    uint varying[3];  // the bits in which the keys differ, in two words, and those in which their words do
    uint inner[2];    // and those in which the keys of a lump do
    uint crowd;       // the most items in one bin
    uint strays;      // whether an item was seen far from its place
    uint mended;      // the last round that moved one
    uint longest_ties, long_tie;
    uint disordered, still_disordered;
    uint zero;  // for FRESH_IDS
} TileSpace;

#if TICKETS
#define COUNTING(space) (&(space)->second.counting)
#define SYNC_IF_SHARED SYNC
#else
#define COUNTING(space) (&(space)->first.counting)
#define SYNC_IF_SHARED()
#endif

#define ITEM_AT(space, place) (space)->second.tile[SLOT(place)]

INLINE void scatter_items(const Item* item, const uint* place, uint held, local TileSpace* space) {
    FOR_GUARDED_ROWS(
        i, has, held, RUN, held == RUN, if (has) { ITEM_AT(space, place[i]) = item[i]; })
}

// Reads this work-item's rows of the tile. Those beyond `held` keep what they had.
INLINE void read_items(Item* item, uint held, local const TileSpace* space) {
    FRESH_IDS(space->zero)
    const uint first = FIRST_HELD(RUN);
    FOR_GUARDED_ROWS(
        i, has, held, RUN, held == RUN, if (has) { item[i] = ITEM_AFTER(space->second.tile, first, i * LANES); })
}
