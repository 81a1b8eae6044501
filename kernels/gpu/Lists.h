// The device-side lists through which the radix kernels pass work on, so that the host never waits.
// All lie in one scratch buffer, `tables`. src/plan/radix_plan.hpp sizes them and mirrors Level.
//
// A segment is a range of keys that one level cuts into `fan` buckets; each bucket is a segment of
// the next level. A chunk is a few tiles of a segment. A task is a piece of a last-level bucket.
#include "common/Line.h"
#include "common/Sampling.h"
#include "gpu/Group.h"

// One level's settings, and where its lists start in `tables`, in bytes.
typedef struct {
    ulong segments, next_segments, chunks, splitters, cursors, chunk_rows, tile_rows, tasks, merges;
    ulong ends;                  // 0, unless a survey stands in for the count: see Survey.cl
    ulong line_goal, tree_goal;  // the bucket size to aim for with each kind of digit
    uint index, last, max_fan, chunk_tiles;
} Level;

// The lengths of the lists, at the start of `tables`.
#define MAX_LEVELS 30
typedef struct {
    uint tasks, merges;
    uint segments[MAX_LEVELS + 1], chunks[MAX_LEVELS + 1];
} Lengths;

typedef struct {
    ulong begin, size;
    ulong low, range;  // with shift and scale, the Line that gives the digit
    uint shift, scale;
    uint depth;  // if not 0, the digit comes from a tree of splitters this deep instead
    uint fan;
    uint first_chunk;
    uint pinned;      // known to hold one value only
    uint trends;      // RISING and FALLING, as far as the sample shows
    uint broken;      // the trends that counting disproved
    uint gap;         // how far after `begin` a surveyed level left the keys
    uint overflowed;  // a bucket outgrew the room that the survey gave it
} Segment;

typedef struct {
    ulong begin;
    uint size, segment;
} Chunk;

// Piece `piece` of a bucket that is cut into `pieces` nearly equal ones.
typedef struct {
    ulong begin, size;
    uint piece, pieces;
    uint pinned, unused;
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
    segment->pinned = range.pinned;
    segment->gap = gap;
}

INLINE uint proven_trends(global const Segment* segment) {
    return segment->trends & ~segment->broken;
}

INLINE Line line_of(global const Segment* segment) {
    const Line line = {(Key)segment->low, (Key)segment->range, segment->shift, segment->scale};
    return line;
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
