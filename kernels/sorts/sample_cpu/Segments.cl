// The segmented sort for CPUs. Each work-item asks for the next STRETCH positions, and sorts every segment that
// starts among them, so one thread sorts one segment. Those of `long_size` keys or more are listed for
// Sort.cl instead, where all threads share them.
#include "core/Bounds.h"
#include "sorts/sample_cpu/Bucket.h"

#define STRETCH 8192

// The start of `tables`.
#define PROGRESS(tables) ((global Progress*)(tables))

// One work-item. The list has `places` for as many as there can be, and the spare ones are left empty.
WORKER_KERNEL void start(REGION_PARAMETER(tables), BOUNDS_PARAMETER, REGION_PARAMETER(listed), uint places,
                         ulong long_size) {
    WORK_ALONE()
    global uchar* tables = REGION(tables);
    global Span* list = (global Span*)REGION(listed);
    const Bounds bounds = BOUNDS;
    uint bad = 0;
    uint listed = 0;
    for (ulong segment = 0; (offsets || places > 0) && segment < bounds.segments; ++segment) {
        const Span span = {segment_begin(bounds, segment), segment_begin(bounds, segment + 1)};
        bad |= is_bad(bounds, span.begin, span.end);
        if (span.end - span.begin >= long_size && listed < places) {
            list[listed++] = span;
        }
    }
    for (listed = bad ? 0 : listed; listed < places; ++listed) {
        list[listed].begin = list[listed].end = 0;
    }
    PROGRESS(tables)->next_stretch = 0;
    PROGRESS(tables)->bad = bad;
    if (bad) {
        report(bounds.faults, BAD_OFFSETS);
    }
}

// `warm` has two arrays of `warm_size` entries for each work-item. A longer segment works in `scratch` and `roomy`.
WORKER_KERNEL void sort_segments(REGION_PARAMETER(tables), ulong workspaces, BOUNDS_PARAMETER, ARRAYS_PARAMETER(in),
                                 ARRAYS_PARAMETER(scratch), ARRAYS_PARAMETER(home), ARRAYS_PARAMETER(roomy),
                                 ARRAYS_PARAMETER(warm), ulong warm_size, ulong flip, uint leaf_goal, ulong long_size) {
    WORK_ALONE()
    global uchar* tables = REGION(tables);
    const Bounds bounds = BOUNDS;
    const Arrays mine = advance(ARRAYS(warm), get_group_id(0) * 2 * warm_size);
    global Workspace* space = (global Workspace*)(tables + workspaces + get_group_id(0) * WORKSPACE_BYTES);
    for (ulong from; !PROGRESS(tables)->bad &&
                     (from = (ulong)atomic_inc(&PROGRESS(tables)->next_stretch) * STRETCH) < bounds.count;) {
        const ulong last = first_segment_from(bounds, from + STRETCH);
        for (ulong segment = first_segment_from(bounds, from); segment < last; ++segment) {
            const ulong begin = segment_begin(bounds, segment);
            const ulong size = segment_begin(bounds, segment + 1) - begin;
            if (size >= long_size) {
                continue;
            }
            const Arrays home = advance(ARRAYS(home), begin);
            const Arrays first = size <= warm_size ? mine : advance(ARRAYS(scratch), begin);
            const Arrays second = size <= warm_size ? advance(mine, warm_size) : advance(ARRAYS(roomy), begin);
            copy_as_codes(ARRAYS(in), begin, first, size, flip);
            if (size > LEAF) {
                sort_bucket(first, second, home, size, leaf_goal, flip, space);
            } else if (size > 1) {
                // Without tickets the network writes whole vectors, which would reach the next segment.
                sort_leaf(first, TICKETS ? home : second, (uint)size, flip);
                for (uint i = 0; !TICKETS && i < size; ++i) {
                    home.keys[i] = second.keys[i];
                }
            } else if (size == 1) {
                const Arrays single = {in_keys + in_keys_at + begin, first.values};
                move_entry(single, 0, home, 0);
            }
        }
    }
}
