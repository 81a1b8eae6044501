// The sort for CPUs: one stable cut into buckets that fit a core's cache, then a thread a bucket.
//
// `count` and `split` give each work-item one stripe of the input. `finish` gives each work-item a
// thread's workspace, and buckets as it asks for them. From the split until its leaf is sorted a key
// is stored as its rank. No work-item ever writes outside its own stripe's runs or its own bucket.
#include "core/Bounds.h"
#include "radix_cpu/Bucket.h"
#include "radix_cpu/Sample.h"

// The host sets CUT_BYTES aside for this. The stripes' counts follow it.
typedef struct {
    ulong starts[MOST_BUCKETS + 1];
    Digit digit;
    Samples samples;
    uint trends;       // RISING and FALLING, as far as the sample shows
    uint broken;       // the trends that test_order disproved
    uint next_bucket;  // the first that no thread has taken to sort
    uint stamps[4];    // see follows()
} Cut;
MUST_FIT(Cut, CUT_BYTES)

#define CUT(tables) ((global Cut*)(tables))
#define STRIPE_COUNTS(tables, stripe) ((global uint*)((tables) + CUT_BYTES) + (stripe)*CUT(tables)->digit.fan)

// Where the stripe of this work-item, or of the next one, starts in [0, size).
INLINE ulong stripe_start(ulong size, uint next) {
    return min(CEIL_DIV(size, get_num_groups(0) * BATCH) * BATCH * (get_group_id(0) + next), size);
}

// Each kernel stamps the tables with its sort's seed, and the next one works only if it finds that stamp. If a driver
// loses a launch, the rest would otherwise write to places that were worked out for an earlier sort.
enum { SAMPLED, TESTED, COUNTED, SPLIT };
INLINE bool follows(global uchar* tables, uint step, uint seed) {
    if (CUT(tables)->stamps[step] != seed) {
        return false;
    }
    if (step < SPLIT && get_group_id(0) == 0) {
        CUT(tables)->stamps[step + 1] = seed;
    }
    return true;
}

WORKER_KERNEL void sample(REGION_PARAMETER(tables), ARRAYS_PARAMETER(in), BOUNDS_PARAMETER, ulong flip, uint goal,
                          uint workers, uint seed) {
    WORK_ALONE()
    const ulong size = BOUNDS.count;
    global uchar* tables = REGION(tables);
    if (size == 0) {
        CUT(tables)->stamps[SAMPLED] = ~seed;
        return;
    }
    // The goal was planned for the capacity.
    goal = (uint)max(goal * size / extent.capacity, (ulong)min(goal, 32 * workers));
    const uint trends =
        choose_digit(&CUT(tables)->digit, &CUT(tables)->samples, in_keys + in_keys_at, size, goal, workers, flip, seed);
    // Reversing would swap equal keys, so it is for keys alone.
    CUT(tables)->trends = VALUE_BITS ? trends & RISING : trends;
    CUT(tables)->broken = 0;
    CUT(tables)->next_bucket = 0;
    CUT(tables)->stamps[SAMPLED] = seed;
}

// Which of `trends` fail between a key of [begin, end) and the next. Stops once all have.
INLINE uint test_trends(global const Stored* keys, ulong begin, ulong end, uint trends, Key flip) {
    uint broken = 0;
    for (; begin + BATCH <= end && (trends & ~broken); begin += BATCH) {
        Keys falls = 0;
        Keys rises = 0;
        for (uint i = 0; i < BATCH; i += WIDTH) {
            const Keys left_bits = TO_KEYS(LOAD(keys + begin + i));
            const Keys right_bits = TO_KEYS(LOAD(keys + begin + i + 1));
            const Keys left = ENCODE(left_bits, flip);
            const Keys right = ENCODE(right_bits, flip);
            const Keys least = min(left, right);
            falls |= left ^ least;
            rises |= right ^ least;
        }
        Keys found = min(falls, (Keys)1) * RISING | min(rises, (Keys)1) * FALLING;
        found |= SWAP_8(found);
        found |= SWAP_4(found);
        found |= SWAP_2(found);
        broken |= (uint)(found.s0 | found.s1);
    }
    ROLLED for (; begin < end && (trends & ~broken); ++begin) {
        broken |= trends_broken(encode(keys[begin], flip), encode(keys[begin + 1], flip));
    }
    return broken;
}

