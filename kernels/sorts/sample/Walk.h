// Goes down a bucket's column of offsets, and finds where each of its runs lies and which of its entries that holds.
//
// The including file first defines JOINS: whether it meets joined buckets.
#include "sorts/sample/Lists.h"

// A work-item takes so many runs in each round.
#define RUNS_EACH 2
#define ROUND_RUNS (GROUP * RUNS_EACH)

typedef struct {
    uint runs;      // those that earlier rounds took
    Count entries;  // the bucket's entries in those
} Walk;

typedef struct {
    Count begin, end;  // among the bucket's entries
    Count shift;       // from there to a position after the base of the runs
} Run;

typedef struct {
    Count spare[SCAN_TERMS];
    Count entries;
} WalkSpace;

INLINE uint runs_in_all(Runs runs) {
    return runs.rows * (JOINS ? max(runs.joined, 1U) : 1);
}

// Gives this work-item's runs of the next round. After a barrier, `space` has the entries up to the end of the round.
INLINE void find_runs(global const uchar* tables, Runs runs, Walk walk, Run* run, local WalkSpace* space) {
    uint row[RUNS_EACH];
    uint2 ends[RUNS_EACH];
    UNROLL for (uint j = 0, index = walk.runs + ITEM_ID * RUNS_EACH; j < RUNS_EACH; ++j, ++index) {
        uint bucket = runs.bucket;
        row[j] = index;
        if (JOINS && runs.joined > 1) {
            bucket += index / runs.rows;
            row[j] = index % runs.rows;
        }
        ends[j] = ends_of_run(tables, runs, row[j], bucket, index < runs_in_all(runs));
    }
    uint sum = 0;
    UNROLL for (uint j = 0; j < RUNS_EACH; ++j) {
        sum += ends[j].y - ends[j].x;
    }
    Count next = walk.entries + group_scan(sum, (local uint*)space->spare);
    UNROLL for (uint j = 0; j < RUNS_EACH; ++j) {
        run[j].begin = next;
        run[j].shift = (Count)row[j] * runs.tile_size + ends[j].x - next;
        next += ends[j].y - ends[j].x;
        run[j].end = next;
    }
    if (ITEM_ID == GROUP - 1) {
        space->entries = next;
    }
}
