// Groups each tile of a partition by bucket, and writes it back as one block, with a row of offsets. One work-group
// takes one tile, and needs to know nothing of any other. With two levels the first carves in place, and the second
// from a gather.
//
// Build options: ITEMS (keys for each work-item), MAX_FAN (a power of two), LOCAL_BYTES (what the host has planned
// for).
#include "block/Counting.h"

#if ITEMS < 1 || GROUP * ITEMS > 0xFFFF || !IS_POWER_OF_TWO(MAX_FAN) || MAX_FAN < 4
#error "a tile must be counted in 16 bits, and MAX_FAN must be a power of two from 4 on"
#endif
#define TILE (GROUP * ITEMS)
#define JOINS 0

#include "sorts/sample/Digit.h"
#include "sorts/sample/Gather.h"
#if VALUE_BITS
#include "sorts/sample/CarvePairs.h"
#else
#include "sorts/sample/CarveKeys.h"
#endif

typedef struct {
    union {
        Grouping grouping;
#if GATHERS
        struct {
            RunMap map;
            Count shifts[TILE];
        } gathering;
#endif
    } shared;
    Key splitter_tree[MAX_FAN];
    uint unsettled;  // a key is in a bucket that is not single-valued
} CarveSpace;
MUST_FIT(CarveSpace, LOCAL_BYTES)

// The keys that a work-item swaps at once.
#define SWAPS 8

// An input that is in order only has to reach the caller's arrays. One in reverse order has no values.
INLINE void pass_through(Level level, Partition input, Task tile, Arrays in, Arrays home) {
    if (!VALUE_BITS && !(PROVEN_TRENDS(input) & RISING)) {
        const ulong first_half = CEIL_DIV(input.whole.size, 2);
        const uint swaps = (uint)min(first_half - min(tile.begin, first_half), tile.size);
        const ulong late = input.whole.size - 1 - tile.begin;
        ROLLED for (uint first = ITEM_ID; first < swaps; first += SWAPS * GROUP) {
            KeyCell a[SWAPS];
            KeyCell b[SWAPS];
            const uint held = count_held(first, GROUP, swaps, SWAPS);
            FOR_HELD(i, held, SWAPS, a[i] = in.keys[tile.begin + first + i * GROUP];
                     b[i] = in.keys[late - (first + i * GROUP)])
            FOR_HELD(i, held, SWAPS, home.keys[tile.begin + first + i * GROUP] = b[i];
                     home.keys[late - (first + i * GROUP)] = a[i])
        }
    } else if (level.apart) {
        copy_entries(in, home, tile.begin, (uint)tile.size);
    }
}

// This group's tile, or an empty one. Those of a whole input are not listed.
INLINE Task find_tile(global uchar* tables, Level level) {
    const uint id = get_group_id(0);
    if (!GATHERS && level.draws) {
        const ulong count = PARTITION(tables, level, 0)->whole.size;
        const ulong begin = min((ulong)id * level.tile_size, count);
        return plain_task(begin, min(count - begin, (ulong)level.tile_size));
    }
    const Task listed = LIST(Task, tables, level.tiles)[id];
    return id < LENGTHS(tables)->tiles[level.index] ? listed : plain_task(0, 0);
}

// Writes the tile's row of offsets, from the low halves of `starts`, and adds it to its chunk's.
INLINE void publish_runs(global uchar* tables, Level level, uint id, uint size, local const uint* starts,
                         local uint* unsettled) {
    const Partition partition = *PARTITION(tables, level, id);
    const uint fan = size > 0 ? partition.cut.fan : 0;
    const uint tile = get_group_id(0);
    global uint* sums = SUMS(tables, level, partition.cut.first_chunk + (tile - partition.first_tile) / CHUNK_TILES);
    global uchar* row = tables + level.offsets + (ulong)tile * STRIPE_BYTES;
#define START_OF(bucket) ((bucket) < fan ? LOW_HALF(starts[bucket]) : size)
    ROLLED for (uint bucket = ITEM_ID; bucket <= fan && size > 0; bucket += GROUP) {
        const uint start = START_OF(bucket);
        *LIST(ushort, row, column_at(level.rows * STRIPE_BYTES, bucket)) = (ushort)start;
        atomic_add(sums + bucket, start);
    }
    const bool may_settle = size > 0 && (partition.cut.step == 1 || partition.repeats);
    bool mixed = !may_settle;
    ROLLED for (uint bucket = ITEM_ID; bucket < fan && !mixed; bucket += GROUP) {
        Task bounds;
        bound_bucket(partition, SPLITTERS(tables, level, id), bucket, &bounds);
        mixed = !IS_SINGLE_VALUED(bounds) && START_OF(bucket + 1) > START_OF(bucket);
    }
    if (mixed && (may_settle || ITEM_ID == 0)) {
        atomic_or(unsettled, 1U);
    }
}

