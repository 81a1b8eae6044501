// Finds the runs of equal keys in one launch, while each work-group can hold its tile. The groups publish how many runs
// start in their tiles, meet, and write them. If the meeting is abandoned, the last group takes all the tiles in turn.
#include "block/Meetings.h"
#include "jobs/groups/Listing.h"

#define TILE (8 * GROUP)

typedef struct {
    uint spare[SPARE_WORDS];
    ushort starts[TILE];
    MeetingSpace meeting;
} RunSpace;

// Lists in local memory where runs start in the tile at `begin`, and returns their number.
INLINE uint find_starts(global const Stored* keys, uint begin, uint count, local RunSpace* space) {
    uint starts = begin + 8 * ITEM_ID < count ? run_starts(keys, begin + 8 * ITEM_ID, count) : 0;
    uint place;
    const uint runs = group_sum(popcount(starts), &place, space->spare);
    UNROLL for (uint lane = 0; lane < 8; ++lane) {
        if ((starts >> lane & 1) != 0) {
            space->starts[place++] = (ushort)(8 * ITEM_ID + lane);
        }
    }
    return runs;
}

INLINE void write_runs(global const Stored* keys, uint begin, uint runs, Listing out, uint first,
                       local const RunSpace* space) {
    const uint held = count_held(ITEM_ID, GROUP, runs, 8);
    Stored key[8];
    FOR_HELD(i, held, 8, key[i] = keys[begin + space->starts[i * GROUP + ITEM_ID]])
    FOR_HELD(i, held, 8, list_run(out, first + i * GROUP + ITEM_ID, begin + space->starts[i * GROUP + ITEM_ID], key[i]))
}

// The starts after the last run's become the count. This work-item is one of `workers`.
INLINE void end_listing(Listing out, uint runs, uint count, uint worker, uint workers, global Value* number,
                        Faults faults) {
    for (ulong run = runs + worker; run <= out.room; run += workers) {
        out.arrays.values[run] = count;
    }
    if (worker == 0) {
        report_runs(runs, out.room, number, faults);
    }
}

// `counts` has a word for each group, and there are no more groups than one has work-items.
GROUP_KERNEL void runs_at_once(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(counts), ARRAYS_PARAMETER(out),
                               ulong room, global Value* number, ulong number_at, MEETINGS_PARAMETER) {
    local RunSpace space;
    const uint count = (uint)BOUNDS.count;
    const Listing out = {ARRAYS(out), room};
    global uint* counts = (global uint*)REGION(counts);
    Meetings meetings = MEETINGS;
    const uint mine = find_starts(KEYS(in), get_group_id(0) * TILE, count, &space);
    if (ITEM_ID == 0) {
        counts[get_group_id(0)] = mine;
    }
    arrive(meetings, true);
    await_others(&meetings, true, &space.meeting);
    const uint departed = announce_departure(meetings, true);

    uint before;
    uint runs = group_sum(meetings.together && ITEM_ID < get_num_groups(0) ? counts[ITEM_ID] : 0, &before, space.spare);
    if (ITEM_ID == get_group_id(0)) {
        space.spare[0] = before;
    }
    SYNC();
    write_runs(KEYS(in), get_group_id(0) * TILE, meetings.together ? mine : 0, out, space.spare[0], &space);
    if (meetings.together) {
        end_listing(out, runs, count, get_global_id(0), get_global_size(0), number + number_at, FAULTS);
    }

    const bool alone = leave(meetings, departed, &space.meeting);
    ON_GPU_RETURN_IF(!alone)
    ROLLED for (uint begin = 0; WHILE_BUSY(alone && begin < count, begin == 0); begin += TILE) {
        const uint found = find_starts(KEYS(in), begin, alone ? count : 0, &space);
        SYNC();
        write_runs(KEYS(in), begin, found, out, runs, &space);
        runs += found;
    }
    if (alone) {
        end_listing(out, runs, count, ITEM_ID, GROUP, number + number_at, FAULTS);
    }
}
