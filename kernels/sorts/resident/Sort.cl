// The whole sort in one launch, while each work-group's tile fits its local memory.
//
// It makes a stable pass over each digit in which the keys vary, from the lowest on. In a pass the groups read their
// tiles and publish counts, meet, write their entries to the result, and meet again. Nothing is written between a
// read and the next meeting, so at every meeting the arrays hold each entry once, in the order of the passes so far.
// If a meeting is abandoned, the last group to leave goes on alone from there.
//
// Build options: LOCAL_BYTES (what the host has planned for).
#include "block/Meetings.h"
#include "core/Bounds.h"
#include "sorts/resident/Records.h"
#include "sorts/resident/Tile.h"

typedef struct {
    TileSpace tile;
    MeetingSpace meeting;
    uint varying[2];
} SortSpace;
MUST_FIT(SortSpace, LOCAL_BYTES)

// How far the sort has got.
typedef struct {
    Arrays from;
    uint shift;  // of the digit of the next pass; KEY_BITS after the last
} Progress;

// The tables hold two sets of rows for the teams, which passes use by turns, and then a row of sizes for each group.
// A team's row sums where each bin starts in its groups' tiles, and then where the last ends. After the very first
// row come the bits that vary.
#define TEAM_ROW (BUCKETS + 8)
#define TEAM_ROWS(tables, pass) ((tables) + (pass) % 2 * MOST_TEAMS * TEAM_ROW)
#define VARYING_BITS(tables) ((tables) + BUCKETS + 2)
#define GROUP_ROWS(tables) ((tables) + 2 * MOST_TEAMS * TEAM_ROW)

INLINE void clear_team_rows(global uint* rows) {
    const uint words = CEIL_DIV((uint)get_num_groups(0), TEAM_GROUPS) * TEAM_ROW;
    ROLLED for (uint word = get_global_id(0); word < words; word += get_global_size(0)) {
        rows[word] = 0;
    }
}

INLINE void publish_bins(global uint* tables, uint pass, uint start, const uint* halves) {
    global uint* team = TEAM_ROWS(tables, pass) + get_group_id(0) / TEAM_GROUPS * TEAM_ROW;
    FOR_MY_BINS(j, bin) {
        GROUP_ROWS(tables)[get_group_id(0) * BUCKETS + bin] = SIZE_OF(halves[j]);
        start += SIZE_OF(halves[j]);
        atomic_add(team + bin + 1, start);
    }
}

// A tile's entries of one bin come after all the entries of lower bins, and after that bin's in earlier tiles.
INLINE void find_shifts(global const uint* tables, uint pass, uint start, const uint* halves, local uint* shifts) {
    const uint my_team = get_group_id(0) / TEAM_GROUPS;
    const uint teams = CEIL_DIV((uint)get_num_groups(0), TEAM_GROUPS);
    FOR_MY_BINS(j, bin) {
        uint target = 0;
        UNROLL for (uint team = 0; team < MOST_TEAMS; ++team) {
            target += team < teams ? TEAM_ROWS(tables, pass)[team * TEAM_ROW + bin + (team < my_team)] : 0;
        }
        global const uint* mates = GROUP_ROWS(tables) + my_team * TEAM_GROUPS * BUCKETS + bin;
        UNROLL for (uint mate = 0; mate + 1 < TEAM_GROUPS; ++mate) {
            target += mate < get_group_id(0) % TEAM_GROUPS ? mates[mate * BUCKETS] : 0;
        }
        shifts[bin] = target - start;
        start += SIZE_OF(halves[j]);
    }
}

// The lowest varying bit above the digit at `shift`, or else KEY_BITS.
INLINE uint next_shift(Key varying, uint shift) {
    const Key left = shift + BITS < KEY_BITS ? varying >> (shift + BITS) << (shift + BITS) : 0;
    return left != 0 ? zeros_below(left) : KEY_BITS;
}

INLINE void note_varying(Key bits, local uint* words) {
    UNROLL for (uint word = 0; word < CODE_BITS / 32; ++word) {
        or_into(words + word, (uint)((ulong)bits >> 32 * word));
    }
}

#define JOINED(words) ((Key)upsample(CODE_BITS == 64 ? (words)[1] : 0, (words)[0]))

