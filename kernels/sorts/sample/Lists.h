// The device-side lists through which the sample sort's kernels pass work on, so that the host never waits.
// All lie in one region of scratch, `tables`.
#include "block/Group.h"
#include "core/Bounds.h"
#include "core/LinearDigit.h"
#include "core/Sampling.h"
#include "sorts/sample/Records.h"

#define LIST(Type, tables, offset) ((global Type*)((tables) + (offset)))
#define LENGTHS(tables) LIST(Lengths, tables, 0)

// A row of one of the level's tables that have a column for each bucket.
#define ROW(Type, tables, level, table, row) (LIST(Type, tables, (level).table) + (ulong)(row) * (level).max_fan)

// `home` is where the result goes. Levels write to the scratch copy and to home by turns.
#define WRITES_HOME(level) ((level).index % 2 == 1)

INLINE void clear_lengths(global uchar* tables) {
    for (uint i = 0; i < sizeof(Lengths) / sizeof(uint); ++i) {
        LIST(uint, tables, 0)[i] = 0;
    }
}

// Sets what the sample kernel reads of a partition.
INLINE void list_partition(global Partition* partition, Task range, uint gap) {
    partition->begin = range.begin;
    partition->size = range.size;
    partition->least = range.least;
    partition->most = range.most;
    partition->gap = gap;
}

INLINE bool is_single_valued(global const Partition* partition) {
    return partition->least == partition->most;
}

INLINE uint proven_trends(global const Partition* partition) {
    return partition->cut.trends & ~partition->cut.broken;
}

INLINE LinearDigit line_of(global const Partition* partition) {
    const LinearDigit line = {(Key)partition->cut.low, (Key)partition->cut.range, partition->cut.shift,
                              partition->cut.scale};
    return line;
}

// Sets the bounds on a bucket's keys, as far as the digit shows them. The end buckets take all that lies beyond.
INLINE void bound_bucket(global uchar* tables, Level level, uint id, uint bucket, Task* task) {
    global const Partition* partition = LIST(Partition, tables, level.partitions) + id;
    global const Key* splitters = ROW(Key, tables, level, splitters, id);
    const bool first = bucket == 0;
    const bool last = bucket + 1 == partition->cut.fan;
    task->least = partition->least;
    task->most = partition->most;
    if (partition->cut.depth > 0) {
        task->least = first ? task->least : splitters[bucket];
        task->most = last ? task->most : splitters[bucket + 1] - 1;
    } else if (partition->cut.step > 0) {
        task->least = first ? task->least : partition->cut.low + bucket * partition->cut.step;
        task->most = last ? task->most : partition->cut.low + (bucket + 1) * partition->cut.step - 1;
    }
}

// Every piece but the last has this many keys.
INLINE uint piece_size(Task task) {
    return task.pieces == 1 ? (uint)task.size : (uint)CEIL_DIV(task.size, task.pieces);
}

INLINE uint size_of_piece(Task task, uint full, uint piece) {
    return (uint)min(task.size - (ulong)piece * full, (ulong)full);
}

// A small input has no lists: `tables` is null, and its pieces are those of `whole`.
INLINE Task find_task(global uchar* tables, ulong list, Task whole, uint index) {
    whole.piece = index;
    return tables ? LIST(Task, tables, list)[index] : whole;
}
