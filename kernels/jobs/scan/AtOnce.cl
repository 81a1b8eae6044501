// A scan in one launch, while each work-group can hold its tile. The groups publish their tiles' sums, meet, and write
// their results. If the meeting is abandoned, the last group takes all the tiles in turn.
#include "block/Meetings.h"
#include "jobs/scan/Tile.h"

// Each aligned block of tiles gets its sum at its last tile.
INLINE void list_blocks(global const Number* tile_sums, ulong tile, local Number* blocks, local Number* list) {
    blocks[ITEM_ID] = ITEM_ID < tile ? tile_sums[ITEM_ID] : NOTHING;
    SYNC();
    UNROLL for (uint size = 2; size < GROUP; size *= 2) {
        if ((ITEM_ID + 1) % size == 0) {
            blocks[ITEM_ID] = blocks[ITEM_ID - size / 2] + blocks[ITEM_ID];
        }
        SYNC();
    }
    FOR_MY_BLOCKS(level, tile) {
        list[BLOCK_AT(tile, level)] = blocks[(tile >> level << level) - 1];
    }
    SYNC();
}

// There are no more groups than one has work-items.
GROUP_KERNEL void scan_at_once(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(tile_sums), RESULTS_PARAMETER,
                               MEETINGS_PARAMETER) {
    local Pyramid pyramid;
    local Number blocks[GROUP];
    local BlockList list;
    local MeetingSpace meeting;
    const ulong count = BOUNDS.count;
    const Results out = RESULTS;
    global Number* tile_sums = (global Number*)REGION(tile_sums);
    Meetings meetings = MEETINGS;
    const ulong mine = get_group_id(0) * TILE;
    load_tile(KEYS(in), mine, min(mine + TILE, count), 0, &pyramid);
    raise_from(TILE / 8, &pyramid);
    if (ITEM_ID == 0) {
        tile_sums[get_group_id(0)] = pyramid.nodes[1];
    }
    arrive(meetings, true);
    await_others(&meetings, true, &meeting);
    const uint departed = announce_departure(meetings, true);
    list_blocks(tile_sums, meetings.together ? get_group_id(0) : 0, blocks, list);
    write_sums(list, mine, meetings.together ? count : 0, count, out, &pyramid);

    const bool alone = leave(meetings, departed, &meeting);
    ON_GPU_RETURN_IF(!alone)
    const ulong end = alone ? count : 0;
    ROLLED for (ulong begin = 0; WHILE_BUSY(begin < end, begin == 0); begin += TILE) {
        load_tile(KEYS(in), begin, end, 0, &pyramid);
        raise_from(TILE / 8, &pyramid);
        list_blocks(tile_sums, begin / TILE, blocks, list);
        write_sums(list, begin, end, count, out, &pyramid);
        SYNC();
    }
}
