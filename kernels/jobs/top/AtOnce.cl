// Top-k of one range in one launch, by all of the device.
//
// The keys are read as rows of a table, and each work-group has LANES of its columns. The groups publish each column's
// leader, and meet. At least k entries are no later than the k-th leader, and usually few more. The groups list those,
// meet again, and each finds the places of a share of the list. Neighbouring keys lie in different columns, so sorted
// or clustered keys list no more than random ones.
//
// If a meeting is abandoned or the list overflows, the last group picks the first k alone.
#include "block/Meetings.h"
#include "jobs/top/Pick.h"

// The rows that a work-item reads side by side.
#define ROWS_AT_ONCE 8

typedef struct {
    Key keys[ROOM];
    uint ids[ROOM];
    uint filled;
} Entries;

typedef struct {
    Entries leaders, candidates;
} Tables;

typedef struct {
    PickSpace pick;
    MeetingSpace meeting;
    uint first_place;
} TopSpace;

INLINE uint columns(void) {
    return (uint)get_num_groups(0) * LANES;
}

// This work-item reads the keys from here on, at steps of WAVES rows.
INLINE uint first_id(void) {
    return WAVE * columns() + (uint)get_group_id(0) * LANES + LANE;
}

// The first of a work-item's entries, or else one that follows every real one.
INLINE Entry first_of_mine(global const Stored* keys, uint count, Key flip) {
    Entry first = {KEY_MAX, UINT_MAX};
    const uint step = WAVES * columns();
    ROLLED for (uint id = first_id(); id < count; id += ROWS_AT_ONCE * step) {
        Key key[ROWS_AT_ONCE];
        UNROLL for (uint i = 0; i < ROWS_AT_ONCE; ++i) {
            key[i] = id + i * step < count ? encode(keys[id + i * step], flip) : KEY_MAX;
        }
        UNROLL for (uint i = 0; i < ROWS_AT_ONCE; ++i) {
            const Entry entry = {key[i], id + i * step};
            if ((entry.id < count) & is_within(entry.key, entry.id, first)) {
                first = entry;
            }
        }
    }
    return first;
}

INLINE void publish_leaders(Entry mine, global Entries* leaders, local Shortlist* list) {
    list->keys[ITEM_ID] = mine.key;
    list->ids[ITEM_ID] = mine.id;
    SYNC();
    if (WAVE == 0) {
        _Pragma("unroll 8") for (uint other = ITEM_ID + LANES; other < GROUP; other += LANES) {
            const Entry entry = {list->keys[other], list->ids[other]};
            if (is_within(entry.key, entry.id, mine)) {
                mine = entry;
            }
        }
        leaders->keys[get_group_id(0) * LANES + LANE] = mine.key;
        leaders->ids[get_group_id(0) * LANES + LANE] = mine.id;
    }
}

INLINE void fetch_entries(global const Entries* from, uint size, local Shortlist* list) {
    _Pragma("unroll 4") for (uint i = ITEM_ID; i < size; i += GROUP) {
        list->keys[i] = from->keys[i];
        list->ids[i] = from->ids[i];
    }
    SYNC();
}

// Lists this work-item's entries up to the limit in local memory, which they may overflow.
INLINE void list_mine(global const Stored* keys, uint count, Key flip, Entry limit, local Shortlist* list) {
    _Pragma("unroll 4") for (uint id = first_id(); id < count; id += WAVES * columns()) {
        const Key key = encode(keys[id], flip);
        const uint place = is_within(key, id, limit) ? atomic_inc(&list->filled) : ROOM;
        if (place < ROOM) {
            list->keys[place] = key;
            list->ids[place] = id;
        }
    }
}

