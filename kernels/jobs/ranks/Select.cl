// Finds keys at given ranks, in about two reads of the keys.
//
// A sample gives a narrow window that almost surely holds the wanted key. A pass over all the keys counts those below
// the window, and those within it into bins; the bin with the wanted rank is the next window. Once a window holds few
// keys, a pass collects them, and one work-group finishes. The host launches as many passes as any keys could need, and
// the spare ones do nothing.
#include "block/Stripes.h"
#include "block/Window.h"
#include "core/Sampling.h"
#include "jobs/ranks/Wanted.h"

#define SEARCH(index) ((global Search*)REGION(searches) + (index))
#define SHORTLIST(index) ((global Key*)REGION(shortlists) + (ulong)(index)*SHORTLIST_KEYS)

// Narrows a window on `size` codes, until it has one value, or no more than `enough` of them.
INLINE Window select_among(global const Key* codes, uint size, Window window, uint enough, local WindowSpace* space) {
    ON_GPU_RETURN_VALUE_IF(size == 0, window)
    ROLLED while (true) {
        clear_window_bins(space);
        SYNC();
        const uint shift = bin_shift(window);
        _Pragma("unroll 4") for (uint i = ITEM_ID; i < size; i += GROUP) {
            count_in_window(window, shift, codes[i], space);
        }
        SYNC();
        window = narrow_window(window, space);
        if (size == 0 || window.low == window.high || window.size <= enough) {
            return window;
        }
    }
}

INLINE void set_search(global Search* search, Key low, Key high, uint rank, uint step) {
    for (uint bin = ITEM_ID; bin < BINS; bin += GROUP) {
        search->bins[bin] = 0;
    }
    if (ITEM_ID == 0) {
        search->low = low;
        search->high = high;
        search->rank = rank;
        search->step = step;
        search->below = search->collected = 0;
    }
}

// One work-group starts one search. With null `ranks`, the one rank is `only_rank`.
ANY_KERNEL void start_search(BOUNDS_PARAMETER, KEYS_PARAMETER(in), global const ulong* ranks, ulong ranks_at,
                             ulong only_rank, uint each, uint quantiles, REGION_PARAMETER(searches),
                             REGION_PARAMETER(shortlists), KEYS_PARAMETER(out), ulong flip, uint seed) {
    OPEN_KERNEL()
    local WindowSpace space;
    const uint index = get_group_id(0);
    const Bounds bounds = BOUNDS;
    const Span segment = span_of_segment(bounds, index / each);
    const ulong size = segment.end - segment.begin;
    const ulong rank = wanted_rank(bounds, index / each, size, ranks ? ranks[ranks_at + index % each] : only_rank,
                                   quantiles, KEYS(out) + index);
    const uint samples = rank != NO_RANK && size > SAMPLE_KEYS ? SAMPLE_KEYS : 0;
    Window window = {KEY_MAX, 0, 0, samples};
    _Pragma("unroll 4") for (uint i = ITEM_ID; i < samples; i += GROUP) {
        const Key key = encode(KEYS(in)[segment.begin + sample_position(i, ULONG_MAX / SAMPLE_KEYS, size, seed)], flip);
        SHORTLIST(index)[i] = key;
        window.low = min(window.low, key);
        window.high = max(window.high, key);
    }
    group_extent(&window.low, &window.high, space.spare);
    // The wanted key's place in the sample is binomial. The window reaches three deviations each way, and a little
    // more.
    const float share = samples > 0 ? (float)rank / (float)size : 0;
    const uint middle = min((uint)(share * SAMPLE_KEYS), SAMPLE_KEYS - 1U);
    const uint reach = (uint)(3 * sqrt(max(share * (1 - share), 0.0F) * SAMPLE_KEYS)) + 2;
    window.rank = middle - min(reach, middle);
    const Key low = select_among(SHORTLIST(index), samples, window, 16, &space).low;
    window.rank = min(middle + reach, SAMPLE_KEYS - 1U);
    const Key high = select_among(SHORTLIST(index), samples, window, 16, &space).high;
    const uint step = samples > 0 ? SEARCH_COUNTS : SEARCH_COLLECTS;
    set_search(SEARCH(index), samples > 0 ? low : 0, samples > 0 ? high : KEY_MAX, (uint)rank,
               rank != NO_RANK ? step : SEARCH_DONE);
}

