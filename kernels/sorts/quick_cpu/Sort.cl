// The sort of 32-bit keys alone, for CPUs that can part a vector at a pivot in a few instructions. Its time hardly
// depends on the keys, and repeats only shorten it.
//
// A sample gives the buckets. `carve` takes one block of the input at a time, and splits it into a run for each bucket,
// in a core's cache. `finish` takes one bucket at a time, gathers its runs, and sorts them by quicksort.
#include "sorts/quick_cpu/Quicksort.h"
#include "vector/Trends.h"

// `warm` has `block_keys` of room for each worker, which is at least SPARE_KEYS.
#define CARVING_PARAMETER REGION_PARAMETER(tables), uint fan, uint block_keys, KEYS_PARAMETER(warm)
#define CARVING ((global Carving*)REGION(tables))
#define TOTALS(worker) ((global ulong*)(CARVING + 1) + (worker) * (fan + 1UL))
#define EDGES(block) ((global uint*)TOTALS(get_num_groups(0)) + (block) * (fan + 1UL))
#define MY_WARM (KEYS(warm) + get_group_id(0) * block_keys)

// The greatest code that the buckets before `end` can hold, if they hold any.
INLINE uint most_before(global const Carving* carving, uint end, uint fan) {
    return end < fan ? carving->least[end] - 1 : KEY_MAX;
}

// One work-item. The sample lies in `scratch`.
WORKER_KERNEL void sample(CARVING_PARAMETER, KEYS_PARAMETER(in), KEYS_PARAMETER(scratch), BOUNDS_PARAMETER, ulong flip,
                          uint seed) {
    WORK_ALONE()
    global Carving* carving = CARVING;
    const ulong size = BOUNDS.count;
    if (size == 0) {
        void_stamps(carving->stamps, seed);
        return;
    }
    const uint samples = OVERSAMPLING * fan;
    global uint* sampled = KEYS(scratch);
    uint broken = 0;
    ROLLED for (uint i = 0; i < samples; ++i) {
        sampled[i] = encode(KEYS(in)[sample_position(i, ULONG_MAX / samples, size, seed)], flip);
    }
    ROLLED for (uint i = 1; i < samples; ++i) {
        broken |= trends_broken(sampled[i - 1], sampled[i]);
    }
    quicksort(sampled, samples, 0, KEY_MAX, MY_WARM, flip);
    carving->least[0] = 0;
    ROLLED for (uint bucket = 1; bucket < fan; ++bucket) {
        // A key that is sampled for two buckets in a row gets one to itself.
        const uint at = OVERSAMPLING * bucket;
        carving->least[bucket] =
            add_sat(encode(sampled[at], flip), (uint)(bucket > 1 && sampled[at] == sampled[at - OVERSAMPLING]));
    }
    carving->trends = (RISING | FALLING) & ~broken;
    carving->broken = carving->next_block = carving->next_bucket = 0;
    carving->stamps[SAMPLED] = seed;
}

// If the sample is in order or in reverse order, tests whether all the keys are.
WORKER_KERNEL void test_order(CARVING_PARAMETER, KEYS_PARAMETER(in), BOUNDS_PARAMETER, ulong flip, uint seed) {
    WORK_ALONE()
    const Span all = {0, BOUNDS.count};
    if (follows(CARVING->stamps, SAMPLED, seed)) {
        atomic_or(&CARVING->broken, test_stripe(KEYS(in), all, CARVING->trends, flip));
    }
}

// Halves every range of buckets, level by level, from one array to the other by turns. The runs end in `runs`. Those
// of one value are only counted.
INLINE void carve_block(global const Carving* carving, uint fan, global uint* keys, uint size, global uint* runs,
                        global uint* warm, global uint* edges, uint flip) {
    const bool odd_levels = (fan & 0xAAAAAAAA) != 0;
    global uint* from = odd_levels ? warm : runs;
    global uint* to = odd_levels ? runs : warm;
    const Arrays in = {keys, 0};
    const Arrays first = {from, 0};
    copy_as_codes(in, 0, first, size, flip);
    edges[0] = 0;
    edges[fan] = size;
    ROLLED for (uint step = fan; step > 1; step /= 2) {
        ROLLED for (uint bucket = 0; bucket < fan; bucket += step) {
            const uint begin = edges[bucket];
            const uint length = edges[bucket + step] - begin;
            const uint least = carving->least[bucket];
            const uint pivot = carving->least[bucket + step / 2];
            const bool settled = length == 0 || least == most_before(carving, bucket + step, fan);
            edges[bucket + step / 2] = begin + (settled ? (least < pivot ? length : 0)
                                                        : (uint)split_apart(from + begin, length, pivot, to + begin));
        }
        global uint* const next = from;
        from = to;
        to = next;
    }
}

