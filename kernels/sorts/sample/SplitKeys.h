// Splits a tile of keys alone. They need no stability, so local atomics place them in the tile.
#include "block/Runs.h"
#include "sorts/sample/Digit.h"

#define MARK_WORDS CEIL_DIV(TILE, 32)

typedef struct {
    union {
        Key keys[TILE];
        uint spare[SPARE_WORDS];
    } shared;
    Key splitter_tree[MAX_FAN];
    Count shifts[MAX_FAN];  // for each run, from a position in the grouped tile to one in the partition
    // For each 32 positions: x is the run that holds the first, and y has a bit where another starts.
    uint2 marks[MARK_WORDS];
    uint counters[MAX_FAN];
    uint overflowed;
} SplitSpace;

INLINE void mark_run(uint run, uint start, uint size, local SplitSpace* space) {
    local uint* marks = (local uint*)space->marks;
    atomic_or(marks + start / 32 * 2 + 1, (1U << start % 32) & ~1U);
    ROLLED for (uint word = CEIL_DIV(start, 32); word * 32 < start + size; ++word) {
        marks[2 * word] = run;
    }
}

// The run that holds position i * GROUP + ITEM_ID. This is cheaper than finding a key's bucket again.
INLINE uint run_at(uint i, local const SplitSpace* space) {
    const uint position = i * GROUP + ITEM_ID;
    const uint2 mark = space->marks[LANES == 32 ? i * WAVES + WAVE : position / 32];
    return mark.x + popcount(mark.y << (31 - (LANES == 32 ? LANE : position % 32)));
}

// Turns the counters into positions in the grouped tile. Each bucket that has keys becomes a run.
INLINE void lay_out_runs(global uchar* tables, Level level, uint partition, uint fan, local SplitSpace* space) {
    Count target[BUCKETS_EACH];
    uint end[BUCKETS_EACH];
    uint keys_and_runs = 0;
    FOR_MY_BUCKETS(j, bucket, fan) {
        const uint size = space->counters[bucket];
        target[j] = claim_run(tables, level, partition, bucket, size);
        end[j] = !ORDERED && level.ends ? LIST(uint, tables, level.ends)[bucket] : UINT_MAX;
        keys_and_runs += size + (size > 0 ? JOIN_HALVES(1, 0) : 0);
    }
    keys_and_runs = (uint)group_scan(keys_and_runs, space->shared.spare);
    uint start = LOW_HALF(keys_and_runs);
    uint run = HIGH_HALF(keys_and_runs);
    FOR_MY_BUCKETS(j, bucket, fan) {
        const uint size = space->counters[bucket];
        space->counters[bucket] = start;
        if (size > 0) {
            mark_run(run, start, size, space);
            space->shifts[run++] = target[j] - start;
        }
        if (!ORDERED && target[j] + size > end[j]) {
            atomic_or(&space->overflowed, 1U);
            atomic_or(&LIST(Partition, tables, level.partitions)->cut.overflowed, 1U);
        }
        start += size;
    }
    SYNC();
}

INLINE void clear_space(global uchar* tables, Level level, uint partition, uint fan, local SplitSpace* space) {
    FOR_MY_BUCKETS(j, bucket, fan) {
        space->counters[bucket] = 0;
    }
    ROLLED for (uint word = ITEM_ID; word < MARK_WORDS; word += GROUP) {
        space->marks[word] = 0;
    }
    if (ITEM_ID == 0) {
        space->overflowed = level.ends && LIST(Partition, tables, level.partitions)->cut.step == 1;
    }
    SYNC();
}

// Counts the keys of each bucket, and packs the keys' buckets two to a word. Counting again in the scatter takes fewer
// registers than keeping each key's place, which leaves room for more groups.
INLINE void count_keys(Digit digit, const Key* key, uint held, uint* buckets, local SplitSpace* space) {
    uint bucket[ITEMS];
    find_buckets(digit, space->splitter_tree, key, bucket);
    FOR_HELD(i, held, ITEMS, atomic_inc(space->counters + bucket[i]))
    UNROLL for (uint i = 0; i < ITEMS; i += 2) {
        buckets[i / 2] = JOIN_HALVES(bucket[min(i + 1, ITEMS - 1U)], bucket[i]);
        KEEP_WORD(buckets[i / 2]);
    }
    SYNC();
}

INLINE void scatter_to_local(const Key* key, uint held, const uint* buckets, bool together, local SplitSpace* space) {
    FOR_HELD(i, held, ITEMS, const uint place = count_entry(space->counters, PACKED_AT(buckets, i), 1, together);
             space->shared.keys[place] = key[i])
}

INLINE void write_runs(global Stored* out, uint size, Key flip, local const SplitSpace* space) {
    KEEP_POINTER(out);
    const uint written = count_held(ITEM_ID, GROUP, size, ITEMS);
    FOR_HELD(i, written, ITEMS, const uint position = i * GROUP + ITEM_ID;
             out[space->shifts[run_at(i, space)] + position] = decode(space->shared.keys[position], flip))
}

// The tile is at `begin` in `in`, and `out` starts at the partition.
INLINE void split_tile(global uchar* tables, Level level, uint partition, Arrays in, ulong begin, uint size, Arrays out,
                       Key flip, local SplitSpace* space) {
    Key key[ITEMS];
    uint buckets[CEIL_DIV(ITEMS, 2)];
    const uint held = load_keys(in.keys + begin, size, flip, key);
    const Digit digit = load_digit(tables, level, partition, size == 0, space->splitter_tree);
    clear_space(tables, level, partition, digit.fan, space);
    count_keys(digit, key, held, buckets, space);
    lay_out_runs(tables, level, partition, digit.fan, space);
    ON_GPU_RETURN_IF(space->overflowed)
    if (wave_counts_together(held, ITEMS, size, PACKED_AT(buckets, 0))) {
        scatter_to_local(key, ITEMS, buckets, true, space);
    } else {
        scatter_to_local(key, held, buckets, false, space);
    }
    SYNC();
    write_runs(out.keys, space->overflowed ? 0 : size, flip, space);
}

// Writes a tile of a settled partition, from its counts. The tile is at `begin` in the caller's keys.
INLINE void write_settled(global uchar* tables, Level level, uint id, global Stored* home, ulong begin, uint size,
                          Key flip) {
    global const Partition* partition = LIST(Partition, tables, level.partitions) + id;
    RunCursor cursor = {0, 0};
    Task bucket = {0};
    ROLLED for (uint at = FIRST_HELD(ITEMS); at < min((WAVE + 1) * LANES * ITEMS, size); at += LANES) {
        const Count position = (Count)(begin - partition->begin) + at;
        if (position >= cursor.end) {
            cursor = seek_run(cursor, ROW(Count, tables, level, cursors, id), partition->cut.fan, position);
            bound_bucket(tables, level, id, cursor.run, &bucket);
        }
        home[begin + at] = decode((Key)bucket.least, flip);
    }
}
