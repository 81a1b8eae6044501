// The steps by which a work-group moves one tile in a stable pass over one digit.
//
// The entries stay in local memory in their input order. What is sorted are tickets: a digit in the high half, and a
// position in the tile in the low half. The order is stable exactly if the tickets rise, which is checked.
//
// Build options: ITEMS (the most entries for each work-item), BITS (of a digit).
typedef uint Counters;
#include "block/Ranks.h"

#define TILE (GROUP * ITEMS)
#define BINS (1 << BITS)
#define BINS_EACH CEIL_DIV(BINS, GROUP)
#define FOR_MY_BINS(j, bin) \
    UNROLL for (uint j = 0, bin = ITEM_ID * BINS_EACH; j < BINS_EACH; ++j, ++bin) if (bin < BINS)

#if TILE > 0xFFFF || BITS < 4 || BITS > 12
#error "a tile has fewer than 2^16 entries, and a digit 4 to 12 bits"
#endif

typedef struct {
    Stored keys[TILE];
#if VALUE_BITS
    Value values[TILE];
#endif
    union {
        uint counters[COUNTER_ROWS * BINS];
        uint tickets[TILE];
    } shared;
    uint shifts[BINS];  // for each digit, from a place among the tile's sorted tickets to one in the whole result
    uint spare[USE_PTX ? 32 : SPARE_WORDS];
    uint disordered;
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
    return (uint)(encode(key, flip) >> shift) % BINS;
}

INLINE uint digit_on(uint ticket) {
    return HIGH_HALF(ticket);
}

INLINE uint position_on(uint ticket) {
    return LOW_HALF(ticket);
}

INLINE void clear_counters(local TileSpace* space) {
    UNROLL for (uint i = 0; i < CEIL_DIV(COUNTER_ROWS * BINS, GROUP); ++i) {
        if (COUNTER_ROWS * BINS % GROUP == 0 || i * GROUP + ITEM_ID < COUNTER_ROWS * BINS) {
            space->shared.counters[i * GROUP + ITEM_ID] = 0;
        }
    }
}

// Brings the entries to local memory, and counts the digits on cleared counters. Each ticket gets a digit, and the
// number of the wave's earlier entries with that digit. Returns the bits in which the keys differ from `reference`.
INLINE Key load_and_count(Tile tile, Arrays from, Key flip, uint shift, Key reference, uint* ticket,
                          local TileSpace* space) {
    global const Stored* keys = from.keys + tile.begin + tile.first;
    Stored key[ITEMS];
    FOR_HELD(i, tile.held, ITEMS, key[i] = keys[i * LANES])
#if VALUE_BITS
    Value value[ITEMS];
    FOR_HELD(i, tile.held, ITEMS, value[i] = value_at(from, tile.begin + tile.first + i * LANES))
#endif
    local uint* counters = MY_ROW(space->shared.counters, BINS);
    const uint side = MY_HALF;
    Key varying = 0;
    FOR_HELD(i, tile.held, ITEMS, ticket[i] = digit_of(key[i], flip, shift);
             varying |= encode(key[i], flip) ^ reference; space->keys[tile.first + i * LANES] = key[i];
             ticket[i] = JOIN_HALVES(ticket[i], HALF_AT(atomic_add(counters + ticket[i], 1U << side), side)))
#if VALUE_BITS
    FOR_HELD(i, tile.held, ITEMS, space->values[tile.first + i * LANES] = value[i])
#endif
    return varying;
}

// After a barrier: the sizes of this work-item's bins. Returns where the first starts among the sorted tickets.
INLINE uint size_bins(uint* size, local TileSpace* space) {
    uint sum = 0;
    FOR_MY_BINS(j, bin) {
        size[j] = bucket_size(space->shared.counters, BINS, bin);
        sum += size[j];
    }
    return group_scan(sum, space->spare);
}

// Gives each work-item the sorted tickets at the places ITEM_ID, ITEM_ID + GROUP, and so on. They are stably sorted
// unless `disordered` is set after the next barrier.
INLINE void sort_tickets(Tile tile, uint start, uint* ticket, local TileSpace* space) {
    FOR_MY_BINS(j, bin) {
        start = lay_out_bucket(space->shared.counters, BINS, bin, start);
    }
    if (ITEM_ID == 0) {
        space->disordered = 0;
    }
    SYNC();
    local const uint* starts = MY_ROW(space->shared.counters, BINS);
    const uint side = MY_HALF;
    FOR_HELD(i, tile.held, ITEMS, ticket[i] += HALF_AT(starts[digit_on(ticket[i])], side))
    SYNC();
    local uint* tickets = space->shared.tickets;
    FOR_HELD(i, tile.held, ITEMS, tickets[position_on(ticket[i])] = (ticket[i] & 0xFFFF0000) | (tile.first + i * LANES))
    SYNC();
    bool disordered = false;
    FOR_HELD(i, count_held(ITEM_ID, GROUP, tile.size, ITEMS), ITEMS, ticket[i] = tickets[i * GROUP + ITEM_ID];
             disordered |= ticket[i] < tickets[max(i * GROUP + ITEM_ID, 1U) - 1])
    if (disordered) {
        atomic_or(&space->disordered, 1U);
    }
}

INLINE void write_entry(Arrays to, uint ticket, uint place, local const TileSpace* space) {
    const uint target = space->shifts[digit_on(ticket)] + place;
    if (!VALUE_BITS || to.keys) {
        to.keys[target] = space->keys[position_on(ticket)];
    }
#if VALUE_BITS
    to.values[target] = space->values[position_on(ticket)];
#endif
}

// Where a ticket belongs, if the device has served a wave's atomics in another order than that of its lanes. Only the
// tickets of one wave and one digit can then be out of order, and those lie side by side.
INLINE uint repaired_place(Tile tile, uint place, local const uint* tickets) {
    const uint ticket = tickets[place];
    const uint of_wave = tile.rows * LANES;
    const uint least = ticket - position_on(ticket) % of_wave;
    uint repaired = place;
    ROLLED for (uint before = place; before > 0 && tickets[before - 1] - least < of_wave; --before) {
        repaired -= tickets[before - 1] > ticket;
    }
    ROLLED for (uint after = place + 1; after < tile.size && tickets[after] - least < of_wave; ++after) {
        repaired += tickets[after] < ticket;
    }
    return repaired;
}

// After a barrier that follows the setting of `shifts`. `size` is the tile's, or 0.
INLINE void write_tile(Tile tile, uint size, const uint* ticket, Arrays to, local const TileSpace* space) {
    const uint in_order = space->disordered ? 0 : count_held(ITEM_ID, GROUP, size, ITEMS);
    FOR_HELD(i, in_order, ITEMS, write_entry(to, ticket[i], i * GROUP + ITEM_ID, space))
    ROLLED for (uint place = ITEM_ID; space->disordered && place < size; place += GROUP) {
        write_entry(to, space->shared.tickets[place], repaired_place(tile, place, space->shared.tickets), space);
    }
}
