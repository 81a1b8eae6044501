// The end of a level: lists its buckets as work for what follows. The sum of a column of offsets is where that bucket
// belongs, so this needs no more than the sums of the chunks.
//
// Build options: MAX_FAN (a power of two), FINISH_TILE (the most keys that a work-group finishes), AHEAD (how many
// buckets ahead it prefetches; 0 for none), LOCAL_BYTES (what the host has planned for).
#include "sorts/sample/Lists.h"

#if !IS_POWER_OF_TWO(MAX_FAN) || FINISH_TILE < 4 || !defined(AHEAD)
#error "MAX_FAN must be a power of two, and FINISH_TILE and AHEAD must be set"
#endif

#define BUCKETS_EACH CEIL_DIV(MAX_FAN, GROUP)
#define FOR_MY_BUCKETS(j, bucket, fan) \
    UNROLL for (uint j = 0, bucket = ITEM_ID * BUCKETS_EACH; j < BUCKETS_EACH; ++j, ++bucket) if (bucket < (fan))

typedef struct {
    Count starts[MAX_FAN + 1];
    Count spare[SCAN_TERMS];
    uint marks[MAX_FAN];  // twice the number of the tasks before a bucket, less one if it has joined the last of them
    uchar is_small[MAX_FAN];  // and single-valued, in the last level
    uint tasks, task_at, partition_at;
} ListSpace;
MUST_FIT(ListSpace, LOCAL_BYTES)

// A partition that has been carved.
typedef struct {
    Partition partition;
    global const Key* splitters;
    global const uint* sums;
    uint rows;
} Carved;

#define SIZE_OF_BUCKET(space, bucket) ((space)->starts[(bucket) + 1] - (space)->starts[bucket])

INLINE Task whole_bucket(Level level, Carved carved, uint bucket, local const ListSpace* space) {
    const Partition partition = carved.partition;
    Task task = plain_task(partition.whole.begin + space->starts[bucket], SIZE_OF_BUCKET(space, bucket));
    bound_bucket(partition, carved.splitters, bucket, &task);
    task.runs.base = partition.whole.begin;
    task.runs.offsets = level.offsets + (ulong)partition.first_tile * STRIPE_BYTES;
    task.runs.stride = level.rows * STRIPE_BYTES;
    task.runs.bucket = bucket;
    task.runs.rows = carved.rows;
    task.runs.tile_size = level.tile_size;
    task.runs.ahead = level.last && !IS_SINGLE_VALUED(task) ? AHEAD * level.tile_size / partition.cut.fan : 0;
    return task;
}

// The most keys in each of a bucket's tasks.
INLINE uint task_size(Level level, Task bucket) {
    const bool overflows = bucket.size > FINISH_TILE && !IS_SINGLE_VALUED(bucket);
    return !level.last ? level.next_size : overflows ? OVERFLOW_PIECE(FINISH_TILE) : FINISH_TILE;
}

// The chunk in which a work-item's last task began, and how many of that bucket's entries lie before it.
typedef struct {
    uint bucket, chunk;
    Count before;
} Cursor;

// Makes a task of only `size` entries after the `skipped`, and of the chunks that hold them. It comes after the
// cursor's.
INLINE void narrow(Task* task, Count skipped, uint size, global const uint* sums, uint stride, Cursor* cursor) {
    if (cursor->bucket != task->runs.bucket) {
        const Cursor start = {task->runs.bucket, 0, 0};
        *cursor = start;
    }
    const uint chunks = CEIL_DIV(task->runs.rows, CHUNK_TILES);
    uint last = cursor->chunk;
    Count passed = cursor->before;
    sums += (ulong)last * stride;
    ROLLED for (uint chunk = last; chunk + 1 < chunks && passed < skipped + size; chunk += 8) {
        UNROLL for (uint i = 0; i < 8; ++i, sums += stride) {
            // Once all the entries have passed, nothing changes.
            passed += chunk + i < chunks ? sums[1] - sums[0] : 0;
            cursor->chunk += passed <= skipped;
            cursor->before = passed <= skipped ? passed : cursor->before;
            last += passed < skipped + size;
        }
    }
    const uint rows_before = cursor->chunk * CHUNK_TILES;
    task->begin += skipped;
    task->size = task->full = size;
    task->runs.base += (ulong)rows_before * task->runs.tile_size;
    task->runs.offsets += (ulong)rows_before * STRIPE_BYTES;
    task->runs.rows = min(task->runs.rows, (last + 1) * CHUNK_TILES) - rows_before;
    task->skip = (uint)(skipped - cursor->before);
}

