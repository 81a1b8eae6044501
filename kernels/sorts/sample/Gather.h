// Reads a task's entries into registers: a row of LANES at a time, whether they lie side by side or in runs. A
// work-item that gets any fills up its array with its first.
//
// Build options: GATHERS (a level has carved them). The including file first defines TILE, ITEMS and JOINS.
#include "sorts/sample/Walk.h"

#ifndef GATHERS
#error "GATHERS must be 0 or 1"
#endif

#if GATHERS

// A map from a position in the task to where its entry lies. Each run has a bit in `marks` at its first position, and
// its shift at that position in an array of TILE shifts. A run also starts anew with each word of marks.
typedef struct {
    WalkSpace walk;
    uint marks[CEIL_DIV(TILE, 32)];
} RunMap;

// Neighbouring buckets lie side by side in every tile. Whichever run enters a cache line fetches one further on.
INLINE void prefetch_ahead(Arrays from, uint ahead, Run run) {
    const Count end = run.end + run.shift;
    if (ahead > 0 && (run.begin + run.shift ^ end) >= 16) {
        prefetch_line((global const uchar*)(from.keys + (end + ahead)));
        if (VALUE_BITS) {
            prefetch_line((global const uchar*)(from.values + (end + ahead + (PAIRED ? 128 / sizeof(KeyCell) : 0))));
        }
    }
}

INLINE void map_run(uint begin, uint end, Count shift, local RunMap* map, local Count* shifts) {
    atomic_or(map->marks + begin / 32, 1U << begin % 32);
    shifts[begin] = shift;
    uint position = (begin | 31) + 1;
    // Keys that are nearly in order make runs as long as a tile.
    ROLLED for (; position + 7 * 32 < end; position += 8 * 32) {
        UNROLL for (uint word = 0; word < 8; ++word) {
            (shifts + position)[word * 32] = shift;
        }
    }
    ROLLED for (; position < end; position += 32) {
        shifts[position] = shift;
    }
}

// Maps `size` entries of the runs, from the `first` on. `from` starts at their base. The walk stops at the last round
// that it needs, so a later call can go on from there.
INLINE void map_runs(global const uchar* tables, Arrays from, Runs runs, Walk* walk, Count first, uint size,
                     local RunMap* map, local Count* shifts) {
    ROLLED for (uint word = ITEM_ID; word * 32 < size; word += GROUP) {
        map->marks[word] = 1;
    }
    ROLLED while (true) {
        Run run[RUNS_EACH];
        find_runs(tables, runs, *walk, run, &map->walk);
        UNROLL for (uint j = 0; j < RUNS_EACH; ++j) {
            const uint begin = (uint)min(max(run[j].begin, first) - first, (Count)size);
            const uint end = (uint)min(max(run[j].end, first) - first, (Count)size);
            if (begin < end) {
                prefetch_ahead(from, runs.ahead, run[j]);
                map_run(begin, end, run[j].shift + first, map, shifts);
            }
        }
        SYNC();
        const Count entries = map->walk.entries;
        if (entries >= first + size || walk->runs + ROUND_RUNS >= runs_in_all(runs)) {
            return;
        }
        walk->runs += ROUND_RUNS;
        walk->entries = entries;
    }
}

// Where the entry at `first + offset` lies, after the base of the runs. For whole words of `offset`, all but one step
// folds to constant distances.
INLINE Count source_at(uint first, uint offset, local const RunMap* map, local const Count* shifts) {
    const uint bit = (first + offset % 32) % 32;
    local const uint* marks = map->marks + (first + offset % 32) / 32;
    const uint run = (first + offset % 32 - 31) + (31 - clz(marks[offset / 32] << (31 - bit)));
    return (shifts + run)[offset / 32 * 32] + first + offset;
}

// Where this work-item's entries of a task lie.
typedef struct {
    Arrays from;
    Count at[ITEMS];
    uint held;
} Sources;

// Finds `size` entries of a task after the `skipped`, unless they are keys that its bounds tell. The shifts' memory
// is free after the next barrier.
INLINE void find_sources(global const uchar* tables, Arrays in, Task task, Count skipped, uint size, Sources* sources,
                         local RunMap* map, local Count* shifts) {
    const uint wanted = VALUE_BITS || !IS_SINGLE_VALUED(task) ? size : 0;
    ON_GPU_RETURN_IF(wanted == 0)
    Walk walk = {0, 0};
    Arrays from = {in.keys + task.runs.base, in.values + (VALUE_BITS ? task.runs.base : 0)};
    KEEP_POINTER(from.keys);
    KEEP_POINTER(from.values);
    map_runs(tables, from, task.runs, &walk, task.skip + skipped, wanted, map, shifts);
    const uint first = FIRST_HELD(ITEMS);
    const uint held = count_held(first, LANES, wanted, ITEMS);
    FOR_GUARDED_ROWS(i, has, held, ITEMS, held == ITEMS,
                     sources->at[i] = source_at(first, has ? i * LANES : 0, map, shifts))
    sources->from = from;
    sources->held = held;
}

INLINE void gather_keys(const Sources* sources, Key* key) {
    FOR_ROWS(i, sources->held, ITEMS, key[i] = KEY_IN(sources->from.keys[sources->at[i]]));
}

INLINE void gather_values(const Sources* sources, Value* value) {
    FOR_ROWS(i, VALUE_BITS ? sources->held : 0, ITEMS, value[i] = VALUE_IN(sources->from.values[sources->at[i]]));
}

// Paired records bring their keys even if those are not `wanted`.
INLINE void gather_entries(const Sources* sources, bool wanted, Key* key, Value* value) {
#if PAIRED
    FOR_ROWS(i, sources->held, ITEMS, load_record(sources->from.keys + sources->at[i], key + i, value + i));
#else
    if (wanted) {
        gather_keys(sources, key);
    }
    gather_values(sources, value);
#endif
}

#endif

// Reads this work-item's elements of `size` that lie side by side.
#define LOAD_ROWS(array, PART, size, element)                \
    const uint first = FIRST_HELD(ITEMS);                    \
    const uint held = count_held(first, LANES, size, ITEMS); \
    FOR_GUARDED_ROWS(i, has, held, ITEMS, held == ITEMS, (element)[i] = PART(((array) + first)[has ? i * LANES : 0]))

INLINE void load_keys(global const KeyCell* keys, uint size, Key* key) {
    LOAD_ROWS(keys, KEY_IN, size, key);
}

INLINE void load_values(global const ValueCell* values, uint size, Value* value) {
    LOAD_ROWS(values, VALUE_IN, size, value);
}

// The readers give the keys' own bits, so that nothing waits for a load before all are under way.
INLINE void encode_keys(Key* key, uint size, Key flip) {
    FOR_ROWS(i, count_held(FIRST_HELD(ITEMS), LANES, size, ITEMS), ITEMS, key[i] = encode((Stored)key[i], flip))
}