// If the sample is in order or in reverse order, tests whether all the keys are.
WORKER_KERNEL void test_order(REGION_PARAMETER(tables), ARRAYS_PARAMETER(in), BOUNDS_PARAMETER, ulong flip, uint seed) {
    WORK_ALONE()
    const ulong size = BOUNDS.count;
    global uchar* tables = REGION(tables);
    if (!follows(tables, SAMPLED, seed)) {
        return;
    }
    const uint broken = test_trends(in_keys + in_keys_at, stripe_start(size - 1, 0), stripe_start(size - 1, 1),
                                    CUT(tables)->trends, flip);
    atomic_or(&CUT(tables)->broken, broken);
}

WORKER_KERNEL void count(REGION_PARAMETER(tables), ARRAYS_PARAMETER(in), BOUNDS_PARAMETER, ulong flip, uint seed) {
    WORK_ALONE()
    const ulong size = BOUNDS.count;
    global uchar* tables = REGION(tables);
    global const Cut* cut = CUT(tables);
    if (!follows(tables, TESTED, seed) || (cut->trends & ~cut->broken)) {
        return;
    }
    uint counts[MOST_BUCKETS][TALLIES];
    for (uint bucket = 0; bucket < cut->digit.fan; ++bucket) {
        vstore4((uint4)0, 0, counts[bucket]);
    }
    const ulong end = stripe_start(size, 1);
    for (ulong begin = stripe_start(size, 0); begin < end; begin += BATCH) {
        Key ranks[BATCH];
        uint entries[BATCH];
        load_batch(in_keys + in_keys_at + begin, end - begin, flip, ranks);
        find_entries(&cut->digit, ranks, entries);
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
        STRIPE_COUNTS(tables, get_group_id(0))[bucket] = four.x + four.y + four.z + four.w;
    }
}

// Keys in order need no moving, unless home is elsewhere, and keys in reverse order are reversed.
INLINE void follow_trend(uint trends, Arrays in, Arrays home, ulong size) {
    if (trends & RISING) {
        const ulong end = stripe_start(size, 1);
        for (ulong i = stripe_start(size, 0); home.keys && home.keys != in.keys && i < end; ++i) {
            home.keys[i] = in.keys[i];
        }
        copy_values(in, home.values, stripe_start(size, 0), end);
        return;
    }
    ulong i = stripe_start(size / 2, 0);
    const ulong end = stripe_start(size / 2, 1);
    for (; i + WIDTH <= end; i += WIDTH) {
        const PASTE(STORED, WIDTH) early = LOAD(in.keys + i);
        const PASTE(STORED, WIDTH) late = LOAD(in.keys + size - WIDTH - i);
        STORE(SWAP_1(SWAP_2(SWAP_4(SWAP_8(late)))), home.keys + i);
        STORE(SWAP_1(SWAP_2(SWAP_4(SWAP_8(early)))), home.keys + size - WIDTH - i);
    }
    ROLLED for (; i < end; ++i) {
        const Stored early = in.keys[i];
        home.keys[i] = in.keys[size - 1 - i];
        home.keys[size - 1 - i] = early;
    }
    if (size % 2 == 1 && get_group_id(0) == 0) {
        home.keys[size / 2] = in.keys[size / 2];
    }
}

// Finds where this stripe's run of each bucket starts. Returns whether any key has to be moved: the
// counts alone describe buckets of one value, unless values travel with the keys.
INLINE bool place_stripe(global uchar* tables, ulong* cursors) {
    const uint stripe = get_group_id(0);
    bool moves = VALUE_BITS;
    ulong start = 0;
    ROLLED for (uint bucket = 0; bucket < CUT(tables)->digit.fan; ++bucket) {
        const ulong bucket_start = start;
        ROLLED for (uint other = 0; other < get_num_groups(0); ++other) {
            cursors[bucket] = other == stripe ? start : cursors[bucket];
            start += STRIPE_COUNTS(tables, other)[bucket];
        }
        moves |= start > bucket_start && !CUT(tables)->digit.single_valued[bucket];
        if (stripe == 0) {
            CUT(tables)->starts[bucket] = bucket_start;
            CUT(tables)->starts[bucket + 1] = start;
        }
    }
    return moves;
}