#define TASKS_BEFORE(space, bucket) ((space)->marks[bucket] / 2)

// The last bucket whose mark is at most this.
INLINE uint find_mark(uint mark, uint fan, local const ListSpace* space) {
    uint bucket = 0;
    UNROLL for (uint step = MAX_FAN / 2; step > 0; step /= 2) {
        bucket += bucket + step < fan && space->marks[bucket + step] <= mark ? step : 0;
    }
    return bucket;
}

// Small buckets share a task if they start in the same window, so that they cannot outgrow it. Their runs count for
// something too, since most may be empty.
INLINE bool joins_previous(uint bucket, uint rows, local const ListSpace* space) {
#define WINDOW_OF(bucket) \
    (((ulong)(bucket)*rows / 2 + space->starts[bucket]) / (FINISH_TILE - SMALL_BUCKET(FINISH_TILE)))
    return bucket > 0 && space->is_small[bucket] && space->is_small[bucket - 1] &&
           WINDOW_OF(bucket) == WINDOW_OF(bucket - 1);
}

INLINE Task task_at(Level level, Carved carved, uint index, Cursor* cursor, local const ListSpace* space) {
    const uint fan = carved.partition.cut.fan;
    const uint bucket = find_mark(2 * index, fan, space);
    Task task = whole_bucket(level, carved, bucket, space);
    if (space->is_small[bucket]) {
        const uint end = find_mark(2 * index + 1, fan, space) + 1;
        task.size = task.full = (uint)(space->starts[end] - space->starts[bucket]);
        task.runs.joined = end - bucket;
    }
    task.partition = space->partition_at + bucket;
    const uint piece = index - TASKS_BEFORE(space, bucket);
    const uint most = task_size(level, task);
    if (task.size > most && level.last && !IS_SINGLE_VALUED(task)) {
        task.piece = piece;
        task.full = parts_of(task.size, parts_of(task.size, most));
    } else if (task.size > most) {
        const Count skipped = (Count)piece * most;
        narrow(&task, skipped, (uint)min(task.size - skipped, (ulong)most), carved.sums + bucket, level.max_fan + 1,
               cursor);
    }
    return task;
}

// Sums each column over the chunks, a few of them at once.
#define COLUMNS_EACH (MAX_FAN / GROUP + 1)
#define AT_ONCE (COLUMNS_EACH > 3 ? 4 : 16)
INLINE void find_starts(Level level, Carved carved, uint fan, local ListSpace* space) {
    const uint chunks = CEIL_DIV(carved.rows, CHUNK_TILES);
    global const uint* sums = carved.sums + ITEM_ID;
    Count start[COLUMNS_EACH] = {0};
    ROLLED for (uint first = 0; first < chunks && ITEM_ID <= fan; first += AT_ONCE) {
        UNROLL for (uint i = 0; i < AT_ONCE; ++i, sums += level.max_fan + 1) {
            UNROLL for (uint j = 0; j < COLUMNS_EACH; ++j) {
                start[j] += first + i < chunks && ITEM_ID + j * GROUP <= fan ? sums[j * GROUP] : 0;
            }
        }
    }
    UNROLL for (uint j = 0, bucket = ITEM_ID; j < COLUMNS_EACH; ++j, bucket += GROUP) {
        if (bucket <= fan) {
            space->starts[bucket] = start[j];
        }
    }
    SYNC();
}

INLINE bool is_small(Level level, Carved carved, uint bucket, local const ListSpace* space) {
    Task bounds = plain_task(0, 0);
    if (level.last && SIZE_OF_BUCKET(space, bucket) <= SMALL_BUCKET(FINISH_TILE)) {
        bound_bucket(carved.partition, carved.splitters, bucket, &bounds);
    }
    return IS_SINGLE_VALUED(bounds);
}

// The tasks that start with this bucket.
INLINE uint tasks_from(Level level, Carved carved, uint bucket, local const ListSpace* space) {
    const Count size = SIZE_OF_BUCKET(space, bucket);
    if (space->is_small[bucket]) {
        return VALUE_BITS && !joins_previous(bucket, carved.rows, space);
    }
    if (level.last && size <= FINISH_TILE) {
        return size > 0;
    }
    return parts_of(size, task_size(level, whole_bucket(level, carved, bucket, space)));
}

