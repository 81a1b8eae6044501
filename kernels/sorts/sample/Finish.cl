// The end of the sample sort: one work-group sorts one bucket in local memory and writes it home.
//
// A bucket too large for that is cut into pieces, which are sorted into the scratch arrays and then
// merged home. Sampling keeps such buckets rare and their pieces few. A small input is treated as one
// such bucket, with no level before it.
//
// Build options: AHEAD (how many tasks ahead to prefetch; 0 for none), LOOPS (a group may take several tasks),
// MAY_BE_SOLE (the first of several levels may have been the last), LOCAL_BYTES (what the host has planned for).
#include "sorts/sample/Lists.h"

#if !defined(AHEAD) || !defined(LOOPS) || !defined(MAY_BE_SOLE)
#error "AHEAD, LOOPS and MAY_BE_SOLE must be set"
#endif

#if VALUE_BITS
#define ITEM_BITS 64
#define TIE_BITS (GROUP > 512 ? 14 : GROUP > 256 ? 13 : 12)
#else
#define ITEM_BITS CODE_BITS
#define TIE_BITS 0
#endif
#include "block/TileSort.h"

#if VALUE_BITS
#include "sorts/sample/FinishPairs.h"
#else
#include "sorts/sample/FinishKeys.h"
#endif

MUST_FIT(FinishSpace, LOCAL_BYTES)

// One wave starts fetching a later task's keys, and this task's values.
INLINE void prefetch_entries(Arrays in, global const Task* later, ulong begin, uint size) {
    if (WAVE == WAVES - 1) {
        const Task next = *later;
        const uint bytes = next.least != next.most ? (uint)min(next.size, (ulong)TILE) * sizeof(Stored) : 0;
        ROLLED for (uint at = 128 * LANE; at < bytes; at += 128 * LANES) {
            prefetch_line((global const uchar*)(in.keys + next.begin) + at);
        }
        ROLLED for (uint at = 128 * LANE; VALUE_BITS > 0 && in.values && at < size * sizeof(Value); at += 128 * LANES) {
            prefetch_line((global const uchar*)(in.values + begin) + at);
        }
    }
}

GROUP_KERNEL void finish(REGION_PARAMETER(tables), ulong list, Task whole, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(home),
                         ARRAYS_PARAMETER(scratch), ulong flip, global uint* tally) {
    local FinishSpace space;
    global uchar* tables = REGION(tables);
    const uint tasks = tables ? LENGTHS(tables)->tasks : whole.pieces;
    const Arrays in = MAY_BE_SOLE && LENGTHS(tables)->sole ? ARRAYS(scratch) : ARRAYS(in);
    uint index = get_group_id(0);
    ROLLED while (true) {
        const Task none = {0, 0, 0, 0, 0, 1};
        const Task listed = find_task(tables, list, whole, index);
        const Task task = index < tasks ? listed : none;
        ON_GPU_RETURN_IF(index >= tasks)
        const uint full = piece_size(task);
        const ulong begin = task.begin + (ulong)task.piece * full;
        const uint size = size_of_piece(task, full, task.piece);
        if (AHEAD > 0 && tables && index < tasks) {
            prefetch_entries(in, LIST(Task, tables, list) + min(index + AHEAD, tasks - 1), begin, size);
        }
        const bool single_valued = task.least == task.most;
        if (single_valued) {
            copy_entries(in, ARRAYS(home), begin, size, true, decode((Key)task.least, flip));
        }
        sort_piece(in, task.pieces == 1 ? ARRAYS(home) : ARRAYS(scratch), begin, single_valued ? 0 : size, flip, tally,
                   &space);
        index += get_num_groups(0);
        ON_GPU_RETURN_IF(index >= tasks)
        SYNC();
        if (!LOOPS) {
            break;
        }
    }
}
