// Narrow waves share counters, so that their number does not depend on the width. A team is the waves of 32
// neighbouring work-items, and they take turns at its counters, from the first on.
#include "block/Group.h"

#define TURNS ((GROUP < 32 ? GROUP : 32) / LANES)
#define TEAMS (WAVES / TURNS)
#define TEAM (WAVE / TURNS)

// Whether each lane of this wave holds the `most` entries that it can, in a tile of `size`. The first test
// keeps the lanes of a partial wave from parting at the second.
#define WAVE_IS_FULL(held, most, size) ((WAVE + 1) * LANES * (most) <= (size) && (held) == (most))

// As FOR_HELD, in turns, and with all the lanes of a wave on one branch. Every work-item must reach it.
#if TURNS == 1
#define FOR_HELD_IN_TURN FOR_SOME_OR_ALL
#else
#define FOR_HELD_IN_TURN(i, held, most, full, statements)            \
    ROLLED for (uint turn = 0; turn < TURNS; ++turn) {               \
        const uint due = WAVE % TURNS == turn ? (held) : 0;          \
        FOR_SOME_OR_ALL(i, due, most, due > 0 && (full), statements) \
        SYNC();                                                      \
    }
#endif
