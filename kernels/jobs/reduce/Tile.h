// Reduces the runs of equal keys within one tile. The values are the keys of this build.
//
// Build options: LABEL_BITS (of the caller's keys).
#include "block/Pyramid.h"
#include "jobs/groups/Counted.h"

typedef PASTE(UNSIGNED_, LABEL_BITS) Label;

// What a tile leaves for the runs that cross its edges.
typedef struct {
    Number head;  // the sum of what comes before its first start
    Number tail;  // and from its last start on
    Key runs;     // those that start in it or before it
} Edges;
MUST_FIT(Edges, 3 * sizeof(Key))

typedef struct {
    Pyramid pyramid;
    uint spare[SPARE_WORDS];
    ushort starts[TILE + 2];  // 0, where runs start in the tile, and TILE
} TileSpace;

// Where the runs go. There is room for `room` of them, and `distinct` may be null.
typedef struct {
    global Label* distinct;
    global Stored* results;
    ulong room;
    Key flip;
} Listing;

#define LISTING_PARAMETER global Label *distinct, ulong distinct_at, KEYS_PARAMETER(out), ulong room, ulong flip
#define LISTING \
    { distinct ? distinct + distinct_at : 0, KEYS(out), room, flip }

// A work-item has the marks of this many neighbouring eights of keys.
#define MARKS_EACH (TILE / 8 / GROUP)
#define MY_EIGHT(i) (8 * (MARKS_EACH * ITEM_ID + (i)))

// Returns the number of runs that start in the tile. A barrier must follow.
INLINE uint list_starts(const uint* marks, local TileSpace* space) {
    uint found = 0;
    for (uint i = 0; i < MARKS_EACH; ++i) {
        found += popcount(marks[i]);
    }
    uint place;
    found = group_sum(found, &place, space->spare);
    for (uint i = 0; i < MARKS_EACH; ++i) {
        ROLLED for (uint starts = marks[i]; starts != 0; starts &= starts - 1) {
            space->starts[++place] = (ushort)(MY_EIGHT(i) + zeros_below(starts));
        }
    }
    if (ITEM_ID == 0) {
        space->starts[0] = 0;
        space->starts[found + 1] = TILE;
    }
    return found;
}

// Part 0 of a tile lies before its first start.
INLINE Number sum_of_part(uint part, local const TileSpace* space) {
    return sum_between(NOTHING, space->starts[part], space->starts[part + 1], NOTHING, &space->pyramid);
}

// Writes the labels of the `found` runs that start in the tile, and the results of all but the last.
INLINE void list_runs(global const Label* labels, uint found, uint first_run, Listing out,
                      local const TileSpace* space) {
    ROLLED for (uint i = ITEM_ID; i < found && (ulong)first_run + i < out.room; i += GROUP) {
        const Label label = out.distinct ? labels[space->starts[i + 1]] : 0;
        if (i + 1 < found) {
            out.results[first_run + i] = result_of(sum_of_part(i + 1, space), out.flip);
        }
        if (out.distinct) {
            out.distinct[first_run + i] = label;
        }
    }
}
