// The records that the host and the sample sort's kernels both read. This file is C++ as well as OpenCL C.
//
// A partition is a range of keys that one level cuts into `fan` buckets; each bucket is a partition of the next level.
// A chunk is a few tiles of a partition. A task is a piece of a last-level bucket. A range whose bounds allow only one
// key is single-valued: it needs no sorting, and its keys are never read.

// One level's settings, and where its lists start in the tables, in bytes.
typedef struct {
    ulong partitions, next_partitions, chunks, splitters, cursors, chunk_rows, tile_rows, tasks, merges;
    ulong ends;                  // 0, unless a survey stands in for the count: see Survey.cl
    ulong line_goal, tree_goal;  // the bucket size to aim for with each kind of digit
    ulong line_limit;            // a linear digit serves uneven keys if no bucket is expected to be larger
    // With a count on the device: up to `sole_limit` keys make this level the last, with these goals.
    ulong sole_limit, sole_line_goal, sole_tree_goal;
    uint index, last, max_fan, chunk_tiles;
    uint step_fan;  // the most buckets that a stepped digit may have, however small the partition
    uint next_fan;  // the same for the next level, if this one may cut for its sake; or else 1
    uint indices;   // it is an argsort's first level: each value is its position, and no keys are wanted
    uint apart;     // it reads the caller's input, which is not where the result goes
    uint direct;    // nor does the result overlap it, so a split that settles every key may write them there
    uint scanners;  // the work-groups that sum one partition's counts over its chunks
} Level;

// The lengths of the lists, at the start of the tables.
enum { MAX_LEVELS = 30 };
typedef struct {
    uint tasks, merges;
    uint sole;  // the first level was the last, so the keys are in the scratch copy
    uint partitions[MAX_LEVELS + 1], chunks[MAX_LEVELS + 1];
} Lengths;

// How a level cuts a partition, and what it learns on the way.
typedef struct {
    ulong low, range;  // with shift and scale, the LinearDigit
    uint shift, scale;
    uint step;      // if not 0, the digit is stepped, with this many values in a bucket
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
