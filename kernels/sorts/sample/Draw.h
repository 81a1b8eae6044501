// Draws a partition's sample. A whole input gets a launch for that, and more samples than one work-group can hold.
#include "sorts/sample/Splitters.h"

// Each TILE of the samples is spread over all the keys, and a work-item of `sample` finds neighbours in a column of it.
// This also starts the lists.
GROUP_KERNEL void draw(REGION_PARAMETER(tables), Level level, KEYS_PARAMETER(in), BOUNDS_PARAMETER, ulong flip,
                       uint seed) {
    global uchar* tables = REGION(tables);
    const ulong count = BOUNDS.count;
    const uint row = get_group_id(0);
    // Of keys that are nearly in order, one work-item would otherwise find all of a group's share.
    const uint column = (ITEM_ID + (row < RUN ? 0 : 37 * row)) % GROUP;
    const ulong position = sample_position(column * RUN + row % RUN, ULONG_MAX / TILE, count, seed + row / RUN * TILE);
    LIST(Key, tables, level.samples)[get_global_id(0)] = count > 0 ? encode(KEY_IN(KEYS(in)[position]), flip) : 0;
    if (get_global_id(0) == 0) {
        clear_lengths(tables);
        LENGTHS(tables)->partitions[0] = 1;
        list_partition(PARTITION(tables, level, 0), plain_task(0, count), 0);
    }
}

// Samples come in fours of neighbours, which cost one access to memory.
#define FOURS (TILE / 4)

typedef struct {
    Count positions[FOURS + 1];  // among the partition's entries, rising to one beyond them all
    Count sources[FOURS];        // where each of those lies
    uchar more[FOURS];           // how many entries follow it there, up to three
    Count spare[SCAN_TERMS];
} DrawSpace;

// A work-item reads the offsets of so many runs at once.
#define RUNS_AT_ONCE 8

// Runs the statements for every GROUP-th run of a bucket, with its `start` after the base and its `size`.
#define FOR_MY_RUNS(tables, runs, start, size, statements)                                                          \
    ROLLED for (uint first = ITEM_ID; first < (runs).rows; first += RUNS_AT_ONCE * GROUP) {                         \
        uint2 ends[RUNS_AT_ONCE];                                                                                   \
        UNROLL for (uint i = 0; i < RUNS_AT_ONCE; ++i) {                                                            \
            ends[i] = ends_of_run(tables, runs, first + i * GROUP, (runs).bucket, first + i * GROUP < (runs).rows); \
        }                                                                                                           \
        UNROLL for (uint i = 0; i < RUNS_AT_ONCE; ++i) {                                                            \
            const Count start = (Count)(first + i * GROUP) * (runs).tile_size + ends[i].x;                          \
            const uint size = ends[i].y - ends[i].x;                                                                \
            statements;                                                                                             \
        }                                                                                                           \
    }

// Finds the sources of a bucket's samples. Any order of its entries will do for that, so each work-item's runs count as
// neighbours, and one prefix sum serves for all.
INLINE void find_samples(global const uchar* tables, Task whole, uint fours, local DrawSpace* space) {
    Count sum = 0;
    FOR_MY_RUNS(tables, whole.runs, start, size, sum += size)
    Count passed = group_scan(sum, (local uint*)space->spare);
    // Each position lies in a stratum of its own.
    uint four = max((uint)((float)passed / whole.size * fours), 1U) - 1;
    ROLLED while (space->positions[four] < passed) {
        ++four;
    }
    Count position = space->positions[four];
    FOR_MY_RUNS(
        tables, whole.runs, start, size, ROLLED for (; position - passed < size; position = space->positions[++four]) {
            space->sources[four] = start + (position - passed);
            space->more[four] = (uchar)min(size - 1 - (uint)(position - passed), 3U);
        } passed += size)
    SYNC();
}

// Gives each work-item `held` samples, a multiple of four.
INLINE void take_sample(global uchar* tables, Level level, Task whole, uint held, global const KeyCell* keys, uint seed,
                        Key flip, Key* key, local DrawSpace* space) {
    if (level.draws > 0) {
        FOR_HELD(i, held, RUN, key[i] = LIST(Key, tables, level.samples)[i * GROUP + ITEM_ID])
        held = 0;
    }
    ON_GPU_RETURN_IF(held == 0)
    const uint fours = held / 4 * GROUP;
    const ulong step = ULONG_MAX / max(fours, 1U);
    ROLLED for (uint four = ITEM_ID; four <= fours; four += GROUP) {
        const Count position = (Count)(four < fours ? sample_position(four, step, whole.size, seed) : whole.size);
        space->positions[four] = position;
        if (four < fours) {
            space->sources[four] = position;
            space->more[four] = (uchar)min(whole.size - 1 - position, 3UL);
        }
    }
    whole.runs.rows = held > 0 ? whole.runs.rows : 0;
    find_samples(tables, whole, fours, space);
    keys += whole.runs.rows > 0 ? whole.runs.base : whole.begin;
    // Four neighbouring work-items read each four.
    FOR_HELD(i, held, RUN, const uint sample = i * GROUP + ITEM_ID;
             key[i] = KEY_IN(keys[space->sources[sample / 4] + min(sample % 4, (uint)space->more[sample / 4])]))
    SYNC();
    FOR_HELD(i, held, RUN, key[i] = encode((Stored)key[i], flip))
}
