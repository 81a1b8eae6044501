// The sort for CPUs: one stable cut into buckets that fit a core's cache, then a thread a bucket.
//
// `count` and `split` give each work-item one stripe of the input. `finish` gives each work-item a
// thread's workspace, and buckets as it asks for them. From the split until its leaf is sorted a key
// is stored as its code. No work-item ever writes outside its own stripe's runs or its own bucket.
//
// The input is all the keys, or else the long segments that Segments.cl has listed, each with a cut of its own.
#include "sorts/sample_cpu/Bucket.h"
#include "sorts/sample_cpu/Sample.h"
#include "vector/Trends.h"

// The host sets CUT_BYTES aside for this. The stripes' counts follow it.
typedef struct {
    Span all;
    ulong starts[MOST_BUCKETS + 1];
    Digit digit;
    Samples samples;
    uint trends;       // RISING and FALLING, as far as the sample shows
    uint broken;       // the trends that test_order disproved
    uint next_bucket;  // the first that no thread has taken to sort
    uint stamps[STAMPS];
} Cut;
MUST_FIT(Cut, CUT_BYTES)

#define STRIPE_COUNTS(cut, stripe) ((global uint*)((global uchar*)(cut) + CUT_BYTES) + (stripe) * (cut)->digit.fan)

// There are `cuts` of them in the tables, `cut_step` bytes apart.
#define CUTS_PARAMETER REGION_PARAMETER(tables), uint cuts, ulong cut_step
#define CUT(index) ((global Cut*)(REGION(tables) + (index)*cut_step))

// One work-item starts one cut.
WORKER_KERNEL void sample(CUTS_PARAMETER, ARRAYS_PARAMETER(in), BOUNDS_PARAMETER, REGION_PARAMETER(listed), ulong flip,
                          uint goal, uint workers, uint seed) {
    WORK_ALONE()
    global Cut* cut = CUT(get_group_id(0));
    const Span whole = {0, BOUNDS.count};
    const Span all = listed_buffer ? ((global const Span*)REGION(listed))[get_group_id(0)] : whole;
    if (all.begin >= all.end || all.end > whole.end) {
        void_stamps(cut->stamps, seed);
        return;
    }
    // The goal was planned for the capacity.
    const ulong size = all.end - all.begin;
    goal = (uint)max(goal * size / extent.capacity, (ulong)min(goal, 32 * workers));
    const uint trends = choose_digit(&cut->digit, &cut->samples, KEYS(in) + all.begin, size, goal, workers, flip, seed);
    cut->all = all;
    // Reversing would swap equal keys, so it is for keys alone.
    cut->trends = VALUE_BITS ? trends & RISING : trends;
    cut->broken = 0;
    cut->next_bucket = 0;
    cut->stamps[SAMPLED] = seed;
}

// If the sample is in order or in reverse order, tests whether all the keys are.
WORKER_KERNEL void test_order(CUTS_PARAMETER, ARRAYS_PARAMETER(in), ulong flip, uint seed) {
    WORK_ALONE()
    ROLLED for (uint index = 0; index < cuts; ++index) {
        global Cut* cut = CUT(index);
        if (follows(cut->stamps, SAMPLED, seed)) {
            atomic_or(&cut->broken, test_stripe(KEYS(in), cut->all, cut->trends, flip));
        }
    }
}

INLINE void count_stripe(global const Cut* cut, global const Stored* keys, Key flip) {
    uint counts[MOST_BUCKETS][TALLIES];
    for (uint bucket = 0; bucket < cut->digit.fan; ++bucket) {
        vstore4((uint4)0, 0, counts[bucket]);
    }
    const ulong end = stripe_of(cut->all).end;
    for (ulong begin = stripe_of(cut->all).begin; begin < end; begin += BATCH) {
        Key codes[BATCH];
        uint entries[BATCH];
        load_batch(keys + begin, end - begin, flip, codes);
        find_entries(&cut->digit, codes, entries);
        const uint batch = (uint)min(end - begin, (ulong)BATCH);
        for (size_t i = 0; i + 8 <= batch; i += 8) {
            UNROLL for (uint j = 0; j < 8; ++j) {
                ++counts[cut->digit.table[entries[i + j]]][j % TALLIES];
            }
        }
        ROLLED for (uint i = batch / 8 * 8; i < batch; ++i) {
            ++counts[cut->digit.table[entries[i]]][0];
        }
    }
    ROLLED for (uint bucket = 0; bucket < cut->digit.fan; ++bucket) {
        const uint4 four = vload4(0, counts[bucket]);
        STRIPE_COUNTS(cut, get_group_id(0))[bucket] = four.x + four.y + four.z + four.w;
    }
}

WORKER_KERNEL void count(CUTS_PARAMETER, ARRAYS_PARAMETER(in), ulong flip, uint seed) {
    WORK_ALONE()
    ROLLED for (uint index = 0; index < cuts; ++index) {
        global Cut* cut = CUT(index);
        if (follows(cut->stamps, TESTED, seed) && !(cut->trends & ~cut->broken)) {
            count_stripe(cut, KEYS(in), flip);
        }
    }
}

// Finds where this stripe's run of each bucket starts. Returns whether any key has to be moved: the
// counts alone describe buckets of one value, unless values travel with the keys.
INLINE bool place_stripe(global Cut* cut, ulong* cursors) {
    const uint stripe = get_group_id(0);
    bool moves = VALUE_BITS;
    ulong start = cut->all.begin;
    ROLLED for (uint bucket = 0; bucket < cut->digit.fan; ++bucket) {
        const ulong bucket_start = start;
        ROLLED for (uint other = 0; other < get_num_groups(0); ++other) {
            cursors[bucket] = other == stripe ? start : cursors[bucket];
            start += STRIPE_COUNTS(cut, other)[bucket];
        }
        moves |= start > bucket_start && !cut->digit.single_valued[bucket];
        if (stripe == 0) {
            cut->starts[bucket] = bucket_start;
            cut->starts[bucket + 1] = start;
        }
    }
    return moves;
}