WORKER_KERNEL void split(REGION_PARAMETER(tables), ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(scratch),
                         ARRAYS_PARAMETER(home), BOUNDS_PARAMETER, ulong flip, uint seed) {
    WORK_ALONE()
    const ulong size = BOUNDS.count;
    global uchar* tables = REGION(tables);
    if (!follows(tables, COUNTED, seed)) {
        return;
    }
    global const Cut* cut = CUT(tables);
    const Arrays in = ARRAYS(in);
    const Arrays out = ARRAYS(scratch);
    if (cut->trends & ~cut->broken) {
        follow_trend(cut->trends & ~cut->broken, in, ARRAYS(home), size);
        return;
    }
    ulong cursors[MOST_BUCKETS];
    if (!place_stripe(tables, cursors)) {
        return;
    }
    const ulong end = stripe_start(size, 1);
    for (ulong begin = stripe_start(size, 0); begin < end; begin += BATCH) {
        Key ranks[BATCH];
        uint entries[BATCH];
        load_batch(in.keys + begin, end - begin, flip, ranks);
        find_entries(&cut->digit, ranks, entries);
        const uint batch = (uint)min(end - begin, (ulong)BATCH);
        _Pragma("unroll 8") for (size_t i = 0; i < batch; ++i) {
            const ulong target = cursors[cut->digit.table[entries[i]]]++;
            out.keys[target] = (Stored)ranks[i];
            PREFETCH_FOR_STORE(out.keys + target + 64 / sizeof(Stored));
            if (VALUE_BITS) {
                out.values[target] = value_at(in, begin + i);
                PREFETCH_FOR_STORE(out.values + target + 64 / sizeof(Value));
            }
        }
    }
}

// Buckets of one value can be any size, so all work-items share each of them.
INLINE void fill_single_valued(global const Cut* cut, Arrays scratch, Arrays home, Key flip) {
    ROLLED for (uint bucket = 0; bucket < cut->digit.fan; ++bucket) {
        if (cut->digit.single_valued[bucket]) {
            const ulong size = cut->starts[bucket + 1] - cut->starts[bucket];
            const ulong begin = cut->starts[bucket] + stripe_start(size, 0);
            const ulong end = cut->starts[bucket] + stripe_start(size, 1);
            if (home.keys) {
                fill_keys(home.keys + begin, end - begin, decode(cut->digit.splitters[bucket], flip));
            }
            copy_values(scratch, home.values, begin, end);
        }
    }
}

// `warm` is room for `warm_size` entries for each work-item, which stays in its cache. A larger bucket
// works in `roomy` instead. Without `was_cut` the input is small, and is one bucket for one work-item. Buckets
// from the place `needed` on are left unsorted.
WORKER_KERNEL void finish(REGION_PARAMETER(tables), uint was_cut, ulong workspaces, ARRAYS_PARAMETER(in),
                          ARRAYS_PARAMETER(scratch), ARRAYS_PARAMETER(home), ARRAYS_PARAMETER(roomy),
                          ARRAYS_PARAMETER(warm), ulong warm_size, BOUNDS_PARAMETER, ulong flip, uint leaf_goal,
                          ulong needed, uint seed) {
    WORK_ALONE()
    const ulong size = BOUNDS.count;
    global uchar* tables = REGION(tables);
    global Cut* cut = was_cut ? CUT(tables) : 0;
    const Arrays scratch = ARRAYS(scratch);
    const Arrays home = ARRAYS(home);
    if (!cut) {
        copy_as_ranks(ARRAYS(in), 0, scratch, size, flip);
    } else if (!follows(tables, SPLIT, seed) || (cut->trends & ~cut->broken)) {
        return;
    } else {
        fill_single_valued(cut, scratch, home, flip);
    }
    global Workspace* space = (global Workspace*)(tables + workspaces + get_group_id(0) * WORKSPACE_BYTES);
    const uint buckets = cut ? cut->digit.fan : 1;
    for (uint bucket = cut ? atomic_inc(&cut->next_bucket) : 0; bucket < buckets;
         bucket = cut ? atomic_inc(&cut->next_bucket) : 1) {
        const ulong begin = cut ? cut->starts[bucket] : 0;
        const ulong length = cut ? cut->starts[bucket + 1] - begin : size;
        if (length > 0 && begin < needed && !(cut && cut->digit.single_valued[bucket])) {
            const Arrays second = length <= warm_size ? advance(ARRAYS(warm), get_group_id(0) * warm_size)
                                                      : advance(ARRAYS(roomy), begin);
            sort_bucket(advance(scratch, begin), second, advance(home, begin), length, leaf_goal, flip, space);
        }
    }
}
