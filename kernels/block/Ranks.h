// Ranks a tile's entries by bucket, for a stable split. Each wave counts its own entries by local atomics, which gives
// stable ranks if the device serves a wave's atomics in lane order. OpenCL promises no such thing, so whoever uses
// these ranks must check the order that they give.
//
// The counters have 16 bits. Two teams of waves share a row, with one word for each bucket. The
// including file first defines Counters: one such word, or a vector of neighbouring buckets' words.
#include "block/Turns.h"
#include "core/Records.h"

#define COUNTER_ROWS CEIL_DIV(TEAMS, 2)
#define MY_ROW(counters, stride) ((counters) + TEAM / 2 * (stride))
#define MY_HALF (TEAM % 2 * 16)

INLINE void clear_bucket(local Counters* counters, uint stride, uint bucket) {
    UNROLL for (uint row = 0; row < COUNTER_ROWS; ++row) {
        counters[row * stride + bucket] = 0;
    }
}

INLINE Counters bucket_size(local const Counters* counters, uint stride, uint bucket) {
    Counters halves = 0;
    UNROLL for (uint row = 0; row < COUNTER_ROWS; ++row) {
        halves += counters[row * stride + bucket];
    }
    return LOW_HALF(halves) + HIGH_HALF(halves);
}

// Turns a bucket's counters into where each team's entries start. Returns where the next bucket does.
INLINE Counters lay_out_bucket(local Counters* counters, uint stride, uint bucket, Counters start) {
    UNROLL for (uint row = 0; row < COUNTER_ROWS; ++row) {
        const Counters pair = counters[row * stride + bucket];
        counters[row * stride + bucket] = JOIN_HALVES(start + LOW_HALF(pair), start);
        start += LOW_HALF(pair) + HIGH_HALF(pair);
    }
    return start;
}

// Atomics on one counter take turns, so a full wave whose lanes mostly name the same bucket counts them together. A
// work-item holds `held` entries, `most` at most, of a tile of `size`.
INLINE bool wave_counts_together(uint held, uint most, uint size, uint first_bucket) {
#if USE_PTX
    return WAVE_IS_FULL(held, most, size) && lanes_mostly_agree(first_bucket);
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

// For a profile, in which `tally` is not null: counts a tile, and whether it needed the merge sort.
INLINE void tally_tile(global uint* tally, bool repaired) {
    if (tally && ITEM_ID == 0) {
        atomic_inc(tally + TILES_SORTED);
        atomic_add(tally + TILES_REPAIRED, repaired ? 1U : 0U);
    }
}
