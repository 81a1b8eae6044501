// Groups a tile of keys and values, stably.
//
// Build options: STASH (where the keys wait: 0 in registers, 1 in local memory of their own, or 2 in the device's
// cache, to be read again).
#if !defined(STASH) || ITEMS > 32
#error "STASH must be from 0 to 2, and ITEMS 32 at most"
#endif
#define REREADS (STASH == 2 && !GATHERS)

#define BUCKETS MAX_FAN
#define COLUMN_BITS (MAX_FAN > 2 * GROUP ? 2 : MAX_FAN > GROUP ? 1 : 0)
#include "block/Tickets.h"

typedef struct {
    union {
        TicketSpace ranking;
#if STASH != 1
        Key keys[TILE];
#endif
        Value values[TILE];
    } shared;
#if STASH == 1
    Key keys[TILE];
#endif
    uint repaired;
} Grouping;

#define COUNTERS(grouping) (&(grouping)->shared.ranking.counters)
#define STARTS(grouping) ((local const uint*)COUNTERS(grouping)->rows[0])

INLINE void clear_grouping(uint fan, local Grouping* space) {
    clear_counters(COUNTERS(space), fan);
}

// Each ticket comes as a bucket alone. Leaves where each run starts in the low halves of STARTS.
INLINE void count_runs(const Key* key, uint* ticket, uint size, uint fan, local Grouping* space) {
    const uint held = count_held(FIRST_HELD(ITEMS), LANES, size, ITEMS);
#if STASH == 1
    FOR_ROWS(i, held, ITEMS, (space->keys + FIRST_HELD(ITEMS))[i * LANES] = key[i])
#endif
    rank_in_team(COUNTERS(space), ticket, held, size, true);
    SYNC_GLOBAL();
    Column halves[COLUMNS_EACH];
    const uint start = size_columns(COUNTERS(space), fan, halves);
    lay_out_columns(COUNTERS(space), fan, halves, start);
}

// Lays out the keys, then the values, in input order, and fetches each by its ticket. Unless the tile is `unsettled`,
// its offsets tell every key. The tile is at `begin` in `in`, which `out` may be.
INLINE void write_runs(Key* key, Value* value, uint* ticket, Arrays in, ulong begin, uint size, Arrays out, Key flip,
                       local const uint* unsettled, global uint* tally, local Grouping* space) {
    const uint first = FIRST_HELD(ITEMS);
    const uint held = count_held(first, LANES, size, ITEMS);
    order_tickets(ticket, held, first, size, &space->shared.ranking, &space->repaired);
    tally_tile(size > 0 ? tally : 0, space->repaired != 0);
    const uint id = ITEM_ID;
    const uint written = count_held(id, GROUP, size, ITEMS);
#if REREADS
    // Two positions to a register leave room for all the loads.
    UNROLL for (uint i = 0; i < ITEMS; i += 2) {
        ticket[i / 2] = JOIN_HALVES(ticket[min(i + 1, ITEMS - 1U)], position_on(ticket[i]));
        KEEP_WORD(ticket[i / 2]);
    }
#define ORIGIN(i) PACKED_AT(ticket, i)
#else
#define ORIGIN(i) position_on(ticket[i])
#endif
    const bool moves_keys = PAIRED || *unsettled != 0;
    const bool has_values = GATHERS || PAIRED || in.values;
#if STASH == 1
    local const Key* keys = space->keys;
#else
    local Key* keys = space->shared.keys;
#if REREADS
    Key again[ITEMS] = {0};
    key = again;
    load_keys(in.keys + begin, moves_keys ? size : 0, key);
    encode_keys(key, moves_keys ? size : 0, flip);
#endif
    FOR_ROWS(i, moves_keys ? held : 0, ITEMS, (keys + first)[i * LANES] = key[i])
#endif
#if PAIRED
    // A record is written at once, so its key leaves the memory that the values take.
#if STASH != 1
    SYNC();
    FOR_HELD(i, written, ITEMS, key[i] = keys[ORIGIN(i)])
#endif
    KEEP_POINTER(in.values);
#endif
#if !GATHERS
    load_values(in.values + begin, has_values ? size : 0, value);
#endif
#if STASH != 1 || ON_CPU
    SYNC_GLOBAL();
#endif
    local Value* values = space->shared.values;
    out.keys += id;
#if PAIRED
    FOR_ROWS(i, held, ITEMS, (values + first)[i * LANES] = value[i])
    SYNC_GLOBAL();
    FOR_HELD(i, written, ITEMS,
             store_record(out.keys + i * GROUP, decode(STASH == 1 ? keys[ORIGIN(i)] : key[i], flip), values[ORIGIN(i)]))
#else
    out.values += id;
    FOR_HELD(i, moves_keys ? written : 0, ITEMS, out.keys[i * GROUP] = decode(keys[ORIGIN(i)], flip))
    FOR_HELD(i, has_values ? 0 : written, ITEMS, out.values[i * GROUP] = (Value)begin + ORIGIN(i))
    ON_GPU_RETURN_IF(!has_values)
#if STASH != 1
    SYNC();
#endif
    FOR_ROWS(i, has_values ? held : 0, ITEMS, (values + first)[i * LANES] = value[i])
    SYNC_GLOBAL();
    FOR_HELD(i, has_values ? written : 0, ITEMS, out.values[i * GROUP] = values[ORIGIN(i)])
#endif
}
