// The end of the sample sort: one work-group gathers one bucket, sorts it in local memory, and writes it home.
//
// A bucket too large for that is cut into pieces: see Overflow.h. Sampling keeps such buckets rare and their pieces
// few. With no level before it, this sorts the caller's segments, or the pieces of a small input for Merge.cl.
//
// Build options: AHEAD (how many segments ahead to prefetch; 0 for none), LOOPS (a group may take several tasks),
// HOLDS (values are gathered with the keys, and wait in registers), LOCAL_BYTES (what the host has planned for).
#if !defined(AHEAD) || !defined(LOOPS) || !defined(HOLDS)
#error "AHEAD, LOOPS and HOLDS must be set"
#endif

#include "block/TileSort.h"
#define ITEMS RUN
#define JOINS (VALUE_BITS > 0)
#include "sorts/sample/Gather.h"
#if GATHERS
#include "sorts/sample/Overflow.h"
#endif

// A record is best written at once. With KEYS_STAY, its key waits in local memory while the values pass through the
// tile. With REGATHERS_RECORDS, the second gather fetches whole records in sorted order.
#define KEYS_STAY (PAIRED && VALUE_BITS == 32 && (HOLDS || !GATHERS))
#define REGATHERS_RECORDS (PAIRED && GATHERS && !HOLDS)

typedef struct {
    union {
        TileSpace sorting;
        Count shifts[TILE];
        Value values[TILE];
    } shared;
#if GATHERS
    RunMap map;
    // These wait here, and not in the registers that the sort needs.
    ulong begin;
    uint overflows;
#endif
} FinishSpace;
MUST_FIT(FinishSpace, LOCAL_BYTES)

// One wave starts fetching a later segment's keys.
INLINE void prefetch_keys(global const KeyCell* keys, global const Task* later) {
    if (WAVE == WAVES - 1) {
        const uint bytes = (uint)later->size * sizeof(KeyCell);
        ROLLED for (uint at = 128 * LANE; at < bytes; at += 128 * LANES) {
            prefetch_line((global const uchar*)(keys + later->begin) + at);
        }
    }
}

// Writes one PART of this work-item's cells of an array, which `element` gives for each i.
#define STORE_ROWS(Type, PART, array, held, element)                   \
    FOR_GUARDED_ROWS(                                                  \
        i, has, held, RUN, (held) == RUN, const Type next = (element); \
        if (has) { PART(((array) + first)[i * LANES]) = next; })

// The same for both parts of a record.
#define STORE_RECORDS(array, held, key, value)                                                             \
    FOR_GUARDED_ROWS(                                                                                      \
        i, has, held, RUN, (held) == RUN, const Stored next_key = (key); const Value next_value = (value); \
        if (has) { store_record((array) + first + i * LANES, next_key, next_value); })

// The keys are known, so they are written while the values are on their way.
INLINE void write_single_key(uint size, Stored key, Arrays out) {
    const uint first = FIRST_HELD(RUN);
    const uint held = !VALUE_BITS || out.keys ? count_held(first, LANES, size, RUN) : 0;
    STORE_ROWS(Stored, KEY_IN, out.keys, held, key)
}

#if GATHERS
// Records bring their keys along.
INLINE void move_values(const Sources* sources, Arrays out) {
    const uint first = FIRST_HELD(RUN);
    const uint held = VALUE_BITS ? sources->held : 0;
    Key key[RUN] = {0};
    Value value[RUN] = {0};
    gather_entries(sources, false, key, value);
#if PAIRED
    STORE_RECORDS(out.keys, held, key[i], value[i])
#else
    STORE_ROWS(Value, VALUE_IN, out.values, held, value[i])
#endif
}
#endif

// Also gives the items, whose positions say where the values come from.
INLINE void write_keys(uint size, Sorted sorted, Item* item, Arrays out, Key flip, local const TileSpace* space) {
    FRESH_IDS(space->zero)
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    read_items(item, held, space);
    if (KEYS_STAY || REGATHERS_RECORDS || (VALUE_BITS && !out.keys)) {
        return;
    }
    // The same statement twice lets the compiler drop key_on()'s test from each.
    if (sorted.whole) {
        STORE_ROWS(Stored, KEY_IN, out.keys, held, decode(key_on(sorted, item[i], space), flip))
    } else {
        STORE_ROWS(Stored, KEY_IN, out.keys, held, decode(key_on(sorted, item[i], space), flip))
    }
}

#if VALUE_BITS
// An argsort has no values: each is its position after `begin`.
INLINE void write_indices(uint size, const Item* item, ulong begin, Arrays out) {
    const uint first = FIRST_HELD(RUN);
    STORE_ROWS(Value, VALUE_IN, out.values, count_held(first, LANES, size, RUN), (Value)begin + POSITION_OF(item[i]))
}

// Puts the values in order through local memory. A barrier comes before the call.
INLINE void write_values(uint size, const Item* item, const Value* value, Arrays out, Key flip,
                         local FinishSpace* space) {
    local TileSpace* sorting = &space->shared.sorting;
    local Value* values = KEYS_STAY ? (local Value*)sorting->second.tile : space->shared.values;
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    FOR_ROWS(i, held, RUN, (values + first)[i * LANES] = value[i])
    SYNC();
#if KEYS_STAY
    STORE_RECORDS(out.keys, held, decode(sorting->first.keys[POSITION_OF(item[i])], flip), values[POSITION_OF(item[i])])
#else
    STORE_ROWS(Value, VALUE_IN, out.values, held, values[POSITION_OF(item[i])])
#endif
}
#endif

#if REGATHERS_RECORDS
#define FETCHES 4

