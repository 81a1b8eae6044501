// Splits a tile of keys and values, stably.
//
// Build options: STASH (the keys wait in local memory of their own, and not in registers).
#include "sorts/sample/Digit.h"

#if !defined(STASH) || ITEMS > 16
#error "STASH must be 0 or 1, and ITEMS 16 at most"
#endif

#define BUCKETS MAX_FAN
#define CLUMPS 1
#include "block/Tickets.h"

typedef struct {
    union {
        TicketSpace ranking;
#if !STASH
        Key keys[TILE];
#endif
        Value values[TILE];
        ulong alignment;
    } shared;
#if STASH
    Key keys[TILE];
#endif
    Key splitter_tree[MAX_FAN];
    Count shifts[MAX_FAN];  // for each bucket, from a position in the grouped tile to one in the partition
    uint repaired;
} SplitSpace;

// Turns the counters into positions in the grouped tile, and sets the shifts.
INLINE void lay_out_runs(global uchar* tables, Level level, uint partition, uint fan, local SplitSpace* space) {
    Count target[COLUMNS_EACH];
    FOR_MY_COLUMNS(j, bucket, fan) {
        target[j] = claim_run(tables, level, partition, bucket, 0);
    }
    uint size[COLUMNS_EACH];
    const uint start = size_columns(&space->shared.ranking.counters, fan, size);
    uint next = start;
    FOR_MY_COLUMNS(j, bucket, fan) {
        space->shifts[bucket] = target[j] - next;
        next += SIZE_OF(size[j]);
    }
    lay_out_columns(&space->shared.ranking.counters, fan, size, start);
}

INLINE void prefetch_values(Arrays in, ulong begin, uint size) {
    ROLLED for (uint at = 128 * ITEM_ID; in.values && at < size * sizeof(Value); at += 128 * GROUP) {
        prefetch_line((global const uchar*)(in.values + begin) + at);
    }
}

// Lays out the keys, then the values, in input order, and fetches each by its ticket.
INLINE void write_runs(const Key* key, const uint* ticket, uint held, Arrays in, ulong begin, uint size, Arrays out,
                       Key flip, local SplitSpace* space) {
    const uint first = FIRST_HELD(ITEMS);
    const uint id = ITEM_ID;
    const uint written = count_held(id, GROUP, size, ITEMS);
#if STASH
    local const Key* keys = space->keys;
#else
    local Key* keys = space->shared.keys;
    FOR_HELD(i, out.keys ? held : 0, ITEMS, keys[first + i * LANES] = key[i])
#endif
    Value value[ITEMS] = {0};
    global const Value* values_in = in.values + begin + first;
    FOR_HELD(i, in.values ? held : 0, ITEMS, value[i] = values_in[i * LANES])
    KEEP_POINTER(out.keys);
    KEEP_POINTER(out.values);
#if !STASH
    SYNC();
#endif
#define TARGET(i) (space->shifts[bucket_on(ticket[i])] + ((i)*GROUP + id))
    FOR_HELD(i, out.keys ? written : 0, ITEMS, out.keys[TARGET(i)] = decode(keys[position_on(ticket[i])], flip))
    FOR_HELD(i, in.values ? 0 : written, ITEMS, out.values[TARGET(i)] = (Value)begin + position_on(ticket[i]))
    ON_GPU_RETURN_IF(!in.values)
#if !STASH
    SYNC();
#endif
    FOR_HELD(i, held, ITEMS, space->shared.values[first + i * LANES] = value[i])
    SYNC();
    FOR_HELD(i, in.values ? written : 0, ITEMS, out.values[TARGET(i)] = space->shared.values[position_on(ticket[i])])
}

// The tile is at `begin` in `in`, and `out` starts at the partition. It has no keys if none need be written.
INLINE void split_tile(global uchar* tables, Level level, uint partition, Arrays in, ulong begin, uint size, Arrays out,
                       Key flip, local SplitSpace* space) {
    Key key[ITEMS];
    const uint held = load_keys(in.keys + begin, size, flip, key);
    const Digit digit = load_digit(tables, level, partition, size == 0, space->splitter_tree);
    prefetch_values(in, begin, size);
    clear_counters(&space->shared.ranking.counters, digit.fan);
    SYNC();

    uint ticket[ITEMS];
    find_buckets(digit, space->splitter_tree, key, ticket);
#if STASH
    FOR_HELD(i, out.keys ? held : 0, ITEMS, space->keys[FIRST_HELD(ITEMS) + i * LANES] = key[i])
#endif
    count_tickets(ticket, held, size, &space->shared.ranking);
    SYNC();
    lay_out_runs(tables, level, partition, digit.fan, space);
    order_tickets(ticket, held, FIRST_HELD(ITEMS), size, &space->shared.ranking, &space->repaired);
    write_runs(key, ticket, held, in, begin, size, out, flip, space);
}
