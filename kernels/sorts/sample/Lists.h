// The device-side lists through which the sample sort's kernels pass work on, so that the host never waits.
// All lie in one region of scratch, `tables`.
#include "block/Group.h"
#include "core/Bounds.h"
#include "core/LinearDigit.h"
#include "core/Sampling.h"
#include "sorts/sample/Records.h"

#define LIST(Type, tables, offset) ((global Type*)((tables) + (offset)))
#define LENGTHS(tables) LIST(Lengths, tables, 0)
#define PARTITION(tables, level, id) (LIST(Partition, tables, (level).partitions) + (id))
#define SPLITTERS(tables, level, id) (LIST(Key, tables, (level).splitters) + (ulong)(id) * (level).max_fan)
#define SUMS(tables, level, chunk) (LIST(uint, tables, (level).sums) + (ulong)(chunk) * ((level).max_fan + 1))

// The bytes of a tile's row in one stripe, and where its offset for a bucket is after the start of its row.
#define STRIPE_BYTES (STRIPE_COLUMNS * (uint)sizeof(ushort))
INLINE ulong column_at(uint stride, uint bucket) {
    return (ulong)(bucket / STRIPE_COLUMNS) * stride + bucket % STRIPE_COLUMNS * (uint)sizeof(ushort);
}

// Where a bucket's run starts and ends in the tile of this row; or nowhere, unless it `exists`.
INLINE uint2 ends_of_run(global const uchar* tables, Runs runs, uint row, uint bucket, bool exists) {
    global const uchar* offsets = tables + runs.offsets + (ulong)row * STRIPE_BYTES;
    return (uint2)(exists ? (uint)*LIST(const ushort, offsets, column_at(runs.stride, bucket)) : 0,
                   exists ? (uint)*LIST(const ushort, offsets, column_at(runs.stride, bucket + 1)) : 0);
}

INLINE void clear_lengths(global uchar* tables) {
    for (uint i = 0; i < sizeof(Lengths) / sizeof(uint); ++i) {
        LIST(uint, tables, 0)[i] = 0;
    }
}

// Any keys that lie side by side.
INLINE Task plain_task(ulong begin, ulong size) {
    const Task task = {begin, size, 0, KEY_MAX, {0}, 0, 0, (uint)size, 0};
    return task;
}

// Sets all but the cut.
INLINE void list_partition(global Partition* partition, Task whole, uint first_tile) {
    partition->whole = whole;
    partition->first_tile = first_tile;
    partition->broken = partition->repeats = 0;
}

#define IS_SINGLE_VALUED(task) ((task).least == (task).most)

// The trends that hold for all of a partition's keys.
#define PROVEN_TRENDS(partition) ((partition).cut.trends & ~(partition).broken)

// A division that rounds up, and takes 64 bits only where counts do.
INLINE uint parts_of(ulong size, uint each) {
    return size > 0 ? (uint)((Count)(size - 1) / each) + 1 : 0;
}

INLINE LinearDigit line_of(Cut cut) {
    const LinearDigit line = {(Key)cut.low, (Key)cut.range, cut.shift, cut.scale};
    return line;
}

// Whether long keys are searched for by their word_on_line(), which is quicker.
INLINE bool goes_by_words(Partition partition) {
    return CODE_BITS == 64 && !partition.repeats;
}

// Sets the bounds on a bucket's keys, as far as the digit shows them. The end buckets take all that lies beyond.
INLINE void bound_bucket(Partition partition, global const Key* splitters, uint bucket, Task* task) {
    const bool first = bucket == 0;
    const bool last = bucket + 1 == partition.cut.fan;
    task->least = partition.whole.least;
    task->most = partition.whole.most;
    if (partition.cut.depth > 0 && !goes_by_words(partition)) {
        task->least = first ? task->least : splitters[bucket];
        task->most = last ? task->most : splitters[bucket + 1] - 1;
    } else if (partition.cut.step > 0) {
        task->least = first ? task->least : partition.cut.low + bucket * partition.cut.step;
        task->most = last ? task->most : partition.cut.low + (bucket + 1) * partition.cut.step - 1;
    }
}

INLINE uint size_of_piece(Task task, uint piece) {
    return (uint)min((Count)task.size - min((Count)piece * task.full, (Count)task.size), (Count)task.full);
}

// The most keys in a piece of a bucket that overflows a tile of this size. The rest of the tile is for Overflow.h.
#define OVERFLOW_PIECE(tile) ((tile) / 16 * (WIDE ? 5 : 8))

// A single-valued bucket of up to so many keys does not get a work-group to itself.
#define SMALL_BUCKET(tile) ((tile) / 3)
