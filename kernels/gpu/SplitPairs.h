// Splits a tile of keys and values, stably.
//
// Each wave ranks its own keys by local atomics, which is stable if the device serves a wave's atomics
// in lane order. OpenCL promises no such thing. So the tile is first grouped as tickets, each a bucket
// in the high half and a position in the low half: the grouping is stable exactly if the tickets rise.
// That is checked in every tile, and tickets that do not rise are sorted.
#include "gpu/Digit.h"

typedef uint Item;
#define ITEM_MAX UINT_MAX
#define item_less(a, b) ((a) < (b))
#include "gpu/TileMerge.h"

// Each wave has its own 16-bit counters, two waves to a row.
#define ROWS CEIL_DIV(WAVES, 2)
#define MY_ROW(space) ((space)->shared.counting.counters + WAVE / 2 * MAX_FAN)
#define MY_HALF (WAVE % 2 * 16)

typedef struct {
    union {
        struct {
            uint spare[SPARE_WORDS];
            uint counters[ROWS * MAX_FAN];
        } counting;
        Item tickets[SLOT(CEIL_DIV(TILE, RUN) * RUN)];
        Key keys[TILE];
        Value values[TILE];
        ulong alignment;
    } shared;
    Key tree[MAX_FAN];
    Count shifts[MAX_FAN];  // for each bucket, from a position in the grouped tile to one in the segment
    uint disordered;
} SplitSpace;

// Turns the counters into positions in the grouped tile, and sets the shifts.
INLINE void lay_out_runs(global uchar* tables, Level level, uint segment, uint fan, local SplitSpace* space) {
    local uint* counters = space->shared.counting.counters;
    Count target[BUCKETS_EACH];
    uint halves = 0;
    FOR_MY_BUCKETS(j, bucket, fan) {
        target[j] = claim_run(tables, level, segment, bucket, 0);
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            halves += counters[row * MAX_FAN + bucket];
        }
    }
    uint start = (uint)group_scan((halves & 0xFFFF) + (halves >> 16), space->shared.counting.spare);
    FOR_MY_BUCKETS(j, bucket, fan) {
        space->shifts[bucket] = target[j] - start;
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            const uint pair = counters[row * MAX_FAN + bucket];
            counters[row * MAX_FAN + bucket] = start | (start + (pair & 0xFFFF)) << 16;
            start += (pair & 0xFFFF) + (pair >> 16);
        }
    }
    SYNC();
}

// Takes each held key's bucket and rank in its wave. Gives the tickets at positions ITEM_ID,
// ITEM_ID + GROUP, .. of the stably grouped tile.
INLINE void order_tickets(uint* ticket, uint held, uint size, local SplitSpace* space) {
    local Item* tickets = space->shared.tickets;
    local const uint* counters = MY_ROW(space);
    const uint side = MY_HALF;
    const uint first = FIRST_HELD(ITEMS);
    const uint id = ITEM_ID;
    FOR_HELD(i, held, ITEMS, ticket[i] += counters[ticket[i] >> 16] >> side & 0xFFFF)
    SYNC();
    FOR_HELD(i, held, ITEMS, tickets[SLOT(ticket[i] & 0xFFFF)] = (ticket[i] & 0xFFFF0000) | (first + i * LANES))
    SYNC();
    bool disordered = false;
    FOR_HELD(i, count_held(id + 1, GROUP, size, ITEMS), ITEMS,
             disordered |= tickets[SLOT_AFTER(id + 1, i * GROUP)] < tickets[SLOT_AFTER(id, i * GROUP)])
    if (disordered) {
        atomic_or(&space->disordered, 1U);
    }
    SYNC();
    merge_sort_tile(tickets, space->disordered ? size : 0);
    FOR_HELD(i, count_held(id, GROUP, size, ITEMS), ITEMS, ticket[i] = tickets[SLOT_AFTER(id, i * GROUP)])
    SYNC();
}

// The tile is at `begin` in `in`, and `out` starts at the segment.
INLINE void split_tile(global uchar* tables, Level level, uint segment, Arrays in, ulong begin, uint size, Arrays out,
                       Key flip, local SplitSpace* space) {
    Key key[ITEMS];
    const uint held = load_keys(in.keys + begin, size, flip, key);
    const Digit digit = load_digit(tables, level, segment, size == 0, space->tree);
    FOR_MY_BUCKETS(j, bucket, digit.fan) {
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            space->shared.counting.counters[row * MAX_FAN + bucket] = 0;
        }
    }
    if (ITEM_ID == 0) {
        space->disordered = 0;
    }
    SYNC();

    uint ticket[ITEMS];
    find_buckets(digit, space->tree, key, ticket);
    local uint* counters = MY_ROW(space);
    const uint side = MY_HALF;
    FOR_HELD(i, held, ITEMS,
             ticket[i] = ticket[i] << 16 | (atomic_add(counters + ticket[i], 1U << side) >> side & 0xFFFF))
    SYNC();
    lay_out_runs(tables, level, segment, digit.fan, space);
    order_tickets(ticket, held, size, space);

    // Keys, then values, are laid out in input order and fetched by ticket.
    const uint first = FIRST_HELD(ITEMS);
    const uint id = ITEM_ID;
    const uint written = count_held(id, GROUP, size, ITEMS);
    FOR_HELD(i, held, ITEMS, space->shared.keys[first + i * LANES] = key[i])
    Value value[ITEMS];
    LOAD_VALUES(value, in, begin + first, held, ITEMS)
    KEEP_POINTER(out.keys);
    KEEP_POINTER(out.values);
    SYNC();
#define TARGET(i) (space->shifts[ticket[i] >> 16] + ((i)*GROUP + id))
    FOR_HELD(i, written, ITEMS, out.keys[TARGET(i)] = decode(space->shared.keys[ticket[i] & 0xFFFF], flip))
    SYNC();
    FOR_HELD(i, held, ITEMS, space->shared.values[first + i * LANES] = value[i])
    SYNC();
    FOR_HELD(i, written, ITEMS, out.values[TARGET(i)] = space->shared.values[ticket[i] & 0xFFFF])
}
