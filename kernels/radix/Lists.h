// The device-side lists through which the radix kernels pass work on, so that the host never waits.
// All lie in one scratch buffer, `tables`. src/library/ops/radix/plan.hpp sizes them and mirrors Level.
//
// A segment is a range of keys that one level cuts into `fan` buckets; each bucket is a segment of
// the next level. A chunk is a few tiles of a segment. A task is a piece of a last-level bucket. A range
// whose bounds allow one key alone is pinned: it needs no sorting, and its keys are never read.
#include "block/Group.h"
#include "core/LinearDigit.h"
#include "core/Sampling.h"

// One level's settings, and where its lists start in `tables`, in bytes.
typedef struct {
    ulong segments, next_segments, chunks, splitters, cursors, chunk_rows, tile_rows, tasks, merges;
    ulong ends;                  // 0, unless a survey stands in for the count: see Survey.cl
    ulong line_goal, tree_goal;  // the bucket size to aim for with each kind of digit
    ulong line_limit;            // an uneven line serves if no bucket is expected to be larger
    uint index, last, max_fan, chunk_tiles;
    uint step_fan;  // the most buckets that a step line may have, however small the segment
    uint next_fan;  // the same for the next level, if this one may cut for its sake; or else 1
    uint indices;   // the level reads no values: each is its position
    uint stackers;  // the work-groups that stack one segment's counts
} Level;

// The lengths of the lists, at the start of `tables`.
#define MAX_LEVELS 30
typedef struct {
    uint tasks, merges;
    uint segments[MAX_LEVELS + 1], chunks[MAX_LEVELS + 1];
} Lengths;

// How a level cuts a segment, and what it learns on the way.
typedef struct {
    ulong low, range;  // with shift and scale, the Line that gives the digit
    uint shift, scale;
    uint step;      // if not 0, the line is a step line, with this many values in a bucket
    uint depth;     // if not 0, the digit comes from a tree of splitters this deep instead
    uint by_words;  // the splitters differ in word_on_line(), so a search may compare those words
    uint fan;
    uint first_chunk, chunks;
    uint trends;      // RISING and FALLING, as far as the sample shows
    uint broken;      // the trends that counting disproved
    uint overflowed;  // a bucket outgrew the room that the survey gave it
    uint settled;     // every key falls in a pinned bucket
} Cut;

typedef struct {
    ulong begin, size;
    ulong least, most;  // bounds on its keys
    ulong gap;          // how far after `begin` a surveyed level left the keys
    Cut cut;
} Segment;

typedef struct {
    ulong begin;
    uint size, segment;
} Chunk;

// Piece `piece` of a bucket that is cut into `pieces` nearly equal ones.
typedef struct {
    ulong begin, size;
    ulong least, most;  // bounds on its keys
    uint piece, pieces;
} Task;

#define LIST(Type, offset) ((global Type*)(tables + (offset)))
#define LENGTHS LIST(Lengths, 0)

// A segment's row in a table with one column a bucket.
#define ROW(Type, offset, row) (LIST(Type, offset) + (ulong)(row)*level.max_fan)

// A level reads the caller's arrays or the scratch copy, by turns.
#define WRITES_HOME(level) ((level).index % 2 == 1)

INLINE void clear_lengths(global uchar* tables) {
    for (uint i = 0; i < sizeof(Lengths) / sizeof(uint); ++i) {
        LIST(uint, 0)[i] = 0;
    }
}

// Sets what the sample kernel reads of a segment.
INLINE void list_segment(global Segment* segment, Task range, uint gap) {
    segment->begin = range.begin;
    segment->size = range.size;
    segment->least = range.least;
    segment->most = range.most;
    segment->gap = gap;
}

INLINE bool is_pinned(global const Segment* segment) {
    return segment->least == segment->most;
}

INLINE uint proven_trends(global const Segment* segment) {
    return segment->cut.trends & ~segment->cut.broken;
}

INLINE Line line_of(global const Segment* segment) {
    const Line line = {(Key)segment->cut.low, (Key)segment->cut.range, segment->cut.shift, segment->cut.scale};
    return line;
}

// Sets the bounds on a bucket's keys, as far as the digit shows them. The end buckets take all that lies beyond.
INLINE void bound_bucket(global uchar* tables, Level level, uint id, uint bucket, Task* task) {
    global const Segment* segment = LIST(Segment, level.segments) + id;
    global const Key* splitters = ROW(Key, level.splitters, id);
    const bool first = bucket == 0;
    const bool last = bucket + 1 == segment->cut.fan;
    task->least = segment->least;
    task->most = segment->most;
    if (segment->cut.depth > 0) {
        task->least = first ? task->least : splitters[bucket];
        task->most = last ? task->most : splitters[bucket + 1] - 1;
    } else if (segment->cut.step > 0) {
        task->least = first ? task->least : segment->cut.low + bucket * segment->cut.step;
        task->most = last ? task->most : segment->cut.low + (bucket + 1) * segment->cut.step - 1;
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
    return tables ? LIST(Task, list)[index] : whole;
}
