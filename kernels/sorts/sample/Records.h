// The records that the host and the sample sort's kernels both read. This file is C++ as well as OpenCL C.
//
// A partition is a range of keys that one level cuts into `fan` buckets; each bucket is a partition of the next level.
// A level groups each tile of a partition by bucket, so a bucket is one run in every tile. A range whose bounds allow
// only one key is single-valued: it needs no sorting, and its keys are read only as part of paired records.

// Each tile has a row of offsets: where each of its runs starts, and where the last ends. A tile writes a row and a
// bucket reads a column, so the table is kept in stripes of a few columns. The rows of a chunk of tiles are also
// summed.
enum { STRIPE_COLUMNS = 4, CHUNK_TILES = 256 };

// One level's settings, and where its lists start in the tables, in bytes.
typedef struct {
    ulong partitions, tiles, splitters, offsets, sums, samples;
    ulong next_partitions, next_tiles, tasks;
    ulong line_goal, tree_goal;  // the bucket size to aim for with each kind of digit
    ulong line_limit;            // a linear digit serves uneven keys if no bucket is expected to be larger
    // With a count on the device: up to `sole_limit` keys make this level the last, with these goals.
    ulong sole_limit, sole_line_goal, sole_tree_goal;
    ulong stray_limit;  // up to this many keys, so does a bucket for each value that the sample spans
    uint index, last, max_fan;
    uint step_fan;  // the most buckets that a stepped digit may have, however small the partition
    uint next_fan;  // the same for the next level, if this one may cut for its sake; or else 1
    uint unused;
    uint rows;        // the most tiles
    uint tile_size;   // in keys
    uint next_size;   // the same for the next level
    uint draws;       // if not 0, its one partition is the input, from which this many samples are drawn beforehand
    uint apart;       // it reads the caller's input, which is not where the result goes
    uint in_scratch;  // it writes to the scratch copy, as the last level must
} Level;

// The lengths of the lists, at the start of the tables.
enum { MAX_LEVELS = 30 };
typedef struct {
    uint tasks;
    uint sole;  // the first level is the last
    uint partitions[MAX_LEVELS + 1], tiles[MAX_LEVELS + 1], chunks[MAX_LEVELS + 1];
} Lengths;

// Where a bucket lies: one run in each of `rows` tiles.
typedef struct {
    ulong base;     // the first tile's position
    ulong offsets;  // where the first tile's row starts in the tables
    uint stride;    // the bytes from one stripe of that row to the next
    uint bucket;
    // If not 0, so many small single-valued buckets follow one another, and their keys are written already.
    uint joined;
    uint rows, tile_size;
    uint ahead;  // how far after a run to prefetch for a later task
} Runs;

// Entries for one work-group: a tile to carve, or a bucket to finish. One that is too large is cut into nearly equal
// pieces, and this is the task for `piece`. Unless a level has carved them, they lie where they belong.
typedef struct {
    ulong begin, size;
    ulong least, most;  // bounds on its keys
    Runs runs;
    uint skip;  // so many entries of those belong to earlier tasks
    uint piece;
    uint full;  // the keys in each piece but the last
    uint partition;
} Task;

// How a level cuts a partition.
typedef struct {
    ulong low, range;  // with shift and scale, the LinearDigit
    uint shift, scale;
    uint step;   // if not 0, the digit is stepped, with this many values in a bucket
    uint depth;  // if not 0, the digit comes from a tree of splitters this deep instead
    uint fan;
    uint first_chunk;
    uint trends;  // RISING and FALLING, as far as the sample shows
    uint unused;
} Cut;

typedef struct {
    Task whole;
    Cut cut;
    uint first_tile;
    uint broken;   // the trends that other keys disproved
    uint repeats;  // splitters share a word_on_line()
    uint unused;
} Partition;
