// The last kernel of a radix level: moves every key to its bucket. One work-group takes one tile,
// groups it by bucket in local memory, and writes each bucket's share as one run.
//
// Keys alone need no stability, so one local atomic ranks a key and one global atomic claims a run.
// With values, each wave ranks its own keys by atomics too. That is stable if the device serves a
// wave's atomics in lane order. OpenCL promises no such thing, so every tile is checked, and sorted
// into the stable order if it is not.
#include "gpu/Digit.h"

// With values a tile is grouped as tickets: a bucket in the high half, a position in the low half.
typedef uint Item;
#define ITEM_MAX UINT_MAX
#define item_less(a, b) ((a) < (b))
#include "gpu/TileMerge.h"

// Rows of counters. With values each wave has its own 16-bit counters, two waves to a row.
#define ROWS (VALUE_BITS ? CEIL_DIV(WAVES, 2) : 1)

typedef struct {
    union {
        Key keys[TILE];
        uint spare[SPARE_WORDS];
#if VALUE_BITS
        Value values[TILE];
        Item tickets[SLOT(CEIL_DIV(TILE, RUN) * RUN)];
        struct {
            uint spare[SPARE_WORDS];
            uint counters[ROWS * MAX_FAN];
        } counting;
#endif
    } shared;
    Count shifts[MAX_FAN];  // from a position in the grouped tile to one in the segment
    Key tree[MAX_FAN];
#if VALUE_BITS
    uint disordered;
#else
    uint counters[MAX_FAN];
    uint2 marks[CEIL_DIV(TILE, 32)];  // for 32 positions: the run that holds the first, and where others start
#endif
} __attribute__((aligned(16))) SplitSpace;

#define MARKED (!VALUE_BITS && (X & 2))
#define RECOUNT (X & 1)
#if VALUE_BITS
#define COUNTERS(space) ((space)->shared.counting.counters)
#else
#define COUNTERS(space) ((space)->counters)
#endif

#define TILE_ID ((uint)((X & 8) ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0)))
#define CHUNK_BITS (31 - clz(level.chunk_tiles))

// Where a tile's `size` keys of a bucket go, relative to the segment.
INLINE Count claim_run(global uchar* tables, Level level, uint segment, uint bucket, uint size) {
    global Count* cursor = ROW(Count, level.cursors, segment) + bucket;
#if ORDERED
    const uint tile = TILE_ID;
    return *cursor + ROW(Count, level.chunk_rows, tile >> CHUNK_BITS)[bucket] +
           ROW(ushort, level.tile_rows, tile)[bucket];
#else
    return size > 0 ? atomic_add(cursor, size) : 0;
#endif
}

// Turns the counters into positions in the grouped tile, and sets the shifts.
INLINE void scan_buckets(global uchar* tables, Level level, uint segment, uint fan, local SplitSpace* space) {
    local uint* counters = COUNTERS(space);
    Count run[BUCKETS_EACH];
    uint total = 0;
    FOR_MY_BUCKETS(j, bucket, fan) {
        uint size = 0;
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            size += counters[row * MAX_FAN + bucket];
        }
        size = (size & 0xFFFF) + (size >> 16);
        run[j] = claim_run(tables, level, segment, bucket, size);
        total += size + (MARKED && size > 0 ? 1 << 16 : 0);
    }
    uint start = (uint)group_scan(total, space->shared.spare);
#if MARKED
    uint runs = start >> 16;
    start &= 0xFFFF;
    FOR_MY_BUCKETS(j, bucket, fan) {
        const uint size = counters[bucket];
        counters[bucket] = start;
        if (size > 0) {
            local uint* marks = (local uint*)space->marks;
            atomic_or(marks + start / 32 * 2 + 1, (1U << start % 32) & ~1U);
            ROLLED for (uint word = CEIL_DIV(start, 32); word * 32 < start + size; ++word) {
                marks[2 * word] = runs;
            }
            space->shifts[runs++] = run[j] - start;
        }
        start += size;
    }
#else
    FOR_MY_BUCKETS(j, bucket, fan) {
        space->shifts[bucket] = run[j] - start;
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            const uint pair = counters[row * MAX_FAN + bucket];
            counters[row * MAX_FAN + bucket] = VALUE_BITS ? start | (start + (pair & 0xFFFF)) << 16 : start;
            start += (pair & 0xFFFF) + (pair >> 16);
        }
    }
