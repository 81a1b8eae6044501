// The second kernel of a level: counts the keys of each bucket. The totals go to the partition's row of
// `cursors`. An ordered plan also keeps each chunk's counts, and those before each tile in its chunk.
#include "sorts/sample/Digit.h"
#include "sorts/sample/Trends.h"

// One work-group counts one chunk.
GROUP_KERNEL void count(REGION_PARAMETER(tables), Level level, ARRAYS_PARAMETER(in), ulong flip) {
    local uint counters[MAX_FAN];
    local Key splitter_tree[MAX_FAN];
    global uchar* tables = REGION(tables);
    const uint id = get_group_id(0);
    const Chunk chunk = find_chunk(tables, level, id);
    global Partition* partition = LIST(Partition, tables, level.partitions) + chunk.partition;
    const uint size = chunk.size == 0 || is_single_valued(partition) ? 0 : chunk.size;
    ON_GPU_RETURN_IF(size == 0)
    global const Stored* keys = in_keys + in_keys_at + chunk.begin + partition->gap;
    if (size > 0 && partition->cut.trends) {
        test_trends(partition, chunk, keys, flip);
    }
    const Digit digit = load_digit(tables, level, chunk.partition, size == 0, splitter_tree);
    FOR_MY_BUCKETS(j, bucket, digit.fan) {
        counters[bucket] = 0;
    }
    SYNC();

    ROLLED for (uint tile = 0; WHILE_BUSY(tile * TILE < size, tile == 0); ++tile) {
        Key key[ITEMS];
        const uint held = load_keys(keys + tile * TILE, size - tile * TILE, flip, key);
#if ORDERED
        SYNC();
        FOR_MY_BUCKETS(j, bucket, digit.fan) {
            ROW(ushort, tables, level, tile_rows, id * level.chunk_tiles + tile)[bucket] = (ushort)counters[bucket];
        }
        SYNC();
#endif
        uint bucket[ITEMS];
        find_buckets(digit, splitter_tree, key, bucket);
        FOR_HELD(i, held, ITEMS, atomic_inc(counters + bucket[i]))
    }
    SYNC();

    FOR_MY_BUCKETS(j, bucket, digit.fan) {
#if ORDERED
        ROW(Count, tables, level, chunk_rows, id)[bucket] = counters[bucket];
#endif
#if !WIDE
        if (counters[bucket] > 0 && (!ORDERED || level.scanners > 1)) {
            atomic_add(ROW(Count, tables, level, cursors, chunk.partition) + bucket, counters[bucket]);
        }
#endif
    }
}
