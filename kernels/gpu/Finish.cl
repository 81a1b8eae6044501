// The end of the radix sort: one work-group sorts one bucket in local memory and writes it home.
//
// A bucket too large for that is cut into pieces, which are sorted into the scratch arrays and then
// merged home. Sampling keeps such buckets rare and their pieces few. A small input is treated as one
// such bucket, with no radix level before it: then `tables` is null and `whole` describes it.
#include "gpu/Lists.h"

// With values an item is a key and its position in the piece, so that equal keys keep their order.
#if !VALUE_BITS
typedef Key Item;
#define make_item(key, position) (key)
#define item_key(item) (item)
#define item_less(a, b) ((a) < (b))
#define ITEM_MAX (~(Key)0)
#elif RANK_BITS == 32
typedef ulong Item;
#define make_item(key, position) upsample(key, (uint)(position))
#define item_key(item) ((Key)((item) >> 32))
#define item_position(item) ((uint)(item))
#define item_less(a, b) ((a) < (b))
#define ITEM_MAX ULONG_MAX
#else
typedef ulong2 Item;
#define make_item(key, position) ((Item)((key), (ulong)(position)))
#define item_key(item) ((item).x)
#define item_position(item) ((uint)(item).y)
#define item_less(a, b) ((a).x < (b).x || ((a).x == (b).x && (uint)(a).y < (uint)(b).y))
#define ITEM_MAX ((Item)(ULONG_MAX, UINT_MAX))
#endif
#include "gpu/TileSort.h"

// Every piece but the last has this many keys.
INLINE uint piece_size(Task task) {
    return task.pieces == 1 ? (uint)task.size : (uint)CEIL_DIV(task.size, task.pieces);
}

INLINE uint size_of_piece(Task task, uint full, uint piece) {
    return (uint)min(task.size - (ulong)piece * full, (ulong)full);
}

INLINE Task find_task(global uchar* tables, ulong list, Task whole, uint index) {
    whole.piece = index;
    return tables ? LIST(Task, list)[index] : whole;
}

INLINE void sort_piece(Arrays in, Arrays out, ulong begin, uint size, Key flip, local TileSpace* space) {
    const uint first = FIRST_HELD(RUN);
    const uint held = count_held(first, LANES, size, RUN);
    Item item[RUN];
    global const Stored* keys_in = in.keys + begin + first;
    FOR_HELD(i, held, RUN, item[i] = make_item(encode(keys_in[i * LANES], flip), first + i * LANES))
    sort_tile(item, held, size, space);

    // A wave's rows are a whole number of padding periods, so each is a constant distance from the first.
#define ROW_SLOT(i) (LANES == 32 ? SLOT(first) + SLOT((i)*LANES) : SLOT(first + (i)*LANES))
    local const Item* tile = space->shared.tile;
    if (!VALUE_BITS || out.keys) {
        global Stored* keys_out = out.keys + begin + first;
        FOR_HELD(i, held, RUN, keys_out[i * LANES] = decode(item_key(tile[ROW_SLOT(i)]), flip))
    }
#if VALUE_BITS
    uint source[RUN];
    Value value[RUN];
    FOR_HELD(i, held, RUN, source[i] = item_position(tile[ROW_SLOT(i)]))
    if (in.values) {
        FOR_HELD(i, held, RUN, value[i] = (in.values + begin + first)[i * LANES])
    } else {
        FOR_HELD(i, held, RUN, value[i] = (Value)(begin + first) + i * LANES)
    }
    SYNC();
    FOR_HELD(i, held, RUN, space->shared.values[first + i * LANES] = value[i])
    SYNC();
    global Value* values_out = out.values + begin + first;
    FOR_HELD(i, held, RUN, values_out[i * LANES] = space->shared.values[source[i]])
#endif
}