#endif
    SYNC();
}

#if VALUE_BITS

// Leaves in `ticket` the tickets of positions ITEM_ID, ITEM_ID + GROUP, .. of the stably grouped tile.
INLINE void order_tickets(uint* ticket, uint held, uint size, local SplitSpace* space) {
    local Item* tickets = space->shared.tickets;
    local const uint* counters = COUNTERS(space) + WAVE / 2 * MAX_FAN;
    FOR_HELD(i, held, ITEMS, ticket[i] += counters[ticket[i] >> 16] >> (WAVE % 2 * 16) & 0xFFFF)
    SYNC();
    FOR_HELD(i, held, ITEMS,
             tickets[SLOT(ticket[i] & 0xFFFF)] = (ticket[i] & 0xFFFF0000) | (FIRST_HELD(ITEMS) + i * LANES))
    SYNC();
    bool disordered = false;
    FOR_HELD(i, count_held(ITEM_ID + 1, GROUP, size, ITEMS), ITEMS,
             disordered |= tickets[SLOT(i * GROUP + ITEM_ID + 1)] < tickets[SLOT(i * GROUP + ITEM_ID)])
    if (disordered) {
        atomic_or(&space->disordered, 1U);
    }
    SYNC();
    merge_sort_tile(tickets, space->disordered ? size : 0);
    FOR_HELD(i, count_held(ITEM_ID, GROUP, size, ITEMS), ITEMS, ticket[i] = tickets[SLOT(i * GROUP + ITEM_ID)])
    SYNC();
}

#endif

// A segment that is in order only has to reach the caller's arrays. One in reverse order is there already.
INLINE void pass_through(Level level, global const Segment* segment, ulong begin, uint size, Arrays in, Arrays home) {
    if (!(proven_trends(segment) & RISING)) {
        const uint swaps = (uint)min(segment->size / 2 - min(begin, segment->size / 2), (ulong)size);
        global Stored* early = in.keys + begin;
        global Stored* late = in.keys + (segment->size - 1 - begin);
        ROLLED for (uint first = ITEM_ID; first < swaps; first += BURST * GROUP) {
            Stored a[BURST];
            Stored b[BURST];
            const uint held = count_held(first, GROUP, swaps, BURST);
            FOR_HELD(i, held, BURST, a[i] = early[first + i * GROUP]; b[i] = *(late - (first + i * GROUP)))
            FOR_HELD(i, held, BURST, early[first + i * GROUP] = b[i]; *(late - (first + i * GROUP)) = a[i])
        }
    } else if (WRITES_HOME(level) || (VALUE_BITS > 0 && !in.values)) {
        copy_entries(in, home, begin, size);
    }
}

