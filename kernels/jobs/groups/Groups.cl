// Finds the runs of equal keys. The first launch reads the keys, and leaves one bit for each: whether it starts a run.
// The second reads only those bits, and the keys that they mark.
//
// With several arrays of keys, each has a launch of either kernel. If `tile` is not 0, the stripes are
// aligned_stripe()'s.
#include "block/Stripes.h"
#include "jobs/groups/Listing.h"

INLINE Span stripe_of(Span all, uint tile) {
    return tile > 0 ? aligned_stripe(all.end, tile) : my_stripe(all);
}

// If it `adds`, the marks of earlier arrays stay.
ANY_KERNEL void mark_runs(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(marks), REGION_PARAMETER(counts),
                          uint tile, uint adds) {
    OPEN_KERNEL()
    local uint spare[SPARE_WORDS];
    const Span all = {0, BOUNDS.count};
    const Span stripe = stripe_of(all, tile);
    global const Stored* keys = KEYS(in);
    uint runs = 0;
    // The marks are written in whole words.
    _Pragma("unroll 2") for (ulong at = stripe.begin + 8 * ITEM_ID;
                             stripe.begin < stripe.end && at < CEIL_DIV(stripe.end, 32) * 32; at += 8 * GROUP) {
        const uint starts = run_starts(keys, at, all.end) | (adds ? REGION(marks)[at / 8] : 0);
        REGION(marks)[at / 8] = (uchar)starts;
        runs += popcount(starts);
    }
    set_stripe_count((global uint*)REGION(counts), 0, runs, spare);
}

// A work-item lists the runs that start among its own 32 keys.
INLINE void list_own_runs(global const Stored* keys, ulong at, uint starts, Listing out, ulong run) {
    if (ALONE && starts == UINT_MAX && out.arrays.values && run + 32 <= out.room) {
        UNROLL for (uint i = 0; i < 32; ++i) {
            out.arrays.values[run + i] = (Value)at + i;
        }
        if (out.arrays.keys) {
            vstore16(vload16(0, keys + at), 0, out.arrays.keys + run);
            vstore16(vload16(1, keys + at), 1, out.arrays.keys + run);
        }
        return;
    }
    ROLLED for (; starts != 0; starts &= starts - 1) {
        list_run(out, run++, at + zeros_below(starts), keys[at + zeros_below(starts)]);
    }
}

// Where runs are many, neighbouring work-items take neighbouring keys instead. `words` has each one's marks, and the
// number of runs before those in this round.
INLINE void list_dense_runs(global const Stored* keys, ulong round, local const uint2* words, Listing out, ulong run) {
    ROLLED for (uint first = ITEM_ID; first < 32 * GROUP; first += 8 * GROUP) {
        Stored key[8];
        UNROLL for (uint i = 0; i < 8; ++i) {
            const uint at = first + i * GROUP;
            key[i] = (words[at / 32].x >> at % 32 & 1) != 0 ? keys[round + at] : 0;
        }
        UNROLL for (uint i = 0; i < 8; ++i) {
            const uint at = first + i * GROUP;
            const uint2 word = words[at / 32];
            if ((word.x >> at % 32 & 1) != 0) {
                list_run(out, run + (word.y + popcount(word.x & ((1U << at % 32) - 1))), round + at, key[i]);
            }
        }
    }
}

// The starts after the last run's become the count. With null starts, it lists only the keys.
ANY_KERNEL void list_runs(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(marks), REGION_PARAMETER(counts),
                          uint tile, ARRAYS_PARAMETER(out), ulong room, global Value* number, ulong number_at) {
    OPEN_KERNEL()
    local uint spare[SPARE_WORDS];
    local uint2 words[GROUP];
    const Span all = {0, BOUNDS.count};
    const Span stripe = stripe_of(all, tile);
    const Listing out = {ARRAYS(out), room};
    global const uint* counts = (global const uint*)REGION(counts);
    const uint runs = sum_of_stripes(counts, 0, get_num_groups(0), spare);
    ulong next = sum_of_stripes(counts, 0, get_group_id(0), spare);
    FOR_ROUNDS(at, stripe, 32) {
        const uint starts = at < stripe.end ? ((global const uint*)REGION(marks))[at / 32] : 0;
        uint before;
        const uint found = group_sum(popcount(starts), &before, spare);
        words[ITEM_ID] = (uint2)(starts, before);
        SYNC();
        if (!ALONE && found > 2 * GROUP) {
            list_dense_runs(KEYS(in), round, words, out, next);
        } else {
            list_own_runs(KEYS(in), at, starts, out, next + before);
        }
        next += found;
    }
    FOR_MY_SHARE(i, out_values ? room + 1 - min((ulong)runs, room + 1) : 0) {
        out.arrays.values[runs + i] = (Value)all.end;
    }
    if (get_global_id(0) == 0 && out_values) {
        report_runs(runs, out.room, number + number_at, FAULTS);
    }
}
