// A first level that does not count, which saves one read of every key. It is for keys alone.
//
// The scratch copy is a few percent larger than the input. `survey` shares that room among the buckets
// by a large sample, and the split fills each bucket from its start, which leaves a gap after it. The
// split's cursors then are the exact counts. If a bucket outgrew its share, the input is still whole, and
// `resplit` splits it again by those counts. If the counts tell every key, it writes the result instead.
#include "sorts/sample/SplitKeys.h"
#include "sorts/sample/Trends.h"

// Reads a tile's worth of keys, in rows from random places. There are at least LANES keys.
INLINE void load_sample(global const Stored* keys, ulong count, uint seed, Key flip, Key* key) {
    const ulong step = ULONG_MAX / (get_num_groups(0) * (WAVES * ITEMS));
    const uint first = (get_group_id(0) * WAVES + WAVE) * ITEMS;
    FOR_HELD(i, ITEMS, ITEMS,
             key[i] = encode(keys[sample_position(first + i, step, count - LANES + 1, seed) + LANE], flip))
}

// Each work-group divides `portion` of the scratch copy among the buckets: `even` of it equally, and the rest in
// proportion to its own sample. Summed over the groups, that gives where each bucket starts, in `cursors`, and ends, in
// `ends`.
GROUP_KERNEL void survey(REGION_PARAMETER(tables), Level level, ARRAYS_PARAMETER(in), ulong flip, uint seed,
                         ulong portion, ulong even) {
    local uint counters[MAX_FAN];
    local Key splitter_tree[MAX_FAN];
    local uint spare[SPARE_WORDS];
    global uchar* tables = REGION(tables);
    global Partition* partition = LIST(Partition, tables, level.partitions);
    global const Stored* keys = in_keys + in_keys_at;
    Key key[ITEMS];
    load_sample(keys, partition->size, seed, flip, key);
    const Digit digit = load_digit(tables, level, 0, false, splitter_tree);
    FOR_MY_BUCKETS(j, bucket, digit.fan) {
        counters[bucket] = 0;
    }
    SYNC();
    uint bucket[ITEMS];
    find_buckets(digit, splitter_tree, key, bucket);
    FOR_HELD(i, ITEMS, ITEMS, atomic_inc(counters + bucket[i]))
    SYNC();

    uint before = 0;
    FOR_MY_BUCKETS(j, bucket, digit.fan) {
        before += counters[bucket];
    }
    before = group_scan(before, spare);
#define SHARE_BEFORE(bucket) (uint)((portion - even) * before / TILE + even * (bucket) / digit.fan)
    FOR_MY_BUCKETS(j, bucket, digit.fan) {
        atomic_add(LIST(uint, tables, level.cursors) + bucket, SHARE_BEFORE(bucket));
        before += counters[bucket];
        atomic_add(LIST(uint, tables, level.ends) + bucket, SHARE_BEFORE(bucket + 1));
    }

    for (uint id = get_group_id(0); partition->cut.trends && id < LENGTHS(tables)->chunks[0]; id += get_num_groups(0)) {
        const Chunk chunk = LIST(Chunk, tables, level.chunks)[id];
        test_trends(partition, chunk, keys + chunk.begin, flip);
    }
}

// The work-groups take the tiles in turn.
GROUP_KERNEL void resplit(REGION_PARAMETER(tables), Level level, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(out),
                          KEYS_PARAMETER(home), ulong flip) {
    local SplitSpace space;
    global uchar* tables = REGION(tables);
    global const Partition* partition = LIST(Partition, tables, level.partitions);
    const uint count =
        partition->cut.overflowed && !partition->cut.settled && !proven_trends(partition) ? (uint)partition->size : 0;
    const uint first = get_group_id(0) * TILE;
    ROLLED for (uint begin = first; partition->cut.settled && begin < partition->size;
                begin += get_num_groups(0) * TILE) {
        write_settled(tables, level, 0, KEYS(home), begin, min((uint)partition->size - begin, (uint)TILE), flip);
    }
    level.ends = 0;
    ROLLED for (uint begin = first; WHILE_BUSY(begin < count, begin == first); begin += get_num_groups(0) * TILE) {
        const uint size = min(count - min(begin, count), (uint)TILE);
        split_tile(tables, level, 0, ARRAYS(in), size > 0 ? begin : 0, size, ARRAYS(out), flip, &space);
        SYNC();
    }
}
