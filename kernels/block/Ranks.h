// Ranks a tile's entries by bucket, for a stable split. Each wave counts its own entries by local atomics, which gives
// stable ranks if the device serves a wave's atomics in lane order. OpenCL promises no such thing, so whoever uses
// these ranks must check the order that they give.
//
// The counters have 16 bits. Two waves share a row, with one word for each bucket. The
// including file first defines Counters: one such word, or a vector of neighbouring buckets' words.
#include "block/Group.h"

#define COUNTER_ROWS CEIL_DIV(WAVES, 2)
#define MY_ROW(counters, stride) ((counters) + WAVE / 2 * (stride))
#define MY_HALF (WAVE % 2 * 16)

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
    return (halves & 0xFFFF) + (halves >> 16);
}

// Turns a bucket's counters into where each wave's entries start. Returns where the next bucket does.
INLINE Counters lay_out_bucket(local Counters* counters, uint stride, uint bucket, Counters start) {
    UNROLL for (uint row = 0; row < COUNTER_ROWS; ++row) {
        const Counters pair = counters[row * stride + bucket];
        counters[row * stride + bucket] = start | (start + (pair & 0xFFFF)) << 16;
        start += (pair & 0xFFFF) + (pair >> 16);
    }
    return start;
}

// For each i below `held`, adds `unit` to the counter of bucket_of_i, and runs the statements with its old value.
// `size` is that of the tile. Atomics on one counter take turns, so a wave whose lanes mostly agree adds for them
// together.
#if USE_PTX
#define FOR_COUNTED(i, held, most, size, counters, bucket_of_i, first_bucket, unit, old, statements)       \
    if ((held) == (most) && (WAVE + 1) * LANES * (most) <= (size) && lanes_mostly_agree(first_bucket)) {   \
        UNROLL for (uint i = 0; i < (most); ++i) {                                                         \
            const uint old = add_together(counters, bucket_of_i, unit);                                    \
            statements;                                                                                    \
        }                                                                                                  \
    } else {                                                                                               \
        FOR_HELD(i, held, most, const uint old = atomic_add((counters) + (bucket_of_i), unit); statements) \
    }
#else
#define FOR_COUNTED(i, held, most, size, counters, bucket_of_i, first_bucket, unit, old, statements) \
    FOR_HELD(i, held, most, const uint old = atomic_add((counters) + (bucket_of_i), unit); statements)
#endif