// Each wave writes the keys of some of the small buckets. Records get no `home`, since `finish` moves them whole.
INLINE void fill_buckets(Carved carved, uint fan, uint part, uint parts, global KeyCell* home, Key flip,
                         local const ListSpace* space) {
    ROLLED for (uint bucket = WAVE * parts + part; bucket < fan; bucket += WAVES * parts) {
        if (space->is_small[bucket]) {
            Task bounds;
            bound_bucket(carved.partition, carved.splitters, bucket, &bounds);
            global KeyCell* keys = home + carved.partition.whole.begin + space->starts[bucket];
            const uint size = (uint)SIZE_OF_BUCKET(space, bucket);
            _Pragma("unroll 4") for (uint at = LANE; at < size; at += LANES) {
                KEY_IN(keys[at]) = decode((Key)bounds.least, flip);
            }
        }
    }
}

// One work-group takes one partition. For a whole input all of them work out the same places, and share the writing.
GROUP_KERNEL void list(REGION_PARAMETER(tables), Level level, KEYS_PARAMETER(home), ulong flip) {
    local ListSpace space;
    global uchar* tables = REGION(tables);
    global Lengths* lengths = LENGTHS(tables);
    const bool shared = level.draws > 0;
    const uint id = shared ? 0 : get_group_id(0);
    const uint parts = shared ? get_num_groups(0) : 1;
    const uint part = shared ? get_group_id(0) : 0;
    const uint first = ITEM_ID * parts + part;
    Carved carved = {*PARTITION(tables, level, id), SPLITTERS(tables, level, id), 0, 0};
    level.last |= lengths->sole;
    const bool idle =
        id >= lengths->partitions[level.index] || carved.partition.whole.size == 0 || PROVEN_TRENDS(carved.partition);
    ON_GPU_RETURN_IF(idle)
    const uint fan = idle ? 0 : carved.partition.cut.fan;
    carved.sums = SUMS(tables, level, idle ? 0 : carved.partition.cut.first_chunk);
    carved.rows = idle ? 0 : parts_of(carved.partition.whole.size, level.tile_size);
    prefetch_bytes(carved.splitters, fan * sizeof(Key));
    find_starts(level, carved, fan, &space);

    ROLLED for (uint bucket = ITEM_ID; bucket < fan; bucket += GROUP) {
        space.is_small[bucket] = is_small(level, carved, bucket, &space);
    }
    SYNC();

    uint tasks[BUCKETS_EACH];
    uint sum = 0;
    FOR_MY_BUCKETS(j, bucket, fan) {
        tasks[j] = tasks_from(level, carved, bucket, &space);
        sum += tasks[j];
    }
    uint next = (uint)group_scan(sum, (local uint*)space.spare);
    FOR_MY_BUCKETS(j, bucket, fan) {
        space.marks[bucket] = 2 * next - (VALUE_BITS && space.is_small[bucket] && tasks[j] == 0);
        next += tasks[j];
    }
    if (ITEM_ID == GROUP - 1) {
        global uint* length = level.last ? &lengths->tasks : lengths->tiles + level.index + 1;
        global uint* partitions = lengths->partitions + level.index + 1;
        space.tasks = next;
        space.task_at = shared ? 0 : atomic_add(length, next);
        space.partition_at = shared || level.last ? 0 : atomic_add(partitions, fan);
        if (shared && part == 0) {
            *length = next;
            *partitions = level.last ? 0 : fan;
        }
    }
    SYNC();

    ROLLED for (uint bucket = first; bucket < fan && !level.last; bucket += parts * GROUP) {
        list_partition(LIST(Partition, tables, level.next_partitions) + space.partition_at + bucket,
                       whole_bucket(level, carved, bucket, &space), space.task_at + TASKS_BEFORE(&space, bucket));
    }
    global Task* listed = LIST(Task, tables, level.last ? level.tasks : level.next_tiles) + space.task_at;
    const uint each = CEIL_DIV(space.tasks, parts * GROUP);
    Cursor cursor = {0, 0, 0};
    ROLLED for (uint index = first * each; index < min((first + 1) * each, space.tasks); ++index) {
        listed[index] = task_at(level, carved, index, &cursor, &space);
    }
    fill_buckets(carved, home_keys && level.last ? fan : 0, part, parts, KEYS(home), flip, &space);
}