// Fetches each record by its item's position, a few at a time. A barrier comes before the call.
INLINE void write_records(global const uchar* tables, Task task, uint size, const Item* item, Arrays in, Arrays out,
                          local FinishSpace* space) {
    Walk walk = {0, 0};
    task.runs.ahead = 0;
    map_runs(tables, in, task.runs, &walk, task.skip, size, &space->map, space->shared.shifts);
    global const KeyCell* records = in.keys + task.runs.base;
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    UNROLL for (uint done = 0; done < RUN; done += FETCHES) {
        const uint some = min(held - min(held, done), (uint)FETCHES);
        Key key[FETCHES] = {0};
        Value value[FETCHES] = {0};
        FOR_HELD(i, some, FETCHES,
                 load_record(records + source_at(POSITION_OF(item[done + i]), 0, &space->map, space->shared.shifts),
                             key + i, value + i))
        FOR_HELD(i, some, FETCHES, store_record(out.keys + first + (done + i) * LANES, key[i], value[i]))
    }
}
#endif

INLINE Arrays arrays_from(Arrays arrays, ulong begin) {
    const Arrays later = {!VALUE_BITS || arrays.keys ? arrays.keys + begin : 0,
                          arrays.values + (VALUE_BITS ? begin : 0)};
    return later;
}

// `listed` is null for a piece of a small input.
INLINE void finish_task(global const uchar* tables, global const Task* listed, Task task, Arrays in, Arrays out,
                        Key flip, global uint* tally, local FinishSpace* space) {
    uint size = size_of_piece(task, task.piece);
    ON_GPU_RETURN_IF(size == 0)
    const Count skipped = (Count)task.piece * task.full;
    Key key[RUN] = {0};
    Value value[RUN] = {0};
#if GATHERS
    if (ITEM_ID == 0) {
        space->begin = task.begin;
        space->overflows = task.size > task.full;
    }
    if (!PAIRED && IS_SINGLE_VALUED(task) && task.runs.joined == 0) {
        write_single_key(size, decode((Key)task.least, flip), arrays_from(out, task.begin));
    }
    Sources sources = {0};
    find_sources(tables, in, task, skipped, size, &sources, &space->map, space->shared.shifts);
    if (IS_SINGLE_VALUED(task)) {
        move_values(&sources, arrays_from(out, task.begin));
        // AMD's compiler would put a branch that returns after the sort, and keep the sources until then.
        ON_GPU_RETURN_IF(USE_PTX)
        size = sources.held = 0;
    }
    SYNC();
    ON_GPU_RETURN_IF(size == 0)
    // Read apart, the halves of a record need no pair of registers, and the sort does not wait for the values.
    gather_keys(&sources, key);
    if (HOLDS) {
        gather_values(&sources, value);
    }
#else
    task.begin += skipped;
    load_keys(in.keys + task.begin, size, key);
#endif
    encode_keys(key, size, flip);
    const Sorted sorted = sort_tile(key, size, tally, &space->shared.sorting);
#if GATHERS
    const bool overflows = space->overflows;
    task.begin = space->begin;
    if (ON_CPU || overflows) {
        write_among_others(tables, listed, overflows ? size : 0, sorted, in, arrays_from(out, task.begin), flip,
                           &space->shared.sorting, &space->map);
        ON_GPU_RETURN_IF(true)
        size = overflows ? 0 : size;
    }
#endif
    out = arrays_from(out, task.begin);
    Item item[RUN] = {0};
    write_keys(size, sorted, item, out, flip, &space->shared.sorting);
#if VALUE_BITS
    if (!GATHERS && !PAIRED && !in.values) {
        write_indices(size, item, task.begin, out);
        ON_GPU_RETURN_IF(true)
        size = 0;
    }
    SYNC();
#if REGATHERS_RECORDS
    write_records(tables, size > 0 ? *listed : plain_task(0, 0), size, item, in, out, space);
#else
#if !GATHERS
    load_values(in.values + task.begin, size, value);
#elif !HOLDS
    Sources again = {0};
    find_sources(tables, in, size > 0 ? *listed : plain_task(0, 0), 0, size, &again, &space->map, space->shared.shifts);
    gather_values(&again, value);
    SYNC();
#endif
    write_values(size, item, value, out, flip, space);
#endif
#endif
}

// A small input has no lists: `tables` is null, and its `count` keys are cut into pieces of `full`.
GROUP_KERNEL void finish(REGION_PARAMETER(tables), ulong list, uint count, uint full, ARRAYS_PARAMETER(in),
                         ARRAYS_PARAMETER(out), ulong flip, global uint* tally) {
    local FinishSpace space;
    global uchar* tables = REGION(tables);
    const bool has_list = GATHERS || tables;
    uint index = get_group_id(0);
    ROLLED while (true) {
        global const Task* listed = LIST(Task, tables, list) + index;
        const uint tasks = has_list ? LENGTHS(tables)->tasks : get_num_groups(0);
        Task task = plain_task(0, count);
        task.piece = index;
        task.full = full;
        if (has_list) {
            task = *listed;
        }
        ON_GPU_RETURN_IF(index >= tasks)
        if (index >= tasks) {
            task = plain_task(0, 0);
        } else if (AHEAD > 0 && has_list) {
            prefetch_keys(KEYS(in), listed + min((uint)AHEAD, tasks - 1 - index));
        }
        finish_task(tables, listed, task, ARRAYS(in), ARRAYS(out), flip, tally, &space);
        index += get_num_groups(0);
        if (!LOOPS || index >= tasks) {
            break;
        }
        SYNC();
    }
}