// Counts or collects the keys of `part` for one search.
INLINE void pass_over(global const Stored* keys, Span part, global Search* search, global Key* shortlist, Key flip,
                      local WindowSpace* space) {
    const uint step = part.begin < part.end ? search->step : SEARCH_DONE;
    ON_GPU_RETURN_IF(step == SEARCH_DONE)
    const Window window = {(Key)search->low, (Key)search->high, 0, 0};
    const uint shift = bin_shift(window);
    clear_window_bins(space);
    SYNC();
    // The first vector is cut short, so that the others are aligned.
    const ulong aligned = part.begin + -(size_t)(keys + part.begin) % sizeof(EightStored) / sizeof(Stored);
    const bool one_value = window.low == window.high && step == SEARCH_COUNTS;
    uint below = 0;
    uint tied = 0;
    for (ulong next = aligned + 8 * ITEM_ID; step != SEARCH_DONE && next < part.end + 8; next += 8 * GROUP) {
        const ulong at = next == aligned ? part.begin : next - 8;
        const ulong end = min(next, part.end);
        const Eight codes = load_eight_codes(keys, at, max(end, 1UL), flip);
        const uint real = lanes_before(at, end);
        below += popcount(LANE_BITS(codes < window.low) & real);
        const uint inside = LANE_BITS(codes - window.low <= window.high - window.low) & real;
        tied += one_value ? popcount(inside) : 0;
        ROLLED for (uint left = one_value ? 0 : inside; left != 0; left &= left - 1) {
            const Key key = encode(keys[at + zeros_below(left)], flip);
            if (step == SEARCH_COUNTS) {
                add_locally(space->bins + (uint)((key - window.low) >> shift), 1U);
            } else {
                shortlist[atomic_inc(&search->collected) % SHORTLIST_KEYS] = key;
            }
        }
    }
    if (tied > 0) {
        add_locally(space->bins, tied);
    }
    uint before;
    below = group_sum(below, &before, space->spare);
    if (ITEM_ID == 0 && step == SEARCH_COUNTS) {
        atomic_add(&search->below, below);
    }
    for (uint bin = ITEM_ID; step == SEARCH_COUNTS && bin < BINS; bin += GROUP) {
        if (space->bins[bin] > 0) {
            atomic_add(search->bins + bin, space->bins[bin]);
        }
    }
    SYNC();
}

// A work-group takes one stripe of the keys and one of the `each` ranks, in all the segments that the stripe meets.
ANY_KERNEL void search_keys(BOUNDS_PARAMETER, KEYS_PARAMETER(in), uint each, REGION_PARAMETER(searches),
                            REGION_PARAMETER(shortlists), ulong flip) {
    OPEN_KERNEL()
    local WindowSpace space;
    const Bounds bounds = BOUNDS;
    const ulong length = CEIL_DIV(bounds.count, get_num_groups(0) / each * STRIPE_UNIT) * STRIPE_UNIT;
    const ulong begin = get_group_id(0) / each * length;
    const ulong last = first_segment_from(bounds, begin + length);
    const ulong first = max(first_segment_from(bounds, begin), 1UL) - 1;
    ROLLED for (ulong segment = first; WHILE_BUSY(segment < last, segment == first); ++segment) {
        const Span whole = span_of_segment(bounds, segment);
        const Span part = {max(whole.begin, begin), min(whole.end, begin + length)};
        const ulong index = segment * each + get_group_id(0) % each;
        pass_over(KEYS(in), part, SEARCH(index), SHORTLIST(index), flip, &space);
    }
}

// One work-group takes one search on, after a pass.
ANY_KERNEL void follow_search(BOUNDS_PARAMETER, uint each, REGION_PARAMETER(searches), REGION_PARAMETER(shortlists),
                              KEYS_PARAMETER(out), ulong flip) {
    OPEN_KERNEL()
    local WindowSpace space;
    const uint index = get_group_id(0);
    global Search* search = SEARCH(index);
    const uint step = search->step;
    ON_GPU_RETURN_IF(step == SEARCH_DONE)
    const Span segment = span_of_segment(BOUNDS, index / each);
    const uint rank = search->rank;
    const uint below = search->below;
    const uint collected = step == SEARCH_COLLECTS ? min(search->collected, (uint)SHORTLIST_KEYS) : 0;
    const Window old = {(Key)search->low, (Key)search->high, rank - below, 0};
    uint share = 0;
    for (uint bin = ITEM_ID; bin < BINS; bin += GROUP) {
        share += space.bins[bin] = search->bins[bin];
    }
    uint before;
    const uint inside = group_sum(share, &before, space.spare);
    Window next = narrow_window(old, &space);
    // Where the sample misled, the key lies to one side of the window.
    if (rank < below) {
        const Window lower = {0, old.low - 1, rank, below};
        next = lower;
    } else if (rank - below >= inside) {
        const Window higher = {old.high + 1, KEY_MAX, rank - below - inside,
                               (uint)(segment.end - segment.begin) - below - inside};
        next = higher;
    }
    next = select_among(SHORTLIST(index), rank < collected ? collected : 0, step == SEARCH_COLLECTS ? old : next, 0,
                        &space);
    const bool found = step != SEARCH_DONE && next.low == next.high;
    if (found && ITEM_ID == 0) {
        KEYS(out)[index] = decode(next.low, flip);
    }
    SYNC_GLOBAL();
    const bool few = next.size <= SHORTLIST_KEYS;
    set_search(search, next.low, next.high, few ? next.rank : rank,
               found || step != SEARCH_COUNTS ? SEARCH_DONE : (few ? SEARCH_COLLECTS : SEARCH_COUNTS));
}
