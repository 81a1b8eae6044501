// Reduces by key in one launch, while each work-group can hold its tile and keys are equal only if their bits are. The
// groups publish their edges, meet, and write their runs. If the meeting is abandoned, the last group takes all the
// tiles in turn.
#include "block/Meetings.h"
#include "jobs/reduce/Tile.h"

// Each group publishes these, and `runs` counts only its own. A tile in which no run starts is all head.
#define EDGES ((global Edges*)REGION(edges))

// Returns the number of runs that start in the tile.
INLINE uint open_tile(global const Label* labels, global const Stored* values, uint tile, uint count, Key flip,
                      local TileSpace* space) {
    uint marks[MARKS_EACH];
    for (uint i = 0; i < MARKS_EACH; ++i) {
        const uint at = tile * TILE + MY_EIGHT(i);
        marks[i] = 0;
        if (at < count) {
            Label label[9];
            UNROLL for (uint lane = 0; lane < 9; ++lane) {
                label[lane] = labels[clamp(at + lane, 1U, count) - 1];
            }
            marks[i] = at == 0;
            UNROLL for (uint lane = 0; lane < 8; ++lane) {
                marks[i] |= label[lane] != label[lane + 1] ? 1U << lane : 0;
            }
        }
    }
    load_tile(values, tile * TILE, min((tile + 1) * TILE, count), flip, &space->pyramid);
    const uint found = list_starts(marks, space);
    raise_from(TILE / 8, &space->pyramid);
    return found;
}

// Writes the runs that start in an open tile, which are none unless `found`. Returns the number in all tiles.
INLINE uint close_tile(global const Label* labels, global const Edges* edges, uint tiles, uint tile, uint found,
                       Listing out, local TileSpace* space, local uint* shared) {
    const Edges none = {NOTHING, NOTHING, 0};
    const Edges other = ITEM_ID < tiles ? edges[ITEM_ID] : none;
    uint before;
    const uint runs = group_sum((uint)other.runs, &before, space->spare);
    if (ITEM_ID == tile) {
        shared[0] = before;
        shared[1] = tiles;
    }
    SYNC();
    if (ITEM_ID > tile && other.runs > 0 && before == shared[0] + found) {
        shared[1] = ITEM_ID;
    }
    list_runs(labels + tile * TILE, found, shared[0], out, space);
    SYNC();

    // Only tiles without a start lie within the last run.
    const uint next = shared[1];
    const uint last = shared[0] + found - 1;
    for (uint node = ITEM_ID; node < TILE; node += GROUP) {
        space->pyramid.nodes[TILE + node] = node < GROUP ? other.head : NOTHING;
    }
    raise_from(TILE, &space->pyramid);
    if (ITEM_ID == tile && found > 0 && last < out.room) {
        const Number after = space->pyramid.nodes[TILE + next];
        out.results[last] = result_of(sum_between(other.tail, tile + 1, next, after, &space->pyramid), out.flip);
    }
    SYNC();
    return runs;
}

// There are no more groups than one has work-items.
GROUP_KERNEL void reduce_at_once(BOUNDS_PARAMETER, global const Label* labels, ulong labels_at, KEYS_PARAMETER(in),
                                 REGION_PARAMETER(edges), LISTING_PARAMETER, global Value* number, ulong number_at,
                                 MEETINGS_PARAMETER) {
    local TileSpace space;
    local MeetingSpace meeting;
    local uint shared[2];
    const uint count = (uint)BOUNDS.count;
    const Listing out = LISTING;
    Meetings meetings = MEETINGS;
    labels += labels_at;
    const uint mine = open_tile(labels, KEYS(in), get_group_id(0), count, flip, &space);
    if (ITEM_ID == 0) {
        EDGES[get_group_id(0)].head = sum_of_part(0, &space);
        EDGES[get_group_id(0)].runs = mine;
    }
    if (ITEM_ID == GROUP / 2) {
        EDGES[get_group_id(0)].tail = sum_of_part(mine, &space);
    }
    arrive(meetings, true);
    await_others(&meetings, true, &meeting);
    const uint departed = announce_departure(meetings, true);
    uint runs = close_tile(labels, EDGES, meetings.together ? get_num_groups(0) : 0, get_group_id(0),
                           meetings.together ? mine : 0, out, &space, shared);
    if (meetings.together && get_global_id(0) == 0) {
        report_runs(runs, room, number + number_at, FAULTS);
    }

    const bool alone = leave(meetings, departed, &meeting);
    ON_GPU_RETURN_IF(!alone)
    const uint tiles = alone ? get_num_groups(0) : 0;
    ROLLED for (uint tile = 0; WHILE_BUSY(tile < tiles, tile == 0); ++tile) {
        const uint found = open_tile(labels, KEYS(in), tile, alone ? count : 0, flip, &space);
        runs = close_tile(labels, EDGES, tiles, tile, found, out, &space, shared);
    }
    if (alone && ITEM_ID == 0) {
        report_runs(runs, room, number + number_at, FAULTS);
    }
}