GROUP_KERNEL void carve(REGION_PARAMETER(tables), Level level, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(working),
                        ARRAYS_PARAMETER(scratch), uint wants_keys, ulong flip, global uint* tally) {
    local CarveSpace space;
    local Grouping* grouping = &space.shared.grouping;
    global uchar* tables = REGION(tables);
    const Task tile = find_tile(tables, level);
    uint size = (uint)tile.size;
    ON_GPU_RETURN_IF(size == 0)
    const Partition none = {0};
    const Partition partition = size > 0 ? *PARTITION(tables, level, tile.partition) : none;
    const Arrays in = ARRAYS(in);
    Arrays out = level.in_scratch || LENGTHS(tables)->sole ? ARRAYS(scratch) : ARRAYS(working);
    out.keys += tile.begin;
    out.values += VALUE_BITS ? tile.begin : 0;
    Key key[ITEMS] = {0};
    Value value[ITEMS] = {0};
#if GATHERS
    Sources sources = {0};
    find_sources(tables, in, tile, 0, size, &sources, &space.shared.gathering.map, space.shared.gathering.shifts);
    gather_entries(&sources, !IS_SINGLE_VALUED(tile), key, value);
    SYNC();
#else
    if (size > 0 && PROVEN_TRENDS(partition)) {
        const Arrays home = {wants_keys ? KEYS(working) : 0, ARRAYS(working).values};
        pass_through(level, partition, tile, in, home);
        ON_GPU_RETURN_IF(true)
        size = 0;
    }
    prefetch_bytes(in.keys + tile.begin, size * sizeof(KeyCell));
#endif
    const Digit digit = load_digit(partition, SPLITTERS(tables, level, tile.partition), space.splitter_tree);
#if !GATHERS
    load_keys(in.keys + tile.begin, size, key);
#endif
    clear_grouping(digit.fan, grouping);
    if (ITEM_ID == 0) {
        space.unsettled = 0;
    }
    SYNC();

    // A single-valued tile is one run as it is.
    const bool as_it_is = GATHERS && IS_SINGLE_VALUED(tile);
    if (as_it_is) {
        const uint first = FIRST_HELD(ITEMS);
        const uint held = count_held(first, LANES, size, ITEMS);
#if PAIRED
        FOR_HELD(i, held, ITEMS, store_record(out.keys + first + i * LANES, key[i], value[i]))
#elif VALUE_BITS
        FOR_HELD(i, held, ITEMS, (out.values + first)[i * LANES] = value[i])
#endif
        publish_runs(tables, level, tile.partition, size, STARTS(grouping), &space.unsettled);
        ON_GPU_RETURN_IF(true)
    }
#if ON_CPU
    // A group that could not return must not count while it still publishes.
    SYNC();
#endif
    size = as_it_is ? 0 : size;
    uint ticket[ITEMS];
    encode_keys(key, size, flip);
    find_buckets(digit, space.splitter_tree, key, ticket);
#if !GATHERS && !PAIRED
    prefetch_bytes(in.values + tile.begin, VALUE_BITS && in.values ? size * sizeof(Value) : 0);
#endif
    count_runs(key, ticket, size, digit.fan, grouping);
    publish_runs(tables, level, tile.partition, size, STARTS(grouping), &space.unsettled);
#if VALUE_BITS
    write_runs(key, value, ticket, in, tile.begin, size, out, flip, &space.unsettled, tally, grouping);
#else
    write_runs(key, ticket, size, out.keys, flip, &space.unsettled, grouping);
#endif
}
