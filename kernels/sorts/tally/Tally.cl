// Sorts keys of 8 or 16 bits that have no values: counts each possible key, and writes that many of it.
//
// `tables` holds a count for each key, which starts at zero, and then where each key's run starts.
//
// Build options: COUNTERS (a power of two: how many fit in local memory).
#include "block/Runs.h"

#if KEY_BITS > 16 || VALUE_BITS || !IS_POWER_OF_TWO(COUNTERS)
#error "it takes keys of 8 or 16 bits alone, and COUNTERS must be a power of two"
#endif

#define POSSIBLE_KEYS (1U << KEY_BITS)

// Too many keys for the counters are cut into slices, and each group counts one slice. Few keys get several counters
// each, which keeps the lanes in different memory banks.
#define SLICES CEIL_DIV(POSSIBLE_KEYS, COUNTERS)
#define SLICE (POSSIBLE_KEYS / SLICES)
#define COPIES (COUNTERS / SLICE)

#define KEYS_A_WORD (32 / KEY_BITS)
#define KEYS_A_VECTOR (4 * KEYS_A_WORD)

// The keys before the first that starts a vector in memory.
INLINE uint unaligned_keys(global const Stored* keys, uint count) {
    return min((uint)(-(size_t)keys % sizeof(uint4) / sizeof(Stored)), count);
}

// The order of the counters does not matter yet, so they go by a key's own bits.
INLINE void count_key(uint bits, uint slice, local uint* counters) {
    const uint counter = bits % POSSIBLE_KEYS - slice * SLICE;
    if (SLICES == 1 || counter < SLICE) {
        atomic_inc(counters + counter * COPIES + ITEM_ID % COPIES);
    }
}

// A kernel, because after a fill Oclgrind keeps track of only the last pattern that was written.
GROUP_KERNEL void clear_tally(REGION_PARAMETER(tables)) {
    if (get_global_id(0) < POSSIBLE_KEYS) {
        ((global uint*)REGION(tables))[get_global_id(0)] = 0;
    }
}

GROUP_KERNEL void tally(REGION_PARAMETER(tables), KEYS_PARAMETER(in), uint count, ulong flip) {
    local uint counters[COUNTERS];
    global uint* tables = (global uint*)REGION(tables);
    for (uint i = ITEM_ID; i < COUNTERS; i += GROUP) {
        counters[i] = 0;
    }
    SYNC();
    const uint slice = get_group_id(0) % SLICES;
    const uint first = get_group_id(0) / SLICES * GROUP + ITEM_ID;
    const uint step = get_num_groups(0) / SLICES * GROUP;
    global const Stored* keys = in_keys + in_keys_at;
    const uint head = unaligned_keys(keys, count);
    const uint vectors = (count - head) / KEYS_A_VECTOR;
    ROLLED for (uint at = first; at < vectors; at += 4 * step) {
        const uint held = count_held(at, step, vectors, 4);
        uint4 vector[4];
        FOR_HELD(i, held, 4, vector[i] = ((global const uint4*)(keys + head))[at + i * step])
        FOR_HELD(
            i, held, 4, UNROLL for (uint shift = 0; shift < 32; shift += KEY_BITS) {
                count_key(vector[i].x >> shift, slice, counters);
                count_key(vector[i].y >> shift, slice, counters);
                count_key(vector[i].z >> shift, slice, counters);
                count_key(vector[i].w >> shift, slice, counters);
            })
    }
    for (uint i = first; i < count - vectors * KEYS_A_VECTOR; i += step) {
        count_key(keys[i < head ? i : i + vectors * KEYS_A_VECTOR], slice, counters);
    }
    SYNC();
    for (uint key = ITEM_ID; key < SLICE; key += GROUP) {
        uint total = 0;
        for (uint copy = 0; copy < COPIES; ++copy) {
            total += counters[key * COPIES + (key + copy) % COPIES];
        }
        if (total > 0) {
            atomic_add(tables + encode((Stored)(slice * SLICE + key), flip), total);
        }
    }
}

// One work-item takes one key. Each group adds up the counts before its own, which is quicker than another launch.
GROUP_KERNEL void start_runs(REGION_PARAMETER(tables)) {
    local uint spare[SPARE_WORDS];
    local uint before;
    global uint* tables = (global uint*)REGION(tables);
    const uint first = get_group_id(0) * GROUP;
    uint sum = 0;
    _Pragma("unroll 8") for (uint i = ITEM_ID; i < first / 4; i += GROUP) {
        const uint4 counts = ((global const uint4*)tables)[i];
        sum += counts.x + counts.y + counts.z + counts.w;
    }
    sum += group_scan(sum, spare);
    if (ITEM_ID == GROUP - 1) {
        before = sum;
    }
    SYNC();
    const uint key = first + ITEM_ID;
    const uint start = group_scan(key < POSSIBLE_KEYS ? tables[key] : 0, spare);
    if (key < POSSIBLE_KEYS) {
        tables[POSSIBLE_KEYS + key] = before + start;
    }
}

// Each wave writes `rows` neighbouring rows of vectors.
GROUP_KERNEL void write_runs(REGION_PARAMETER(tables), KEYS_PARAMETER(out), uint count, ulong flip, uint rows) {
    global const uint* tables = (global const uint*)REGION(tables);
    global const uint* starts = tables + POSSIBLE_KEYS;
    global Stored* keys = out_keys + out_keys_at;
    const uint head = unaligned_keys(keys, count);
    const uint vectors = (count - head) / KEYS_A_VECTOR;
    const uint first = get_group_id(0) * GROUP * rows + FIRST_HELD(rows);
    RunCursor cursor = {0, 0};
    ROLLED for (uint at = first; at < min(first + rows * LANES, vectors); at += LANES) {
        const uint position = head + at * KEYS_A_VECTOR;
        cursor = seek_run(cursor, starts, POSSIBLE_KEYS, position);
        if (cursor.end - position >= KEYS_A_VECTOR) {
            ((global uint4*)(keys + head))[at] = decode(cursor.run, flip) * (UINT_MAX / (POSSIBLE_KEYS - 1));
            continue;
        }
        ROLLED for (uint i = position; i < position + KEYS_A_VECTOR; ++i) {
            cursor = seek_run(cursor, starts, POSSIBLE_KEYS, i);
            keys[i] = decode(cursor.run, flip);
        }
    }
    for (uint i = ITEM_ID; get_group_id(0) == 0 && i < count - vectors * KEYS_A_VECTOR; i += GROUP) {
        const uint position = i < head ? i : i + vectors * KEYS_A_VECTOR;
        const RunCursor start = {0, 0};
        keys[position] = decode(seek_run(start, starts, POSSIBLE_KEYS, position).run, flip);
    }
}
