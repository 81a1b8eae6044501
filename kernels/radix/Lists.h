// The device-side lists through which the radix kernels pass work on, so that the host never waits.
// All lie in one scratch buffer, `tables`. src/library/ops/radix/plan.hpp sizes them and mirrors Level.
//
// A partition is a range of keys that one level cuts into `fan` buckets; each bucket is a partition of
// the next level. A chunk is a few tiles of a partition. A task is a piece of a last-level bucket. A range
// whose bounds allow one key alone is single-valued: it needs no sorting, and its keys are never read.
#include "block/Group.h"
#include "core/LinearDigit.h"
#include "core/Sampling.h"

// One level's settings, and where its lists start in `tables`, in bytes.
typedef struct {
    ulong partitions, next_partitions, chunks, splitters, cursors, chunk_rows, tile_rows, tasks, merges;
    ulong ends;                  // 0, unless a survey stands in for the count: see Survey.cl
    ulong line_goal, tree_goal;  // the bucket size to aim for with each kind of digit
    ulong line_limit;            // an uneven line serves if no bucket is expected to be larger
    uint index, last, max_fan, chunk_tiles;
    uint step_fan;  // the most buckets that a step line may have, however small the partition
    uint next_fan;  // the same for the next level, if this one may cut for its sake; or else 1
    uint indices;   // the level reads no values: each is its position
    uint scanners;  // the work-groups that scan one partition's counts
} Level;

// The lengths of the lists, at the start of `tables`.
#define MAX_LEVELS 30
typedef struct {
    uint tasks, merges;
    uint partitions[MAX_LEVELS + 1], chunks[MAX_LEVELS + 1];
} Lengths;

// How a level cuts a partition, and what it learns on the way.
typedef struct {
    ulong low, range;  // with shift and scale, the LinearDigit that gives the digit
    uint shift, scale;
    uint step;      // if not 0, the line is a step line, with this many values in a bucket
    uint depth;     // if not 0, the digit comes from a tree of splitters this deep instead
    uint by_words;  // the splitters differ in word_on_line(), so a search may compare those words
    uint fan;
    uint first_chunk, chunks;
    uint trends;      // RISING and FALLING, as far as the sample shows
    uint broken;      // the trends that counting disproved
    uint overflowed;  // a bucket outgrew the room that the survey gave it
    uint settled;     // every key falls in a single-valued bucket
} Cut;

typedef struct {
    ulong begin, size;
    ulong least, most;  // bounds on its keys
    ulong gap;          // how far after `begin` a surveyed level left the keys
    Cut cut;
} Partition;

typedef struct {
    ulong begin;
    uint size, partition;
} Chunk;

// Piece `piece` of a bucket that is cut into `pieces` nearly equal ones.
typedef struct {
    ulong begin, size;
    ulong least, most;  // bounds on its keys
    uint piece, pieces;
} Task;

#define LIST(Type, tables, offset) ((global Type*)((tables) + (offset)))
#define LENGTHS(tables) LIST(Lengths, tables, 0)

// A row of one of the level's tables that have a column for each bucket.
#define ROW(Type, tables, level, table, row) (LIST(Type, tables, (level).table) + (ulong)(row) * (level).max_fan)

// A level reads the caller's arrays or the scratch copy, by turns.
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