// The first meeting is the roll call. It overlaps the first read, and comes before any write to the caller's arrays.
// The lowest digit always gets a pass, so that the varying bits can travel with its counts.
// Returns the result of announce_departure().
INLINE uint sort_together(Progress* progress, Meetings* meetings, Tile tile, Key reference, Arrays working,
                          bool wants_keys, Key flip, global uint* tables, local SortSpace* space) {
    clear_team_rows(TEAM_ROWS(tables, 0));
    clear_counters(COUNTERS(&space->tile), BUCKETS);
    arrive(*meetings, true);
    Key varying = 0;
    uint departed = 0;
    ROLLED for (uint pass = 0;; ++pass) {
        uint ticket[ITEMS] = {0};
        const Key mine = load_and_count(tile, progress->from, flip, progress->shift, reference, ticket, &space->tile);
        if (pass == 0) {
            note_varying(mine, space->varying);
        }
        await_others(meetings, pass == 0, &space->meeting);

        uint halves[COLUMNS_EACH];
        const uint start = size_columns(COUNTERS(&space->tile), BUCKETS, halves);
        if (meetings->together) {
            publish_bins(tables, pass, start, halves);
            for (uint word = ITEM_ID; pass == 0 && word < CODE_BITS / 32; word += GROUP) {
                atomic_or(VARYING_BITS(tables) + word, space->varying[word]);
            }
        }
        arrive(*meetings, true);
        sort_tickets(tile, halves, start, ticket, &space->tile);
        await_others(meetings, true, &space->meeting);

        if (meetings->together) {
            varying = pass == 0 ? JOINED(VARYING_BITS(tables)) : varying;
            find_shifts(tables, pass, start, halves, space->tile.shared.shifts);
            progress->from = working;
            progress->shift = next_shift(varying, progress->shift);
        }
        const bool goes_on = meetings->together && progress->shift < KEY_BITS;
        departed = announce_departure(*meetings, !goes_on);
        const Arrays to = {goes_on || wants_keys ? working.keys : 0, working.values};
        SYNC();
        write_tile(meetings->together ? tile.size : 0, ticket, to, &space->tile);
        ON_GPU_RETURN_VALUE_IF(!goes_on, departed)

        if (goes_on) {
            clear_team_rows(TEAM_ROWS(tables, pass + 1));
        }
        arrive(*meetings, goes_on);
        clear_counters(COUNTERS(&space->tile), BUCKETS);
        await_others(meetings, goes_on, &space->meeting);
        if (!goes_on || !meetings->together) {
            return departed;
        }
    }
}

// One pass by one group, through the spare arrays. Returns the bits that vary.
INLINE Key pass_alone(Progress progress, uint count, Arrays working, Arrays spare, Key flip, local SortSpace* space) {
    local uint* shifts = space->tile.shared.shifts;
    FOR_MY_BINS(j, bin) {
        shifts[bin] = 0;
    }
    SYNC_GLOBAL();
    const Key reference = count > 0 ? encode(KEY_IN(progress.from.keys[0]), flip) : 0;
    Key varying = 0;
    _Pragma("unroll 4") for (uint at = ITEM_ID; at < count; at += GROUP) {
        const Stored key = KEY_IN(progress.from.keys[at]);
        varying |= encode(key, flip) ^ reference;
        atomic_inc(shifts + digit_of(key, flip, progress.shift));
    }
    note_varying(varying, space->varying);
    SYNC();
    uint next[COLUMNS_EACH];
    uint sum = 0;
    FOR_MY_BINS(j, bin) {
        next[j] = sum;
        sum += shifts[bin];
    }
    const uint before = group_scan(sum, (local uint*)COUNTERS(&space->tile)->spare);

    ROLLED for (uint index = 0; WHILE_BUSY(index * TILE < count, index == 0); ++index) {
        const Tile tile = find_tile(index, ITEMS, count);
        clear_counters(COUNTERS(&space->tile), BUCKETS);
        SYNC();
        uint ticket[ITEMS] = {0};
        uint halves[COLUMNS_EACH];
        load_and_count(tile, progress.from, flip, progress.shift, 0, ticket, &space->tile);
        SYNC();
        const uint start = size_columns(COUNTERS(&space->tile), BUCKETS, halves);
        sort_tickets(tile, halves, start, ticket, &space->tile);
        SYNC();
        uint in_tile = start;
        FOR_MY_BINS(j, bin) {
            shifts[bin] = before + next[j] - in_tile;
            next[j] += SIZE_OF(halves[j]);
            in_tile += SIZE_OF(halves[j]);
        }
        SYNC();
        write_tile(tile.size, ticket, spare, &space->tile);
        SYNC_GLOBAL();
    }
    _Pragma("unroll 4") for (uint at = ITEM_ID; at < count; at += GROUP) {
        move_entry(spare, at, working, at);
    }
    return JOINED(space->varying);
}

// Passes write to `working`. Its keys are scratch unless `wants_keys`.
GROUP_KERNEL void sort_resident(BOUNDS_PARAMETER, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(working), uint wants_keys,
                                ARRAYS_PARAMETER(spare), REGION_PARAMETER(tables), ulong flip, MEETINGS_PARAMETER) {
    local SortSpace space;
    const uint count = (uint)BOUNDS.count;
    const Tile tile = find_tile(get_group_id(0), max(CEIL_DIV(count, (uint)get_global_size(0)), 1U), count);
    const Key reference = count > 0 ? encode(KEY_IN(KEYS(in)[0]), flip) : 0;
    if (ITEM_ID == 0) {
        space.varying[0] = space.varying[1] = 0;
    }
    Progress progress = {ARRAYS(in), 0};
    Meetings meetings = MEETINGS;
    const uint departed = sort_together(&progress, &meetings, tile, reference, ARRAYS(working), wants_keys, flip,
                                        (global uint*)REGION(tables), &space);

    const bool alone = leave(meetings, departed, &space.meeting);
    ON_GPU_RETURN_IF(!alone)
    ROLLED while (true) {
        const Key varying = pass_alone(progress, alone ? count : 0, ARRAYS(working), ARRAYS(spare), flip, &space);
        progress.from = ARRAYS(working);
        progress.shift = next_shift(varying, progress.shift);
        if (!alone || progress.shift == KEY_BITS) {
            break;
        }
    }
}
