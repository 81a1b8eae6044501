// Sorts up to some 30,000 entries in one launch, whatever their keys, by finding each one's place at once.
//
// Each work-group sorts a few neighbouring entries of its own, and then searches every other key among those. Counting
// where the others fall gives its own entries' places. The groups meet, so that all have read before any writes. If
// the meeting is abandoned they write to spare arrays, which the last group copies.
#include "block/Meetings.h"
#include "core/Bounds.h"
#include "sorts/few/Records.h"

#define SLOTS (OWN_ENTRIES + 1)
// The keys that a work-item searches side by side.
#define SEARCHES 8

typedef char each_slot_needs_a_work_item[GROUP % SLOTS == 0 ? 1 : -1];

typedef struct {
    Key own[SLOTS];      // in their input order
    Key tree[SLOTS];     // in sorted order, as a search tree whose node n has the children 2n and 2n + 1
    uint ranks[SLOTS];   // of each among the group's own
    uint others[SLOTS];  // the other keys that come just before each rank. The last slot counts for none.
    uint spare[SPARE_WORDS];
    MeetingSpace meeting;
} FewSpace;

INLINE uint node_of_rank(uint rank) {
    return (SLOTS + rank + 1) >> (zeros_below(rank + 1) + 1);
}

// Several work-items share the comparisons of one entry.
INLINE void rank_own(uint size, local FewSpace* space) {
    const uint mine = ITEM_ID % SLOTS;
    const Key key = space->own[mine];
    uint before = 0;
    _Pragma("unroll 8") for (uint other = ITEM_ID / SLOTS; other < (mine < size ? size : 0); other += GROUP / SLOTS) {
        before += (space->own[other] < key) | ((space->own[other] == key) & (other < mine));
    }
    atomic_add(space->ranks + mine, before);
}

// Counts where the keys outside [begin, end) fall. Those before `begin` go before equal keys of the group's own.
INLINE void count_others(global const KeyCell* keys, uint count, uint begin, uint end, Key flip,
                         local FewSpace* space) {
    ROLLED for (uint first = ITEM_ID; first < count; first += SEARCHES * GROUP) {
        Key key[SEARCHES];
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {
            key[i] = encode(KEY_IN(keys[min(first + i * GROUP, count - 1)]), flip);
        }
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {
            const uint at = first + i * GROUP;
            // An earlier key is searched as the next lower one, unless there is none.
            const Key sought = key[i] - (at < begin);
            uint node = 1;
            UNROLL for (uint level = 1; level < SLOTS; level *= 2) {
                node += node + (space->tree[node] <= sought);
            }
            const uint slot = ((at < begin) & (key[i] == 0)) ? 0 : node - SLOTS;
            key[i] = ((at < count) & (at - begin >= end - begin)) ? slot : OWN_ENTRIES;
        }
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {
            atomic_inc(space->others + (uint)key[i]);
        }
    }
}

// `out` has no keys if none are wanted.
GROUP_KERNEL void sort_few(BOUNDS_PARAMETER, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(out), ARRAYS_PARAMETER(spare),
                           ulong flip, MEETINGS_PARAMETER) {
    local FewSpace space;
    const uint count = (uint)BOUNDS.count;
    const uint each = CEIL_DIV(count, (uint)get_num_groups(0));
    const uint begin = min((uint)get_group_id(0) * each, count);
    const uint size = min(count - begin, each);
    const bool holds = ITEM_ID < size;
    const Stored key = holds ? KEY_IN(KEYS(in)[begin + ITEM_ID]) : 0;
    const Value value = holds && VALUE_BITS > 0 ? value_at(ARRAYS(in), begin + ITEM_ID) : 0;
    if (ITEM_ID < SLOTS) {
        space.own[ITEM_ID] = encode(key, flip);
        space.tree[ITEM_ID] = KEY_MAX;
        space.ranks[ITEM_ID] = space.others[ITEM_ID] = 0;
    }
    SYNC();
    rank_own(size, &space);
    SYNC();
    const uint rank = holds ? space.ranks[ITEM_ID] : 0;
    if (holds) {
        space.tree[node_of_rank(rank)] = encode(key, flip);
    }
    SYNC();
    count_others(KEYS(in), size > 0 ? count : 0, begin, begin + size, flip, &space);

    Meetings meetings = MEETINGS;
    arrive(meetings, true);
    const uint others = ITEM_ID < SLOTS ? space.others[ITEM_ID] : 0;
    const uint up_to_here = group_scan(others, space.spare) + others;
    if (ITEM_ID < SLOTS) {
        space.others[ITEM_ID] = up_to_here;
    }
    await_others(&meetings, true, &space.meeting);
    const uint departed = announce_departure(meetings, true);
    const Arrays to = meetings.together ? ARRAYS(out) : ARRAYS(spare);
    if (holds && to.keys) {
        KEY_IN(to.keys[rank + space.others[rank]]) = key;
    }
    if (holds && VALUE_BITS > 0) {
        VALUE_IN(to.values[rank + space.others[rank]]) = value;
    }
    const bool alone = leave(meetings, departed, &space.meeting);
    ROLLED for (uint at = ITEM_ID; alone && at < count; at += GROUP) {
        move_entry(ARRAYS(spare), at, ARRAYS(out), at);
    }
}