GROUP_KERNEL void finish(global uchar* tables, ulong list, Task whole, ARRAYS_PARAMETER(in), ARRAYS_PARAMETER(home),
                         ARRAYS_PARAMETER(scratch), ulong flip) {
    local TileSpace space;
    const uint tasks = tables ? LENGTHS->tasks : whole.pieces;
    const uint index = get_group_id(0);
    const Task none = {0, 0, 0, 1, 1, 0};
    const Task listed = find_task(tables, list, whole, index);
    const Task task = index < tasks ? listed : none;
    const uint full = piece_size(task);
    const ulong begin = task.begin + (ulong)task.piece * full;
    const uint size = size_of_piece(task, full, task.piece);
    if (AHEAD > 0 && tables && index + AHEAD < tasks && ITEM_ID >= GROUP - LANES) {
        global const Task* later = LIST(Task, list) + index + AHEAD;
        prefetch_range(in_keys + in_keys_at + later->begin, (uint)min(later->size, (ulong)TILE) * sizeof(Stored), LANE, LANES);
    }
    if (AHEAD > 0 && in_values) {
        prefetch_range(in_values + in_values_at + begin, size * sizeof(Value), ITEM_ID, GROUP);
    }
    if (task.pinned) {
        copy_entries(ARRAYS(in), ARRAYS(home), begin, size);
    }
    MAY_LEAVE_IF(task.pinned)
    sort_piece(ARRAYS(in), task.pieces == 1 ? ARRAYS(home) : ARRAYS(scratch), begin, task.pinned ? 0 : size, flip, &space);
}

// How many pieces a work-item searches at once, to overlap their loads.
#define SEARCHES 4

// How many keys of the pieces from `first` on come before `key`, which is in piece `task.piece`.
// Equal keys count in earlier pieces and not in later ones, which keeps the merge stable.
INLINE ulong rank_among(global const Stored* bucket, Task task, uint full, uint first, Key key, Key flip) {
    uint size[SEARCHES];
    uint below[SEARCHES];
    UNROLL for (uint i = 0; i < SEARCHES; ++i) {
        const uint piece = first + i;
        size[i] = piece < task.pieces && piece != task.piece ? size_of_piece(task, full, piece) : 0;
        below[i] = 0;
    }
    ROLLED for (uint step = 1U << (31 - clz(full)); step > 0; step /= 2) {
        Key other[SEARCHES];
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {
            other[i] = encode(bucket[below[i] + step <= size[i] ? (ulong)(first + i) * full + below[i] + step - 1 : 0], flip);
        }
        UNROLL for (uint i = 0; i < SEARCHES; ++i) {
            const bool before = other[i] < key || (other[i] == key && first + i < task.piece);
            below[i] += before && below[i] + step <= size[i] ? step : 0;
        }
    }
    ulong rank = 0;
    UNROLL for (uint i = 0; i < SEARCHES; ++i) {
        rank += below[i];
    }
    return rank;
}

// One work-item takes one key of a sorted piece, and finds its place by searching the other pieces.
// `blocks` work-groups cover a piece.
GROUP_KERNEL void merge(global uchar* tables, ulong list, Task whole, uint blocks, ARRAYS_PARAMETER(scratch),
                        ARRAYS_PARAMETER(home), ulong flip) {
    const Arrays scratch = ARRAYS(scratch);
    const uint tasks = tables ? LENGTHS->merges : whole.pieces;
    for (uint block = get_group_id(0); block / blocks < tasks; block += get_num_groups(0)) {
        const Task task = find_task(tables, list, whole, block / blocks);
        const uint full = piece_size(task);
        const uint position = block % blocks * GROUP + ITEM_ID;
        if (position < size_of_piece(task, full, task.piece)) {
            const ulong source = task.begin + (ulong)task.piece * full + position;
            const Key key = encode(scratch.keys[source], flip);
            ulong target = task.begin + position;
            for (uint first = 0; first < task.pieces; first += SEARCHES) {
                target += rank_among(scratch.keys + task.begin, task, full, first, key, flip);
            }
            move_entry(scratch, source, ARRAYS(home), target);
        }
    }
}