GROUP_KERNEL void split(global uchar* tables, Level level, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(out),
                        ARRAYS_PARAMETER(home), ulong flip) {
    local SplitSpace space;
    const Chunk chunk = find_chunk(tables, level, TILE_ID >> CHUNK_BITS);
    const uint skipped = min((TILE_ID & (level.chunk_tiles - 1)) * TILE, chunk.size);
    const ulong begin = chunk.begin + skipped;
    uint size = min(chunk.size - skipped, (uint)TILE);
    global const Segment* segment = LIST(Segment, level.segments) + chunk.segment;
    const Arrays in = ARRAYS(in);
    if (size > 0 && proven_trends(segment)) {
        pass_through(level, segment, begin, size, in, ARRAYS(home));
        size = 0;
    }
    MAY_LEAVE_IF(size == 0)

    Key key[ITEMS];
    const uint held = load_keys(in.keys + begin, size, flip, key);
    if (AHEAD > 0) {
        const ulong ahead = (X & 8) ? begin - AHEAD * TILE : begin + AHEAD * TILE;
        prefetch_range(in.keys + ahead, TILE * sizeof(Stored), ITEM_ID, GROUP);
        if (VALUE_BITS && in.values) {
            prefetch_range(in.values + begin, TILE * sizeof(Value), ITEM_ID, GROUP);
        }
    }
    const Digit digit = load_digit(tables, level, chunk.segment, size == 0, space.tree);
#if MARKED
    ROLLED for (uint word = ITEM_ID; word < CEIL_DIV(TILE, 32); word += GROUP) {
        space.marks[word] = 0;
    }
#endif
    FOR_MY_BUCKETS(j, bucket, digit.fan) {
        UNROLL for (uint row = 0; row < ROWS; ++row) {
            COUNTERS(&space)[row * MAX_FAN + bucket] = 0;
        }
    }
#if VALUE_BITS
    if (ITEM_ID == 0) {
        space.disordered = 0;
    }
#endif
    SYNC();

    // A key's bucket goes to the high half of its ticket, and its rank in that bucket to the low half.
    uint ticket[ITEMS];
    find_buckets(digit, space.tree, key, ticket);
#if VALUE_BITS
    local uint* counters = COUNTERS(&space) + WAVE / 2 * MAX_FAN;
    const uint side = WAVE % 2 * 16;
    FOR_HELD(i, held, ITEMS, ticket[i] = ticket[i] << 16 | (atomic_add(counters + ticket[i], 1U << side) >> side & 0xFFFF))
#elif RECOUNT
    FOR_HELD(i, held, ITEMS, atomic_inc(space.counters + ticket[i]))
    uint packed[CEIL_DIV(ITEMS, 2)];
    UNROLL for (uint i = 0; i < ITEMS; i += 2) {
        packed[i / 2] = 4 * ticket[i] | 4 * ticket[i + 1] << 16;
#if USE_PTX
        asm("" : "+r"(packed[i / 2]));
#endif
    }
#else
    FOR_HELD(i, held, ITEMS, ticket[i] = ticket[i] << 16 | atomic_inc(space.counters + ticket[i]))
#endif
    SYNC();
    scan_buckets(tables, level, chunk.segment, digit.fan, &space);

    const uint written = count_held(ITEM_ID, GROUP, size, ITEMS);
    global Stored* keys_out = out_keys + out_keys_at + segment->begin;
    SETTLE_POINTER(keys_out);
#if VALUE_BITS
    order_tickets(ticket, held, size, &space);
    const uint first = FIRST_HELD(ITEMS);
    FOR_HELD(i, held, ITEMS, space.shared.keys[first + i * LANES] = key[i])
    Value value[ITEMS];
    if (in.values) {
        FOR_HELD(i, held, ITEMS, value[i] = (in.values + begin + first)[i * LANES])
    } else {
        FOR_HELD(i, held, ITEMS, value[i] = (Value)(begin + first) + i * LANES)
    }
    SYNC();
    FOR_HELD(i, written, ITEMS,
             keys_out[space.shifts[ticket[i] >> 16] + (i * GROUP + ITEM_ID)] =
                 decode(space.shared.keys[ticket[i] & 0xFFFF], flip))
    SYNC();
    FOR_HELD(i, held, ITEMS, space.shared.values[first + i * LANES] = value[i])
    SYNC();
    global Value* values_out = out_values + out_values_at + segment->begin;
    SETTLE_POINTER(values_out);
    FOR_HELD(i, written, ITEMS,
             values_out[space.shifts[ticket[i] >> 16] + (i * GROUP + ITEM_ID)] = space.shared.values[ticket[i] & 0xFFFF])
#else
#if RECOUNT
    FOR_HELD(i, held, ITEMS, space.shared.keys[atomic_inc((local uint*)((local uchar*)space.counters + (packed[i / 2] >> i % 2 * 16 & 0xFFFF)))] = key[i])
#else
    FOR_HELD(i, held, ITEMS, space.shared.keys[space.counters[ticket[i] >> 16] + (ticket[i] & 0xFFFF)] = key[i])
#endif
    SYNC();
#if MARKED
    FOR_HELD(i, written, ITEMS, const uint position = i * GROUP + ITEM_ID;
             const uint2 mark = space.marks[GROUP % 32 == 0 ? i * WAVES + WAVE : position / 32];
             const uint run = mark.x + popcount(mark.y << (31 - (GROUP % 32 == 0 ? LANE : position % 32)));
             keys_out[space.shifts[run] + position] = decode(space.shared.keys[position], flip))
#else
    FOR_HELD(i, written, ITEMS, key[i] = space.shared.keys[i * GROUP + ITEM_ID])
    find_buckets(digit, space.tree, key, ticket);
    FOR_HELD(i, written, ITEMS, keys_out[space.shifts[ticket[i]] + (i * GROUP + ITEM_ID)] = decode(key[i], flip))
#endif
#endif
}
