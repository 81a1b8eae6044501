// Ranks a tile's entries by bucket, stably: count, lay out, check, repair.
//
// Each wave counts its own entries by local atomics, which gives stable ranks if the device serves them in lane order.
// OpenCL promises no such thing, so the order that they give is checked, and a merge sort repairs it.
//
// The including file first defines TILE, BUCKETS, COLUMN_BITS (a work-item looks after 1, 2 or 4 buckets at a time),
// RAGGED (most tiles end in a wave that is only partly full), and what
// TileMerge.h asks for.
#include "block/Counting.h"
#include "block/TileMerge.h"
#include "core/Records.h"

#if TILE > GROUP * RUN && (TILE > 2 * GROUP * RUN || GROUP % 4 != 0)
#error "a tile has up to two runs for each work-item, and only one in the smallest groups"
#endif

// A column is the counters of neighbouring buckets.
#if COLUMN_BITS == 2
typedef uint4 Column;
#define TOTAL_OF SUM_OF_FOUR
#define STARTS_OF STARTS_OF_FOUR
#elif COLUMN_BITS == 1
typedef uint2 Column;
#define TOTAL_OF(size) ((size).x + (size).y)
#define STARTS_OF(size, start) (uint2)(start, (start) + (size).x)
#else
typedef uint Column;
#define TOTAL_OF(size) (size)
#define STARTS_OF(size, start) (start)
#endif
#define COLUMNS (BUCKETS >> COLUMN_BITS)
#define COLUMNS_EACH CEIL_DIV(COLUMNS, GROUP)
#define FOR_MY_COLUMNS(j, column, buckets)                                     \
    UNROLL for (uint j = 0, column = ITEM_ID * COLUMNS_EACH; j < COLUMNS_EACH; \
                ++j, ++column) if (column << COLUMN_BITS < (buckets))

// The counters have 16 bits. The earlier teams of waves have the low halves of the rows, and the later teams the high
// ones, so that one addition sums both.
#define COUNTER_ROWS CEIL_DIV(TEAMS, 2)
#define MY_ROW(counters) ((local uint*)(counters)->rows[TEAM % COUNTER_ROWS])
#define MY_HALF (TEAM / COUNTER_ROWS * 16)

typedef struct {
    Column rows[COUNTER_ROWS][COLUMNS];
    Count spare[SCAN_TERMS];
} Counters;

INLINE void clear_counters(local Counters* counters, uint buckets) {
    FOR_MY_COLUMNS(j, column, buckets) {
        UNROLL for (uint row = 0; row < COUNTER_ROWS; ++row) {
            counters->rows[row][column] = 0;
        }
    }
}

// Counts the entries that a work-item holds, `most` at most, of a tile of `size`. The macro BUCKET(i) gives the bucket
// of each, and KEEP(i, rank) gets its rank among its team's entries in that bucket. The constant `clumps` says whether
// neighbours often share a bucket. A barrier comes before it, and another after.
#define COUNT_IN_TEAM(counters, held, most, size, clumps, BUCKET, KEEP)                                             \
    local uint* const my_row = MY_ROW(counters);                                                                    \
    const uint my_half = MY_HALF;                                                                                   \
    IN_TURN(                                                                                                        \
        due, held,                                                                                                  \
        if ((clumps) && wave_counts_together(due, most, size, BUCKET(0))) {                                         \
            FOR_ROWS(i, most, most, KEEP(i, HALF_AT(count_entry(my_row, BUCKET(i), 1U << my_half, true), my_half))) \
        } else if (RAGGED) {                                                                                        \
            FOR_GUARDED_ROWS(i, has, due, most, WAVE_IS_FULL(due, most, size), KEEP(i, RANK_OF(BUCKET(i), has)))    \
        } else {FOR_SOME_OR_ALL(i, due, most, WAVE_IS_FULL(due, most, size), KEEP(i, RANK_OF(BUCKET(i), true)))})
#define RANK_OF(bucket, counts) HALF_AT(atomic_add(my_row + (bucket), (counts) ? 1U << my_half : 0), my_half)

