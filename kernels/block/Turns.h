// Narrow waves share counters, so that their number does not depend on the width. A team is the waves of TEAM_SIZE
// neighbouring work-items, and they take turns at its counters, from the first on. Larger teams make room for more
// buckets.
//
// Build options: TEAM_SIZE, if it is not 32.
#include "block/Group.h"

#ifndef TEAM_SIZE
#define TEAM_SIZE 32
#elif !IS_POWER_OF_TWO(TEAM_SIZE) || TEAM_SIZE < 32 || (TEAM_SIZE > 32 && GROUP % TEAM_SIZE != 0)
#error "TEAM_SIZE must be a power of two from 32 on, and a group must be whole teams"
#endif

#define TURNS ((GROUP < TEAM_SIZE ? GROUP : TEAM_SIZE) / LANES)
#define TEAMS (WAVES / TURNS)
#define TEAM (WAVE / TURNS)

// Whether each lane of this wave holds the `most` entries that it can, in a tile of `size`. The first test
// keeps the lanes of a partial wave from parting at the second.
#define WAVE_IS_FULL(held, most, size) ((WAVE + 1) * LANES * (most) <= (size) && (held) == (most))

// Runs the statements for each turn. In them `due` is `held` in this wave's turn, or else 0. Every work-item must reach
// it.
#if TURNS == 1
#define IN_TURN(due, held, statements) \
    const uint due = (held);           \
    statements
#else
#define IN_TURN(due, held, statements)                      \
    ROLLED for (uint turn = 0; turn < TURNS; ++turn) {      \
        const uint due = WAVE % TURNS == turn ? (held) : 0; \
        statements;                                         \
        SYNC();                                             \
    }
#endif
