// Splits a tile of keys and values, stably.
//
// The ranks of Ranks.h need a check. So the tile is first grouped as tickets, each a bucket in the high half and a
// position in the low half: the grouping is stable exactly if the tickets rise. Tickets that do not are sorted.
//
// Build options: STASH (the keys wait in local memory of their own, and not in registers).
#include "sorts/sample/Digit.h"

#if !defined(STASH) || ITEMS > 16
#error "STASH must be 0 or 1, and ITEMS 16 at most"
#endif

typedef uint Item;
#define ITEM_MAX UINT_MAX
#define item_less(a, b) ((a) < (b))
#include "block/TileMerge.h"

typedef struct {
    union {
        struct {
            uint spare[SPARE_WORDS];
            uint counters[COUNTER_ROWS * MAX_FAN];
        } counting;
        Item tickets[SLOT(CEIL_DIV(TILE, RUN) * RUN)];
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
    uint disordered;
} SplitSpace;

// Turns each held key's bucket into a ticket: the bucket, and the key's place among its team's keys of that bucket.
INLINE void count_in_wave(uint* ticket, uint held, bool full, bool together, local SplitSpace* space) {
    local uint* counters = MY_ROW(space->shared.counting.counters, MAX_FAN);
    const uint side = MY_HALF;
    FOR_HELD_IN_TURN(i, held, ITEMS, full, const uint old = count_entry(counters, ticket[i], 1U << side, together);
                     ticket[i] = JOIN_HALVES(ticket[i], HALF_AT(old, side)))
}

// Turns the counters into positions in the grouped tile, and sets the shifts.
INLINE void lay_out_runs(global uchar* tables, Level level, uint partition, uint fan, local SplitSpace* space) {
    local uint* counters = space->shared.counting.counters;
    Count target[BUCKETS_EACH];
    uint start = 0;
    FOR_MY_BUCKETS(j, bucket, fan) {
        target[j] = claim_run(tables, level, partition, bucket, 0);
        start += bucket_size(counters, MAX_FAN, bucket);
    }
    start = (uint)group_scan(start, space->shared.counting.spare);
    FOR_MY_BUCKETS(j, bucket, fan) {
        space->shifts[bucket] = target[j] - start;
        start = lay_out_bucket(counters, MAX_FAN, bucket, start);
    }
    SYNC();
}

// Takes each held key's bucket and rank in its team. Gives the tickets at positions ITEM_ID,
// ITEM_ID + GROUP, .. of the stably grouped tile.
INLINE void order_tickets(uint* ticket, uint held, uint size, local SplitSpace* space) {
    local Item* tickets = space->shared.tickets;
    local const uint* counters = MY_ROW(space->shared.counting.counters, MAX_FAN);
    const uint side = MY_HALF;
    const uint first = FIRST_HELD(ITEMS);
    const uint id = ITEM_ID;
    FOR_HELD(i, held, ITEMS, ticket[i] += HALF_AT(counters[HIGH_HALF(ticket[i])], side))
    SYNC();
    FOR_HELD(i, held, ITEMS, tickets[SLOT(LOW_HALF(ticket[i]))] = WITH_LOW_HALF(ticket[i], first + i * LANES))
    SYNC();
    const uint written = count_held(id, GROUP, size, ITEMS);
    bool disordered = false;
    FOR_HELD(
        i, written, ITEMS, ticket[i] = tickets[SLOT_AFTER(id, i * GROUP)];
        disordered |= ticket[i] < tickets[i > 0 ? SLOT_AFTER(id + GROUP - 1, (i - 1) * GROUP) : SLOT(max(id, 1U) - 1)])
    if (disordered) {
        atomic_or(&space->disordered, 1U);
    }
    SYNC();
    ON_GPU_RETURN_IF(!space->disordered)
    merge_sort_tile(tickets, space->disordered ? size : 0);
    FOR_HELD(i, written, ITEMS, ticket[i] = tickets[SLOT_AFTER(id, i * GROUP)])
    SYNC();
}

INLINE void prefetch_values(Arrays in, ulong begin, uint size) {
    ROLLED for (uint at = 128 * ITEM_ID; in.values && at < size * sizeof(Value); at += 128 * GROUP) {
        prefetch_line((global const uchar*)(in.values + begin) + at);
    }
}

INLINE void clear_space(uint fan, local SplitSpace* space) {
    FOR_MY_BUCKETS(j, bucket, fan) {
        clear_bucket(space->shared.counting.counters, MAX_FAN, bucket);
    }
    if (ITEM_ID == 0) {
        space->disordered = 0;
    }
    SYNC();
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
#define TARGET(i) (space->shifts[HIGH_HALF(ticket[i])] + ((i)*GROUP + id))
    FOR_HELD(i, out.keys ? written : 0, ITEMS, out.keys[TARGET(i)] = decode(keys[LOW_HALF(ticket[i])], flip))
    FOR_HELD(i, in.values ? 0 : written, ITEMS, out.values[TARGET(i)] = (Value)begin + LOW_HALF(ticket[i]))
    ON_GPU_RETURN_IF(!in.values)
#if !STASH
    SYNC();
#endif
    FOR_HELD(i, held, ITEMS, space->shared.values[first + i * LANES] = value[i])
    SYNC();
    FOR_HELD(i, in.values ? written : 0, ITEMS, out.values[TARGET(i)] = space->shared.values[LOW_HALF(ticket[i])])
}

// The tile is at `begin` in `in`, and `out` starts at the partition. It has no keys if none need be written.
INLINE void split_tile(global uchar* tables, Level level, uint partition, Arrays in, ulong begin, uint size, Arrays out,
                       Key flip, local SplitSpace* space) {
    Key key[ITEMS];
    const uint held = load_keys(in.keys + begin, size, flip, key);
    const Digit digit = load_digit(tables, level, partition, size == 0, space->splitter_tree);
    prefetch_values(in, begin, size);
    clear_space(digit.fan, space);

    uint ticket[ITEMS];
    find_buckets(digit, space->splitter_tree, key, ticket);
#if STASH
    FOR_HELD(i, out.keys ? held : 0, ITEMS, space->keys[FIRST_HELD(ITEMS) + i * LANES] = key[i])
#endif
    if (wave_counts_together(held, ITEMS, size, ticket[0])) {
        count_in_wave(ticket, ITEMS, true, true, space);
    } else {
        count_in_wave(ticket, held, WAVE_IS_FULL(held, ITEMS, size), false, space);
    }
    SYNC();
    lay_out_runs(tables, level, partition, digit.fan, space);
    order_tickets(ticket, held, size, space);
    write_runs(key, ticket, held, in, begin, size, out, flip, space);
}
