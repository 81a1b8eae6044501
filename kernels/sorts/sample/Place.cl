// The third kernel of a level: turns the counts into positions, and lists the buckets as work for what follows.
// Afterwards a partition's row of `cursors` holds where each of its buckets starts, relative to the partition.
#include "sorts/sample/Digit.h"

#if FINISH_TILE < 1
#error "FINISH_TILE must be set"
#endif

#if ORDERED
// The chunks whose counts a work-item holds at once.
#define TERMS 16

// Replaces each chunk's count of a bucket by the sum over the chunks before it. The group takes `columns` buckets from
// the `first` on, and shares out their chunks.
INLINE void scan_columns(global uchar* tables, Level level, uint id, uint fan, uint first, uint columns,
                         local Count* sums) {
    global const Partition* partition = LIST(Partition, tables, level.partitions) + id;
    const uint chunks = fan > 0 ? partition->cut.chunks : 0;
    const uint bucket = first + ITEM_ID % columns;
    const uint share = ITEM_ID / columns;
    const uint shares = clamp(chunks, 1U, GROUP / columns);
    const uint each = clamp(CEIL_DIV(chunks, shares), 1U, (uint)TERMS);
    Count total = 0;
    ROLLED for (uint done = 0; WHILE_BUSY(done < chunks, done == 0); done += shares * each) {
        const uint held = bucket < fan && share < shares ? count_held(done + share * each, 1, chunks, each) : 0;
        global Count* column =
            ROW(Count, tables, level, chunk_rows, partition->cut.first_chunk + done + share * each) + bucket;
        Count term[TERMS];
        Count sum = 0;
        FOR_HELD(i, held, TERMS, term[i] = column[i * level.max_fan])
        FOR_HELD(i, held, TERMS, sum += term[i])
        sums[ITEM_ID] = sum;
        SYNC();
        sum = total;
        _Pragma("unroll 8") for (uint other = 0; other < shares; ++other) {
            const Count theirs = sums[other * columns + ITEM_ID % columns];
            sum += other < share ? theirs : 0;
            total += theirs;
        }
        FOR_HELD(i, held, TERMS, column[i * level.max_fan] = sum; sum += term[i])
        SYNC();
    }
    if (level.scanners == 1 && share == 0 && bucket < fan) {
        ROW(Count, tables, level, cursors, id)[bucket] = total;
    }
}

// Does this group's `part` of a partition's buckets. A group that does them all leaves their totals in `cursors`.
INLINE void scan_chunks(global uchar* tables, Level level, uint id, uint fan, uint part, local Count* sums) {
    const uint each = max(CEIL_DIV(CEIL_DIV(fan, level.scanners), 8) * 8, 8U);
    const uint columns = min(each, (uint)GROUP);
    const uint end = min((part + 1) * each, fan);
    ROLLED for (uint first = part * each; WHILE_BUSY(first < end, first == part * each); first += columns) {
        scan_columns(tables, level, id, end, first, columns, sums);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}
#endif

// The entries that a bucket adds to the next list. A single-valued one that the split writes to the caller's arrays is
// finished, and adds none.
INLINE uint entries_for(Level level, Task bucket, bool lands_home) {
    if (bucket.size == 0 || (bucket.least == bucket.most && lands_home)) {
        return 0;
    }
    return level.last ? (uint)CEIL_DIV(bucket.size, FINISH_TILE) : 1;
}

INLINE void list_bucket(global uchar* tables, Level level, uint at, Task task, uint gap) {
    if (!level.last) {
        list_partition(LIST(Partition, tables, level.next_partitions) + at, task, gap);
        return;
    }
    const bool merges = task.pieces > 1 && task.least != task.most;
    const uint merge_at = merges ? atomic_add(&LENGTHS(tables)->merges, task.pieces) : 0;
    for (task.piece = 0; task.piece < task.pieces; ++task.piece) {
        LIST(Task, tables, level.tasks)[at + task.piece] = task;
        if (merges) {
            LIST(uint, tables, level.merges)[merge_at + task.piece] = at + task.piece;
        }
    }
}

// Where the survey started a bucket, or 0 in a level that counts.
INLINE uint surveyed_start(global uchar* tables, Level level, uint bucket) {
    return level.ends && bucket > 0 ? LIST(uint, tables, level.ends)[bucket - 1] : 0;
}

typedef struct {
    uint spare[SPARE_WORDS] __attribute__((aligned(8)));
    uint list_start;
    uint unsettled;
} PlaceSpace;

// Turns the totals of a partition's first `fan` buckets into positions, and lists the buckets.
INLINE void list_buckets(global uchar* tables, Level level, uint id, uint fan, local PlaceSpace* space) {
    global Partition* partition = LIST(Partition, tables, level.partitions) + id;
    global Count* cursors = ROW(Count, tables, level, cursors, id);
    Task task[BUCKETS_EACH];
    Count keys = 0;
    bool unsettled = false;
    FOR_MY_BUCKETS(j, bucket, fan) {
        task[j].size = cursors[bucket] - surveyed_start(tables, level, bucket);
        bound_bucket(tables, level, id, bucket, task + j);
        keys += task[j].size;
        unsettled |= task[j].size > 0 && task[j].least != task[j].most;
    }
    if (ITEM_ID == 0) {
        space->unsettled = 0;
    }
    Count start = group_scan(keys, space->spare);
    if (unsettled) {
        atomic_or(&space->unsettled, 1U);
    }
    SYNC();
    const bool settled = space->unsettled == 0;
    uint entries = 0;
    FOR_MY_BUCKETS(j, bucket, fan) {
        task[j].pieces = entries_for(level, task[j],
                                     WRITES_HOME(level) || (settled && (level.indices || level.direct || !VALUE_BITS)));
        entries += task[j].pieces;
    }
    uint at = (uint)group_scan(entries, space->spare);
    if (ITEM_ID == GROUP - 1 && fan > 0) {
        space->list_start = atomic_add(
            level.last ? &LENGTHS(tables)->tasks : LENGTHS(tables)->partitions + level.index + 1, at + entries);
        partition->cut.settled = settled;
    }
    SYNC();
    FOR_MY_BUCKETS(j, bucket, fan) {
        cursors[bucket] = start;
        task[j].begin = partition->begin + start;
        if (task[j].pieces > 0) {
            const bool has_gaps = level.ends && !partition->cut.overflowed;
            list_bucket(tables, level, space->list_start + at, task[j],
                        has_gaps ? surveyed_start(tables, level, bucket) - start : 0);
        }
        start += task[j].size;
        at += task[j].pieces;
    }
}

// One work-group takes one partition. Where several scan its counts, one more lists its buckets.
GROUP_KERNEL void place(REGION_PARAMETER(tables), Level level) {
    local PlaceSpace space;
    global uchar* tables = REGION(tables);
    level.last |= level.sole_limit > 0 && LENGTHS(tables)->sole;
    const uint groups_each = level.scanners > 1 ? level.scanners + 1 : 1;
    const uint id = get_group_id(0) / groups_each;
    const uint part = get_group_id(0) % groups_each;
    global const Partition* partition = LIST(Partition, tables, level.partitions) + id;
    const uint fan =
        id >= LENGTHS(tables)->partitions[level.index] || proven_trends(partition) ? 0 : partition->cut.fan;
    ON_GPU_RETURN_IF(fan == 0)
#if ORDERED
    scan_chunks(tables, level, id, fan, part, (local Count*)space.spare);
#endif
    const bool lists = part == groups_each - 1;
    ON_GPU_RETURN_IF(!lists)
    list_buckets(tables, level, id, lists ? fan : 0, &space);
}
