// How the CPU's work-items share a range, and pass it from one launch to the next.
#include "core/Bounds.h"
#include "vector/Vectors.h"

// This work-item's part of a range.
INLINE Span stripe_of(Span all) {
    return group_part(all, BATCH);
}

// Each kernel stamps the tables with its sort's seed, and the next one works only if it finds that stamp. If a driver
// loses a launch, the rest would otherwise write to places that were worked out for an earlier sort.
enum { SAMPLED, TESTED, COUNTED, SPLIT, STAMPS };
// Has all the later kernels do nothing.
INLINE void void_stamps(global uint* stamps, uint seed) {
    for (uint step = 0; step < STAMPS; ++step) {
        stamps[step] = ~seed;
    }
}

INLINE bool follows(global uint* stamps, uint step, uint seed) {
    if (stamps[step] != seed) {
        return false;
    }
    if (step < SPLIT && get_group_id(0) == 0) {
        stamps[step + 1] = seed;
    }
    return true;
}
