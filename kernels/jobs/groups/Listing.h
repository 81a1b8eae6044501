// How runs of equal keys are found, and written to the caller's arrays.
#include "block/Share.h"
#include "core/Bounds.h"
#include "jobs/groups/Counted.h"

// A bit for each of the eight keys from `at` on that starts a run. There is at least one key.
INLINE uint run_starts(global const Stored* keys, ulong at, ulong count) {
    const Eight codes = load_eight_codes(keys, at, count, 0);
    Eight previous = codes.s00123456;
    previous.s0 = encode(keys[min(max(at, 1UL), count) - 1], 0);
    return (LANE_BITS(codes != previous) | (at == 0)) & lanes_before(at, count);
}

// Where the runs go. There is room for `room` keys, and one start more. Either array may be null.
typedef struct {
    Arrays arrays;
    ulong room;
} Listing;

INLINE void list_run(Listing out, ulong run, ulong start, Stored key) {
    if (out.arrays.values && run <= out.room) {
        out.arrays.values[run] = (Value)start;
    }
    if (out.arrays.keys && run < out.room) {
        out.arrays.keys[run] = key;
    }
}
