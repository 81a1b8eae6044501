// The middle of a radix level: counts the keys of each bucket, turns the counts into positions, and
// lists the buckets as work for what follows. Afterwards a segment's row of `cursors` holds where each
// of its buckets starts, relative to the segment.
#include "gpu/Digit.h"
#include "gpu/Trends.h"

// One work-group counts one chunk.
GROUP_KERNEL void count(global uchar* tables, Level level, ARRAYS_PARAMETER(in), ulong flip) {
    local uint counters[MAX_FAN];
    local Key tree[MAX_FAN];
    const uint id = get_group_id(0);
    const Chunk chunk = find_chunk(tables, level, id);
    MAY_LEAVE_IF(chunk.size == 0)
    global Segment* segment = LIST(Segment, level.segments) + chunk.segment;
    global const Stored* keys = in_keys + in_keys_at + chunk.begin + segment->gap;
    const uint size = chunk.size == 0 || segment->pinned ? 0 : chunk.size;
    if (size > 0 && segment->trends) {
        test_trends(segment, chunk, keys, flip);
    }
    const Digit digit = load_digit(tables, level, chunk.segment, chunk.size == 0, tree);
    FOR_MY_BUCKETS(j, bucket, digit.fan) {
        counters[bucket] = 0;
    }
    SYNC();

    ROLLED for (uint tile = 0; WHILE_BUSY(tile * TILE < size, tile == 0); ++tile) {
        Key key[ITEMS];
        const uint held = load_keys(keys + tile * TILE, size - tile * TILE, flip, key);
#if ORDERED
        SYNC();
        FOR_MY_BUCKETS(j, bucket, digit.fan) {
            ROW(ushort, level.tile_rows, id * level.chunk_tiles + tile)[bucket] = (ushort)counters[bucket];
        }
        SYNC();
#endif
        uint bucket[ITEMS];
        find_buckets(digit, tree, key, bucket);
        FOR_HELD(i, held, ITEMS, atomic_inc(counters + bucket[i]))
    }
    SYNC();

    FOR_MY_BUCKETS(j, bucket, digit.fan) {
#if ORDERED
        ROW(Count, level.chunk_rows, id)[bucket] = counters[bucket];
#else
        if (counters[bucket] > 0) {
            atomic_add(ROW(Count, level.cursors, chunk.segment) + bucket, counters[bucket]);
        }
#endif
    }
}

#if ORDERED
// Replaces each chunk's counts by the sums over the chunks before it, and leaves the totals in
// `cursors`. A work-group takes `columns` buckets of one segment, and shares out their chunks.
GROUP_KERNEL void stack(global uchar* tables, Level level, uint columns) {
    local Count sums[GROUP];
    const uint groups_each = CEIL_DIV(level.max_fan, columns);
    const uint id = get_group_id(0) / groups_each;
    const bool idle = id >= LENGTHS->segments[level.index];
    MAY_LEAVE_IF(idle)
    global const Segment* segment = LIST(Segment, level.segments) + id;
    const uint bucket = get_group_id(0) % groups_each * columns + ITEM_ID % columns;
    const uint share = ITEM_ID / columns;
    const uint shares = GROUP / columns;
    const uint chunks = !idle && bucket < segment->fan ? (uint)CEIL_DIV(segment->size, level.chunk_tiles * TILE) : 0;
    const uint first = min(share * CEIL_DIV(chunks, shares), chunks);
    const uint end = min(first + CEIL_DIV(chunks, shares), chunks);
    global Count* column = ROW(Count, level.chunk_rows, segment->first_chunk) + bucket;

    Count sum = 0;
    _Pragma("unroll 8") for (uint chunk = first; chunk < end; ++chunk) {
        sum += column[(ulong)chunk * level.max_fan];
    }
    sums[ITEM_ID] = sum;
    SYNC();
    sum = 0;
    for (uint other = ITEM_ID % columns; other < ITEM_ID; other += columns) {
        sum += sums[other];
    }
    for (uint chunk = first; chunk < end; chunk += 8) {
        Count term[8];
        FOR_HELD(i, min(end - chunk, 8U), 8, term[i] = column[(ulong)(chunk + i) * level.max_fan])
        FOR_HELD(i, min(end - chunk, 8U), 8, column[(ulong)(chunk + i) * level.max_fan] = sum; sum += term[i])
    }
    if (share == shares - 1 && chunks > 0) {
        ROW(Count, level.cursors, id)[bucket] = sum;
    }
}
#endif