// The same for buckets in an array of TILE / GROUP, all of them valid. Each moves to the high half, and gets its rank
// in the low one.
INLINE void rank_in_team(local Counters* counters, uint* bucket, uint held, uint size, bool clumps) {
#define UNRANKED(i) bucket[i]
#define ADD_RANK(i, rank) bucket[i] = JOIN_HALVES(bucket[i], rank)
    COUNT_IN_TEAM(counters, held, TILE / GROUP, size, clumps, UNRANKED, ADD_RANK)
}

#define SIZE_OF(halves) (LOW_HALF(halves) + HIGH_HALF(halves))

// Sums each of this work-item's columns, in two halves, and returns where the first starts in the ranked tile.
INLINE uint size_columns(local Counters* counters, uint buckets, Column* halves) {
    uint sum = 0;
    FOR_MY_COLUMNS(j, column, buckets) {
        halves[j] = 0;
        UNROLL for (uint row = 0; row < COUNTER_ROWS; ++row) {
            halves[j] += counters->rows[row][column];
        }
        sum += TOTAL_OF(SIZE_OF(halves[j]));
    }
    return (uint)group_scan(sum, (local uint*)counters->spare);
}

// Turns the counters into where each team's entries start, which TEAM_START then gives.
INLINE void lay_out_columns(local Counters* counters, uint buckets, const Column* halves, uint start) {
    FOR_MY_COLUMNS(j, column, buckets) {
        const Column size = SIZE_OF(halves[j]);
        Column next = STARTS_OF(size, start) * 0x10001 + (halves[j] << 16);
        UNROLL for (uint row = 0; row < COUNTER_ROWS; ++row) {
            const Column counts = counters->rows[row][column];
            counters->rows[row][column] = next;
            next += counts;
        }
        start += TOTAL_OF(size);
    }
    SYNC();
}

// Where this team's starts are, for TEAM_START.
INLINE uint team_origin(local const Counters* counters) {
    uint origin = LOCAL_ORIGIN(counters) + TEAM % COUNTER_ROWS * sizeof(counters->rows[0]) + MY_HALF / 8;
    KEEP_WORD(origin);
    return origin;
}
#define TEAM_START(counters, origin, bucket) LOCAL_AT(ushort, counters, (origin) + 4 * (bucket))

// A barrier comes before it. `disordered` starts at 0, and `zero` is for FRESH_IDS.
INLINE bool is_in_order(local const Item* tile, uint size, local uint* disordered, uint zero) {
    ON_GPU_RETURN_VALUE_IF(size == 0, true)
    FRESH_IDS(zero)
    bool falls = false;
    UNROLL for (uint part = 0; part < TILE; part += GROUP * RUN) {
        const uint first = part + ITEM_ID * RUN;
        if (first < size) {
            local const Item* run = tile + SLOT(first);
            UNROLL for (uint i = 1; i < RUN; ++i) {
                falls |= run[i] < run[i - 1];
            }
            falls |= first > 0 && run[0] < tile[SLOT(first - 1)];
        }
    }
    if (falls) {
        atomic_or(disordered, 1U);
    }
    SYNC();
    return *disordered == 0;
}

// A merge sort takes one run for each work-item. A longer tile is four quarters, and sorts of two neighbours order
// those as odd-even transposition does.
INLINE void repair_tile(local Item* tile, uint size) {
#if TILE <= GROUP * RUN
    merge_sort_tile(tile, size);
#else
    ROLLED for (uint round = 0; round < 6; ++round) {
        const uint begin = min(2 * round % 3 * (GROUP * RUN / 2), size);
        merge_sort_tile(tile + SLOT(begin), min(size - begin, (uint)(GROUP * RUN)));
    }
#endif
}

// For a profile, in which `tally` is not null: counts a tile, and whether it needed the merge sort.
INLINE void tally_tile(global uint* tally, bool repaired) {
    if (tally && ITEM_ID == 0) {
        atomic_inc(tally + TILES_SORTED);
        atomic_add(tally + TILES_REPAIRED, repaired ? 1U : 0U);
    }
}
