// Groups a tile of keys alone. They need no stability, so all work-items share one counter for each bucket.
#include "block/Counting.h"

typedef struct {
    uint4 counters[MAX_FAN / 4];
    union {
        Key keys[TILE];
        Count spare[SCAN_TERMS];
    } shared;
} Grouping;

#define STARTS(grouping) ((local uint*)(grouping)->counters)

// A work-item looks after neighbouring buckets, in fours.
#define FOURS_EACH CEIL_DIV(MAX_FAN / 4, GROUP)
#define FOR_MY_FOURS(four, fan) \
    UNROLL for (uint j = 0, four = ITEM_ID * FOURS_EACH; j < FOURS_EACH; ++j, ++four) if (4 * four < (fan))

INLINE void clear_grouping(uint fan, local Grouping* space) {
    FOR_MY_FOURS(four, fan) {
        space->counters[four] = 0;
    }
}

// Leaves where each run starts in STARTS, and packs the keys' buckets two to a word. Counting again in write_runs()
// takes fewer registers than keeping each key's place, which leaves room for more groups.
INLINE void count_runs(const Key* key, uint* bucket, uint size, uint fan, local Grouping* space) {
    FOR_HELD(i, count_held(FIRST_HELD(ITEMS), LANES, size, ITEMS), ITEMS, atomic_inc(STARTS(space) + bucket[i]))
    UNROLL for (uint i = 0; i < ITEMS; i += 2) {
        bucket[i / 2] = JOIN_HALVES(bucket[min(i + 1, ITEMS - 1U)], bucket[i]);
        KEEP_WORD(bucket[i / 2]);
    }
    SYNC();
    uint sum = 0;
    FOR_MY_FOURS(four, fan) {
        sum += SUM_OF_FOUR(space->counters[four]);
    }
    uint start = (uint)group_scan(sum, (local uint*)space->shared.spare);
    FOR_MY_FOURS(four, fan) {
        const uint4 counts = space->counters[four];
        space->counters[four] = STARTS_OF_FOUR(counts, start);
        start += SUM_OF_FOUR(counts);
    }
    SYNC();
}

INLINE void scatter_keys(const Key* key, uint held, const uint* buckets, bool together, local Grouping* space) {
    FOR_HELD(i, held, ITEMS, const uint place = count_entry(STARTS(space), PACKED_AT(buckets, i), 1, together);
             space->shared.keys[place] = key[i])
}

// Unless the tile is `unsettled`, its offsets tell every key, and nothing is written.
INLINE void write_runs(const Key* key, const uint* buckets, uint size, global Stored* out, Key flip,
                       local const uint* unsettled, local Grouping* space) {
    SYNC_GLOBAL();
    size = *unsettled ? size : 0;
    ON_GPU_RETURN_IF(size == 0)
    const uint held = count_held(FIRST_HELD(ITEMS), LANES, size, ITEMS);
    if (wave_counts_together(held, ITEMS, size, PACKED_AT(buckets, 0))) {
        scatter_keys(key, ITEMS, buckets, true, space);
    } else {
        scatter_keys(key, held, buckets, false, space);
    }
    SYNC();
    const uint id = ITEM_ID;
    FOR_HELD(i, count_held(id, GROUP, size, ITEMS), ITEMS,
             (out + id)[i * GROUP] = decode((space->shared.keys + id)[i * GROUP], flip))
}