WORKER_KERNEL void carve(CARVING_PARAMETER, KEYS_PARAMETER(in), KEYS_PARAMETER(scratch), KEYS_PARAMETER(home),
                         BOUNDS_PARAMETER, ulong flip, uint seed) {
    WORK_ALONE()
    global Carving* carving = CARVING;
    const Span all = {0, BOUNDS.count};
    if (!follows(carving->stamps, TESTED, seed)) {
        return;
    }
    if (carving->trends & ~carving->broken) {
        const Arrays in = {KEYS(in), 0};
        const Arrays home = {KEYS(home), 0};
        follow_trend(carving->trends & ~carving->broken, in, home, all);
        return;
    }
    global ulong* totals = TOTALS(get_group_id(0));
    for (uint bucket = 0; bucket <= fan; ++bucket) {
        totals[bucket] = 0;
    }
    ROLLED for (ulong block; (block = atomic_inc(&carving->next_block)) * block_keys < all.end;) {
        const ulong begin = block * block_keys;
        carve_block(carving, fan, KEYS(in) + begin, (uint)min(all.end - begin, (ulong)block_keys),
                    KEYS(scratch) + begin, MY_WARM, EDGES(block), flip);
        for (uint bucket = 0; bucket <= fan; ++bucket) {
            totals[bucket] += EDGES(block)[bucket];
        }
    }
}

// Where a bucket lies in the result, which the sums of its edges tell.
INLINE Span span_of_bucket(global const ulong* totals, uint fan, uint bucket) {
    Span span = {0, 0};
    ROLLED for (uint worker = 0; worker < get_num_groups(0); ++worker, totals += fan + 1) {
        span.begin += totals[bucket];
        span.end += totals[bucket + 1];
    }
    return span;
}

// The runs that are asked for before their turn.
#define AHEAD 4

// `edges` is the bucket's column of that table.
INLINE void gather_runs(global const uint* runs, ulong blocks, uint block_keys, global const uint* edges, uint fan,
                        global uint* to) {
    ROLLED for (ulong block = 0; block < blocks; ++block) {
        const ulong later = min(block + AHEAD, blocks - 1);
        global const uint* ahead = edges + later * (fan + 1);
        PREFETCH_FOR_LOAD(edges + min(later + AHEAD, blocks - 1) * (fan + 1));
        ROLLED for (uint at = ahead[0]; at < min(ahead[1] + WIDTH - 1, ahead[0] + 16 * WIDTH); at += WIDTH) {
            PREFETCH_FOR_LOAD(runs + later * block_keys + at);
        }
        global const uint* run = runs + block * block_keys + edges[block * (fan + 1)];
        const uint length = edges[block * (fan + 1) + 1] - edges[block * (fan + 1)];
        store_first(load_first(run, length % WIDTH), to, length % WIDTH);
        ROLLED for (uint i = length % WIDTH; i < length; i += WIDTH) {
            STORE(LOAD(run + i), to + i);
        }
        to += length;
    }
}

// With a fan of 0 the input is small, and one work-item sorts it.
WORKER_KERNEL void finish(CARVING_PARAMETER, KEYS_PARAMETER(in), KEYS_PARAMETER(scratch), KEYS_PARAMETER(home),
                          BOUNDS_PARAMETER, ulong flip, uint seed) {
    WORK_ALONE()
    global Carving* carving = CARVING;
    const ulong size = BOUNDS.count;
    if (fan == 0) {
        const Arrays in = {KEYS(in), 0};
        const Arrays home = {KEYS(home), 0};
        copy_as_codes(in, 0, home, size, flip);
        quicksort(home.keys, size, 0, KEY_MAX, MY_WARM, flip);
        return;
    }
    if (!follows(carving->stamps, COUNTED, seed) || (carving->trends & ~carving->broken)) {
        return;
    }
    // Buckets of one value can be any size, so all work-items share each of them.
    ROLLED for (uint bucket = 0; bucket < fan; ++bucket) {
        if (carving->least[bucket] == most_before(carving, bucket + 1, fan)) {
            const Span stripe = stripe_of(span_of_bucket(TOTALS(0), fan, bucket));
            fill_keys(KEYS(home) + stripe.begin, stripe.end - stripe.begin, decode(carving->least[bucket], flip));
        }
    }
    ROLLED for (uint bucket; (bucket = atomic_inc(&carving->next_bucket)) < fan;) {
        const Span span = span_of_bucket(TOTALS(0), fan, bucket);
        const uint most = most_before(carving, bucket + 1, fan);
        if (span.begin < span.end && carving->least[bucket] != most) {
            gather_runs(KEYS(scratch), CEIL_DIV(size, block_keys), block_keys, EDGES(0) + bucket, fan,
                        KEYS(home) + span.begin);
            quicksort(KEYS(home) + span.begin, span.end - span.begin, carving->least[bucket], most, MY_WARM, flip);
        }
    }
}