INLINE void publish_candidates(bool wanted, global Entries* candidates, local TopSpace* space) {
    local const Shortlist* list = &space->pick.list;
    if (ITEM_ID == 0) {
        space->first_place = wanted ? atomic_add(&candidates->filled, list->filled) : ROOM;
    }
    SYNC();
    for (uint i = ITEM_ID; i < list->filled && space->first_place + i < ROOM; i += GROUP) {
        candidates->keys[space->first_place + i] = list->keys[i];
        candidates->ids[space->first_place + i] = list->ids[i];
    }
}

// A wave counts the entries that come before one of the list, in `picked`.
INLINE void place_share(global const Stored* keys, uint size, uint k, Arrays out, local PickSpace* space) {
    local const Shortlist* list = &space->list;
    const uint each = CEIL_DIV(size, (uint)get_num_groups(0));
    const uint begin = min((uint)get_group_id(0) * each, size);
    const uint mine = min(size - begin, each);
    ROLLED for (uint i = WAVE; i < mine; i += WAVES) {
        const Entry entry = {list->keys[begin + i], list->ids[begin + i]};
        uint up_to_it = 0;
        _Pragma("unroll 8") for (uint other = LANE; other < size; other += LANES) {
            up_to_it += is_within(list->keys[other], list->ids[other], entry);
        }
        atomic_add(space->picked + i, up_to_it);
    }
    SYNC();
    for (uint i = ITEM_ID; i < mine; i += GROUP) {
        if (space->picked[i] <= k) {
            write_picked(keys, list->ids[begin + i], 0, out, space->picked[i] - 1);
        }
    }
}

// There are from 2 groups to ROOM / LANES.
GROUP_KERNEL void pick_at_once(BOUNDS_PARAMETER, KEYS_PARAMETER(in), REGION_PARAMETER(tables), uint k,
                               ARRAYS_PARAMETER(out), ulong flip, MEETINGS_PARAMETER) {
    local TopSpace space;
    local Shortlist* list = &space.pick.list;
    global Tables* tables = (global Tables*)REGION(tables);
    const uint count = (uint)BOUNDS.count;
    const Entry mine = first_of_mine(KEYS(in), count, flip);
    publish_leaders(mine, &tables->leaders, list);
    if (get_global_id(0) == 0) {
        tables->candidates.filled = 0;
    }
    Meetings meetings = MEETINGS;
    arrive(meetings, true);
    for (uint i = ITEM_ID; i < ROOM / 2; i += GROUP) {
        space.pick.picked[i] = 0;
    }
    if (ITEM_ID == 0) {
        list->filled = 0;
    }
    await_others(&meetings, true, &space.meeting);

    // With too few leaders to choose from, every entry is listed.
    const uint leaders = meetings.together && min(count, columns()) > k + k / 4 ? min(count, columns()) : 0;
    fetch_entries(&tables->leaders, leaders, list);
    Entry limit = find_limit(leaders, k, k + k / 4, count, list);
    if (leaders == 0) {
        limit.key = KEY_MAX;
        limit.id = UINT_MAX;
    }
    list_mine(KEYS(in), meetings.together && is_within(mine.key, mine.id, limit) ? count : 0, flip, limit, list);
    SYNC();
    publish_candidates(meetings.together, &tables->candidates, &space);
    arrive(meetings, true);
    await_others(&meetings, true, &space.meeting);

    const uint candidates = meetings.together ? tables->candidates.filled : 0;
    meetings.together = meetings.together && candidates <= ROOM;
    const uint departed = announce_departure(meetings, true);
    fetch_entries(&tables->candidates, meetings.together ? candidates : 0, list);
    place_share(KEYS(in), meetings.together ? candidates : 0, k, ARRAYS(out), &space.pick);

    const bool alone = leave(meetings, departed, &space.meeting);
    ON_GPU_RETURN_IF(!alone)
    const Span all = {0, alone ? count : 0};
    const uint picked = pick_first(KEYS(in), all, 0, (uint4)0, 0, 3, k, flip, &space.pick);
    for (uint i = ITEM_ID; i < picked; i += GROUP) {
        write_picked(KEYS(in), list->ids[i], 0, ARRAYS(out), i);
    }
}