INLINE void split_stripe(global Cut* cut, Arrays in, Arrays out, Key flip) {
    ulong cursors[MOST_BUCKETS];
    if (!place_stripe(cut, cursors)) {
        return;
    }
    const ulong end = stripe_of(cut->all).end;
    for (ulong begin = stripe_of(cut->all).begin; begin < end; begin += BATCH) {
        Key codes[BATCH];
        uint entries[BATCH];
        load_batch(in.keys + begin, end - begin, flip, codes);
        find_entries(&cut->digit, codes, entries);
        const uint batch = (uint)min(end - begin, (ulong)BATCH);
        _Pragma("unroll 8") for (size_t i = 0; i < batch; ++i) {
            const ulong target = cursors[cut->digit.table[entries[i]]]++;
            out.keys[target] = (Stored)codes[i];
            PREFETCH_FOR_STORE(out.keys + target + 64 / sizeof(Stored));
            if (VALUE_BITS) {
                out.values[target] = value_at(in, begin + i);
                PREFETCH_FOR_STORE(out.values + target + 64 / sizeof(Value));
            }
        }
    }
}

WORKER_KERNEL void split(CUTS_PARAMETER, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(scratch), ARRAYS_PARAMETER(home),
                         ulong flip, uint seed) {
    WORK_ALONE()
    ROLLED for (uint index = 0; index < cuts; ++index) {
        global Cut* cut = CUT(index);
        if (!follows(cut->stamps, COUNTED, seed)) {
            continue;
        }
        if (cut->trends & ~cut->broken) {
            follow_trend(cut->trends & ~cut->broken, ARRAYS(in), ARRAYS(home), cut->all);
        } else {
            split_stripe(cut, ARRAYS(in), ARRAYS(scratch), flip);
        }
    }
}

// Buckets of one value can be any size, so all work-items share each of them.
INLINE void fill_single_valued(global const Cut* cut, Arrays scratch, Arrays home, Key flip) {
    ROLLED for (uint bucket = 0; bucket < cut->digit.fan; ++bucket) {
        if (cut->digit.single_valued[bucket]) {
            const Span all = {cut->starts[bucket], cut->starts[bucket + 1]};
            const Span stripe = stripe_of(all);
            if (home.keys) {
                fill_keys(home.keys + stripe.begin, stripe.end - stripe.begin,
                          decode(cut->digit.splitters[bucket], flip));
            }
            copy_values(scratch, home.values, stripe.begin, stripe.end);
        }
    }
}

// The next bucket for this thread to sort, or an empty one after the last. The threads go through the buckets twice,
// and first take the crowded ones, so that none is left alone with one at the end.
INLINE Span take_bucket(global Cut* cut, ulong needed) {
    const uint fan = cut->digit.fan;
    const ulong crowded = 3 * (cut->all.end - cut->all.begin) / fan;
    ROLLED for (uint turn; (turn = atomic_inc(&cut->next_bucket)) < 2 * fan;) {
        const Span bucket = {cut->starts[turn % fan], cut->starts[turn % fan + 1]};
        if ((bucket.end - bucket.begin > crowded) == (turn < fan) && bucket.begin < min(bucket.end, needed) &&
            !cut->digit.single_valued[turn % fan]) {
            return bucket;
        }
    }
    const Span none = {0, 0};
    return none;
}

// `warm` is room for `warm_size` entries for each work-item, which stays in its cache. A larger bucket works in `roomy`
// instead. With no cuts the input is small, and is one bucket for one work-item. Buckets from the place `needed` on are
// left unsorted.
WORKER_KERNEL void finish(CUTS_PARAMETER, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(scratch), ARRAYS_PARAMETER(home),
                          ARRAYS_PARAMETER(roomy), ARRAYS_PARAMETER(warm), ulong warm_size, BOUNDS_PARAMETER,
                          ulong flip, uint leaf_goal, ulong needed, uint seed) {
    WORK_ALONE()
    const Arrays scratch = ARRAYS(scratch);
    const Arrays home = ARRAYS(home);
    global Workspace* space = (global Workspace*)((global uchar*)CUT(cuts) + get_group_id(0) * WORKSPACE_BYTES);
    if (cuts == 0 && BOUNDS.count > 0) {
        copy_as_codes(ARRAYS(in), 0, scratch, BOUNDS.count, flip);
        sort_bucket(scratch, ARRAYS(warm), home, BOUNDS.count, leaf_goal, flip, space);
    }
    ROLLED for (uint index = 0; index < cuts; ++index) {
        global Cut* cut = CUT(index);
        if (!follows(cut->stamps, SPLIT, seed) || (cut->trends & ~cut->broken)) {
            continue;
        }
        fill_single_valued(cut, scratch, home, flip);
        ROLLED for (Span bucket = take_bucket(cut, needed); bucket.end > 0; bucket = take_bucket(cut, needed)) {
            const ulong length = bucket.end - bucket.begin;
            const Arrays second = length <= warm_size ? advance(ARRAYS(warm), get_group_id(0) * warm_size)
                                                      : advance(ARRAYS(roomy), bucket.begin);
            sort_bucket(advance(scratch, bucket.begin), second, advance(home, bucket.begin), length, leaf_goal, flip,
                        space);
        }
    }
}