// Whether a bucket between two splitters can hold one value only.
INLINE bool splitters_pin_key(global const Key* splitters, uint bucket, uint fan) {
    const Key least = bucket == 0 ? 0 : splitters[bucket];
    return least == KEY_MAX || (bucket + 1 < fan && splitters[bucket + 1] - least == 1);
}

INLINE bool holds_one_value(global uchar* tables, Level level, uint id, uint bucket) {
    global const Segment* segment = LIST(Segment, level.segments) + id;
    if (segment->depth > 0) {
        return splitters_pin_key(ROW(Key, level.splitters, id), bucket, segment->fan);
    }
    // On a line the end buckets also take the keys beyond it. Bucket b holds low + b alone if that
    // key's neighbours fall elsewhere.
    const Line line = line_of(segment);
    const Key key = line.low + bucket;
    return bucket <= line.range && bin_on_line(line, key) == bucket &&
           (key == 0 || bin_on_line(line, key - 1) != bucket) &&
           (key == KEY_MAX || bin_on_line(line, key + 1) != bucket);
}

// The entries that a bucket adds to the next list. One that is complete where it lands adds none.
INLINE uint entries_for(Level level, Count size, bool pinned) {
    if (size == 0 || (pinned && WRITES_HOME(level))) {
        return 0;
    }
    return level.last ? (uint)CEIL_DIV((ulong)size, FINISH_TILE) : 1;
}

INLINE void list_bucket(global uchar* tables, Level level, uint at, Task task, uint gap) {
    if (!level.last) {
        list_segment(LIST(Segment, level.next_segments) + at, task, gap);
        return;
    }
    const bool merges = task.pieces > 1 && !task.pinned;
    const uint merge_at = merges ? atomic_add(&LENGTHS->merges, task.pieces) : 0;
    for (task.piece = 0; task.piece < task.pieces; ++task.piece) {
        LIST(Task, level.tasks)[at + task.piece] = task;
        if (merges) {
            LIST(Task, level.merges)[merge_at + task.piece] = task;
        }
    }
}

// Where the survey started a bucket, or 0 in a level that counts.
INLINE uint surveyed_start(global uchar* tables, Level level, uint bucket) {
    return level.ends && bucket > 0 ? LIST(uint, level.ends)[bucket - 1] : 0;
}

// One work-group turns one segment's counts into positions, and lists its buckets.
GROUP_KERNEL void place(global uchar* tables, Level level) {
    local uint spare[SPARE_WORDS] __attribute__((aligned(8)));
    local uint list_start;
    const uint id = get_group_id(0);
    const bool idle = id >= LENGTHS->segments[level.index];
    MAY_LEAVE_IF(idle)
    global const Segment* segment = LIST(Segment, level.segments) + id;
    const uint fan = idle || proven_trends(segment) ? 0 : segment->fan;
    global Count* cursors = ROW(Count, level.cursors, id);
    Task task[BUCKETS_EACH];
    Count keys = 0;
    uint entries = 0;
    FOR_MY_BUCKETS(j, bucket, fan) {
        task[j].size = cursors[bucket] - surveyed_start(tables, level, bucket);
        task[j].pinned = holds_one_value(tables, level, id, bucket);
        task[j].pieces = entries_for(level, task[j].size, task[j].pinned);
        task[j].unused = 0;
        keys += task[j].size;
        entries += task[j].pieces;
    }
    Count start = group_scan(keys, spare);
    SYNC();
    uint at = (uint)group_scan(entries, spare);
    if (ITEM_ID == GROUP - 1) {
        list_start = atomic_add(level.last ? &LENGTHS->tasks : &LENGTHS->segments[level.index + 1], at + entries);
    }
    SYNC();
    at += list_start;
    FOR_MY_BUCKETS(j, bucket, fan) {
        cursors[bucket] = start;
        task[j].begin = segment->begin + start;
        if (task[j].pieces > 0) {
            const bool has_gaps = level.ends && !segment->overflowed;
            list_bucket(tables, level, at, task[j], has_gaps ? surveyed_start(tables, level, bucket) - start : 0);
        }
        start += task[j].size;
        at += task[j].pieces;
    }
}
