// Lets all the work-groups of a launch meet. OpenCL does not promise that they run at the same time, so no meeting is
// certain to take place, and no wait is longer than `patience` polls.
//
// Each meeting has a word that counts the arrivals. A group whose patience ends marks the word as abandoned, by a
// compare-and-swap that fails if another has arrived meanwhile. So either all groups pass a meeting, or none does.
// Groups leave after their last meeting, or an abandoned one. The last to leave sees all that the others wrote. It
// clears the words for the next launch, and finishes alone whatever is left to do.
//
// Every work-item must call these. They hold barriers.
#include "block/Group.h"
#include "core/Records.h"

#define ABANDONED (1U << 31)
#define DEPARTURES MOST_MEETINGS

typedef struct {
    global uint* words;
    uint patience;
    uint doomed;  // the number of a meeting to abandon on purpose, as trials and tests do
    uint number;  // of the meeting that comes next, or is under way
    bool together;
} Meetings;

// What a group's first work-item has learnt for the others.
typedef struct {
    uint passed, last;
} MeetingSpace;

#define MEETINGS_PARAMETER uint patience, uint doomed
#define MEETINGS open_meetings(error_flag, patience, doomed)

INLINE Meetings open_meetings(global uint* error_flag, MEETINGS_PARAMETER) {
    const Meetings meetings = {error_flag + FIRST_MEETING, patience, doomed, 0, true};
    return meetings;
}

// What the group has written so far is seen by all that pass this meeting. Unless it is `due`, this is only a barrier.
INLINE void arrive(Meetings meetings, bool due) {
    SYNC_GLOBAL();
    if (ITEM_ID == 0 && meetings.together && due) {
        if (meetings.number == meetings.doomed) {
            atomic_or(meetings.words + meetings.number, ABANDONED);
        }
        count_after_writes(meetings.words + meetings.number);
    }
}

INLINE bool all_arrive(global uint* word, uint patience) {
    uint seen = read_before_reads(word);
    ROLLED for (uint polls = 1; seen < get_num_groups(0) && polls < patience; ++polls) {
        seen = read_before_reads(word);
    }
    // Each failure is due to another group's arrival, so this ends.
    ROLLED while (seen < get_num_groups(0)) {
        const uint found = atomic_cmpxchg(word, seen, seen | ABANDONED);
        seen = found == seen ? ABANDONED : read_before_reads(word);
    }
    return seen < ABANDONED;
}

// Follows arrive(), with any work in between that does not need the others.
INLINE void await_others(Meetings* meetings, bool due, local MeetingSpace* space) {
    due = due && meetings->together;
    if (ITEM_ID == 0 && due) {
        space->passed = all_arrive(meetings->words + meetings->number, meetings->patience);
    }
    SYNC_GLOBAL();
    meetings->together = due ? space->passed != 0 : meetings->together;
    meetings->number += due;
}

// Once the group has passed its last meeting, if `due`. The result is for leave(), and need not be waited for till
// then.
INLINE uint announce_departure(Meetings meetings, bool due) {
    return ITEM_ID == 0 && meetings.together && due ? atomic_inc(meetings.words + DEPARTURES) : 0;
}

// Comes after all of the group's work. Returns whether this group must finish the job alone.
INLINE bool leave(Meetings meetings, uint departed, local MeetingSpace* space) {
    if (ON_CPU || !meetings.together) {
        SYNC_GLOBAL();
    }
    if (ITEM_ID == 0) {
        if (!meetings.together) {
            order_memory();
            departed = atomic_inc(meetings.words + DEPARTURES);
            order_memory();
        }
        space->last = departed + 1 == get_num_groups(0);
        for (uint word = 0; space->last && word <= meetings.number; ++word) {
            meetings.words[word < meetings.number ? word : DEPARTURES] = 0;
        }
    }
    ON_GPU_RETURN_VALUE_IF(meetings.together, false)
    SYNC_GLOBAL();
    return !meetings.together && space->last;
}
