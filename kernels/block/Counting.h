// Counts a tile's entries by bucket, with local atomics.
#include "block/Turns.h"

// Atomics on one counter take turns, so a full wave whose lanes mostly name the same bucket counts them together. A
// work-item holds `held` entries, `most` at most, of a tile of `size`.
INLINE bool wave_counts_together(uint held, uint most, uint size, uint first_bucket) {
#if USE_PTX
    return lanes_mostly_agree(first_bucket, WAVE_IS_FULL(held, most, size));
#else
    return false;
#endif
}

// Adds `unit` to a bucket's counter, and returns the old value. Pass `together` as a constant, so that it costs
// nothing.
INLINE uint count_entry(local uint* counters, uint bucket, uint unit, bool together) {
#if USE_PTX
    if (together) {
        return add_together(counters, bucket, unit);
    }
#endif
    return atomic_add(counters + bucket, unit);
}
