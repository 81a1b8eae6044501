// The steps by which a work-group moves one tile in a stable pass over one digit.
//
// Build options: ITEMS (the most entries for each work-item), BITS (of a digit).
#define TILE (GROUP * ITEMS)
#define BUCKETS (1 << BITS)
#define COLUMN_BITS 0
#include "block/Tickets.h"

#define FOR_MY_BINS(j, bin) FOR_MY_COLUMNS(j, bin, BUCKETS)

#if TILE > 0xFFFF || BITS < 4 || BITS > 12
#error "a tile has fewer than 2^16 entries, and a digit 4 to 12 bits"
#endif

typedef struct {
    Stored keys[TILE];
#if VALUE_BITS
    Value values[TILE];
#endif
    union {
        TicketSpace ranking;
        uint
            shifts[BUCKETS];  // for each digit, from a place among the tile's sorted tickets to one in the whole result
    } shared;
    uint repaired;
} TileSpace;

// A wave holds `rows` times LANES neighbouring entries, and a work-item every LANES-th of those.
typedef struct {
    uint begin, size, rows;
    uint first, held;  // this work-item's first position in the tile, and the number that it has
} Tile;

INLINE Tile find_tile(uint index, uint rows, uint count) {
    const uint begin = min(index * rows * GROUP, count);
    const uint size = min(count - begin, rows * GROUP);
    const Tile tile = {begin, size, rows, FIRST_HELD(rows), count_held(FIRST_HELD(rows), LANES, size, rows)};
    return tile;
}

INLINE uint digit_of(Stored key, Key flip, uint shift) {
    return (uint)(encode(key, flip) >> shift) % BUCKETS;
}

#define COUNTERS(space) (&(space)->shared.ranking.counters)

// Brings the entries to local memory, and counts the digits on cleared counters. Returns the bits in which the keys
// differ from `reference`.
INLINE Key load_and_count(Tile tile, Arrays from, Key flip, uint shift, Key reference, uint* ticket,
                          local TileSpace* space) {
    global const KeyCell* keys = from.keys + tile.begin + tile.first;
    Stored key[ITEMS] = {0};
    Value value[ITEMS];
#if PAIRED
    FOR_HELD(i, tile.held, ITEMS, load_record(keys + i * LANES, key + i, value + i))
#else
    FOR_HELD(i, tile.held, ITEMS, key[i] = keys[i * LANES])
#endif
#if VALUE_BITS && !PAIRED
    FOR_HELD(i, tile.held, ITEMS, value[i] = value_at(from, tile.begin + tile.first + i * LANES))
#endif
    Key varying = 0;
    // Each key is counted as it arrives, while the later ones are on their way.
#define DIGIT_AT(i) digit_of(key[i], flip, shift)
#define KEEP_KEY(i, rank)                         \
    space->keys[tile.first + (i)*LANES] = key[i]; \
    varying |= encode(key[i], flip) ^ reference;  \
    ticket[i] = JOIN_HALVES(DIGIT_AT(i), rank)
    COUNT_IN_TEAM(COUNTERS(space), tile.held, ITEMS, tile.size, false, DIGIT_AT, KEEP_KEY)
#if VALUE_BITS
    FOR_HELD(i, tile.held, ITEMS, space->values[tile.first + i * LANES] = value[i])
#endif
    return varying;
}

// Takes what size_columns() has found. Gives the tickets as order_tickets() does.
INLINE void sort_tickets(Tile tile, const uint* halves, uint start, uint* ticket, local TileSpace* space) {
    lay_out_columns(COUNTERS(space), BUCKETS, halves, start);
    order_tickets(ticket, tile.held, tile.first, tile.size, &space->shared.ranking, &space->repaired);
}

INLINE void write_entry(Arrays to, uint ticket, uint place, local const TileSpace* space) {
    const uint target = space->shared.shifts[bucket_on(ticket)] + place;
#if PAIRED
    store_record(to.keys + target, space->keys[position_on(ticket)], space->values[position_on(ticket)]);
#else
    if (!VALUE_BITS || to.keys) {
        to.keys[target] = space->keys[position_on(ticket)];
    }
#if VALUE_BITS
    to.values[target] = space->values[position_on(ticket)];
#endif
#endif
}

// After a barrier that follows the setting of `shifts`. `size` is the tile's, or 0.
INLINE void write_tile(uint size, const uint* ticket, Arrays to, local const TileSpace* space) {
    FOR_HELD(i, count_held(ITEM_ID, GROUP, size, ITEMS), ITEMS, write_entry(to, ticket[i], i * GROUP + ITEM_ID, space))
}
