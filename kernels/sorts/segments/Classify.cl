// The bookkeeping of a segmented sort: lists the segments by class, and hands the longer classes to the
// sample sort's kernels. One work-item takes one segment.
#include "sorts/sample/Lists.h"
#include "sorts/segments/Classes.h"

GROUP_KERNEL void clear_census(REGION_PARAMETER(lists)) {
    global uint* lists = (global uint*)REGION(lists);
    for (uint i = ITEM_ID; i < sizeof(Census) / sizeof(uint); i += GROUP) {
        lists[i] = 0;
    }
}

// A group claims a stretch of each list at once, which also keeps neighbouring segments together.
GROUP_KERNEL void classify(REGION_PARAMETER(lists), Classes classes, BOUNDS_PARAMETER) {
    local uint sizes[CLASSES];
    global uint* lists = (global uint*)REGION(lists);
    const Bounds bounds = BOUNDS;
    for (uint i = ITEM_ID; i < CLASSES; i += GROUP) {
        sizes[i] = 0;
    }
    SYNC();
    const ulong segment = (ulong)get_group_id(0) * GROUP + ITEM_ID;
    ulong length = 0;
    if (segment < bounds.segments) {
        const ulong begin = segment_begin(bounds, segment);
        const ulong end = segment_begin(bounds, segment + 1);
        if (is_bad(bounds, begin, end)) {
            atomic_or(&CENSUS(lists)->bad, 1U);
            report(bounds.faults, BAD_OFFSETS);
        }
        length = end - begin;
    }
    uint which = 0;
    ulong list = 0;
    ulong list_end = 0;
    UNROLL for (uint i = CLASSES; i-- > 0;) {
        if (length > 0 && length <= classes.longest[i]) {
            which = i;
            list = classes.lists[i];
            list_end = classes.lists[i + 1];
        }
    }
    const uint place = list_end > 0 ? atomic_inc(sizes + which) : 0;
    SYNC();
    for (uint i = ITEM_ID; i < CLASSES; i += GROUP) {
        sizes[i] = sizes[i] > 0 ? atomic_add(CENSUS(lists)->sizes + i, sizes[i]) : 0;
    }
    SYNC();
    // Only bad offsets can outgrow a list.
    if (list + sizes[which] + place < list_end) {
        lists[list + sizes[which] + place] = (uint)segment;
    }
}

// Writes one class to the list at `target` in `tables`: as tasks for `finish`, or else as a first level's partitions.
GROUP_KERNEL void hand_over(REGION_PARAMETER(lists), ulong list, uint row_class, uint which, BOUNDS_PARAMETER,
                            REGION_PARAMETER(tables), ulong target, uint as_tasks) {
    global uint* lists = (global uint*)REGION(lists);
    global uchar* tables = REGION(tables);
    const Bounds bounds = BOUNDS;
    const uint size = class_size(lists, bounds, row_class, which);
    const uint index = get_group_id(0) * GROUP + ITEM_ID;
    if (index == 0) {
        clear_lengths(tables);
        *(as_tasks ? &LENGTHS(tables)->tasks : LENGTHS(tables)->partitions) = size;
    }
    if (index < size) {
        const uint segment = listed_segment(lists, bounds, list, index);
        const ulong begin = segment_begin(bounds, segment);
        const Task task = plain_task(begin, segment_begin(bounds, segment + 1UL) - begin);
        if (as_tasks) {
            LIST(Task, tables, target)[index] = task;
        } else {
            list_partition(LIST(Partition, tables, target) + index, task, 0);
        }
    }
}
