// The end of the radix sort: one work-group sorts one bucket in local memory and writes it home.
//
// A bucket too large for that is cut into pieces, which are sorted into the scratch arrays and then
// merged home. Sampling keeps such buckets rare and their pieces few. A small input is treated as one
// such bucket, with no radix level before it.
//
// Build options: AHEAD (how many tasks ahead to prefetch; 0 for none), LOOPS (a group may take several tasks).
#include "gpu/Items.h"
#include "gpu/Lists.h"
#include "gpu/TileSort.h"

INLINE void sort_piece(Arrays in, Arrays out, ulong begin, uint size, Key flip, local TileSpace* space) {
    uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    Item item[RUN] = {0};
    global const Stored* keys_in = in.keys + begin + first;
    FOR_HELD(i, held, RUN, item[i] = make_item(encode(keys_in[i * LANES], flip), first + i * LANES))
    sort_tile(item, held, size, space);
    first = FIRST_HELD(RUN);

    local const Item* tile = space->shared.tile;
    if (!VALUE_BITS || out.keys) {
        global Stored* keys_out = out.keys + begin + first;
        FOR_HELD(i, held, RUN, keys_out[i * LANES] = decode(item_key(tile[SLOT_AFTER(first, i * LANES)]), flip))
    }
#if VALUE_BITS
    uint source[RUN] = {0};
    Value value[RUN] = {0};
    FOR_HELD(i, held, RUN, source[i] = item_position(tile[SLOT_AFTER(first, i * LANES)]))
    LOAD_VALUES(value, in, begin + first, held, RUN)
    SYNC();
    FOR_HELD(i, held, RUN, space->shared.values[first + i * LANES] = value[i])
    SYNC();
    global Value* values_out = out.values + begin + first;
    FOR_HELD(i, held, RUN, values_out[i * LANES] = space->shared.values[source[i]])
#endif
}

// One wave starts fetching a later task's keys, and this task's values.
INLINE void prefetch_entries(Arrays in, global const Task* later, ulong begin, uint size) {
    if (WAVE == WAVES - 1) {
        const uint bytes = later ? (uint)min(later->size, (ulong)TILE) * sizeof(Stored) : 0;
        ROLLED for (uint at = 128 * LANE; at < bytes; at += 128 * LANES) {
            prefetch_line((global const uchar*)(in.keys + later->begin) + at);
        }
        ROLLED for (uint at = 128 * LANE; VALUE_BITS > 0 && in.values && at < size * sizeof(Value); at += 128 * LANES) {
            prefetch_line((global const uchar*)(in.values + begin) + at);
        }
    }
}

GROUP_KERNEL void finish(global uchar* tables, ulong list, Task whole, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(home),
                         ARRAYS_PARAMETER(scratch), ulong flip) {
    local TileSpace space;
    const uint tasks = tables ? LENGTHS->tasks : whole.pieces;
    uint index = get_group_id(0);
    ROLLED do {
        const Task none = {0, 0, 0, 1, 1, 0};
        const Task listed = find_task(tables, list, whole, index);
        const Task task = index < tasks ? listed : none;
        MAY_LEAVE_IF(index >= tasks)
        const uint full = piece_size(task);
        const ulong begin = task.begin + (ulong)task.piece * full;
        const uint size = size_of_piece(task, full, task.piece);
        if (AHEAD > 0 && tables) {
            prefetch_entries(ARRAYS(in), index + AHEAD < tasks ? LIST(Task, list) + index + AHEAD : 0, begin, size);
        }
        if (task.pinned) {
            copy_entries(ARRAYS(in), ARRAYS(home), begin, size);
        }
        sort_piece(ARRAYS(in), task.pieces == 1 ? ARRAYS(home) : ARRAYS(scratch), begin, task.pinned ? 0 : size, flip,
                   &space);
        index += get_num_groups(0);
        MAY_LEAVE_IF(index >= tasks)
        SYNC();
    }
    while (LOOPS)
        ;
}
