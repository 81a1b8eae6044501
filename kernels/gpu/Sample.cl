// The first kernel of a radix level: chooses how each segment is cut. One work-group takes one segment.
//
// If a random sample lies evenly along a line, the digit is that line, which costs a multiplication.
// Otherwise the sample is sorted, and its quantiles become splitters. Either way no bucket is expected
// to be much over the goal unless it holds a single value, whatever the keys' distribution.
#include "gpu/Lists.h"

typedef Key Item;
#define ITEM_MAX (~(Key)0)
#define ITEM_IS_LONG (RANK_BITS == 64)
#define item_less(a, b) ((a) < (b))
#define item_key(item) (item)
#include "gpu/TileSort.h"

INLINE uint fan_for(ulong size, ulong goal, uint max_fan) {
    return (uint)min(CEIL_DIV(size, goal), (ulong)max_fan);
}

// Whether bins with this sum of squared counts are as even as chance allows, give or take 15%.
INLINE bool is_even(uint squares, uint samples, uint fan) {
    const float mean = (float)samples / fan;
    const float chance = mean * (fan + 4 * sqrt(2.0F * fan));
    return squares - mean * samples <= chance + 0.0225F * mean * samples;
}

// The least key of a bucket, from its quantile in the sample and the quantile before. A key v that
// covers two quantiles gives the splitters v and v + 1, and so gets a bucket that needs no sorting.
INLINE Key splitter_after(Key previous, Key quantile) {
    return quantile == previous && quantile != KEY_MAX ? quantile + 1 : quantile;
}

// Lists the segment's chunks, and clears what counting adds to.
INLINE void open_segment(global uchar* tables, Level level, uint id, Segment segment) {
    const uint chunk_size = level.chunk_tiles * SPLIT_TILE;
    const uint chunks = (uint)CEIL_DIV(segment.size, chunk_size);
    for (uint i = ITEM_ID; i < chunks; i += GROUP) {
        const ulong skipped = (ulong)i * chunk_size;
        const Chunk chunk = {segment.begin + skipped, (uint)min(segment.size - skipped, (ulong)chunk_size), id};
        LIST(Chunk, level.chunks)[segment.first_chunk + i] = chunk;
    }
    for (uint bucket = ITEM_ID; bucket < segment.fan; bucket += GROUP) {
        ROW(uint, level.cursors, id)[bucket] = 0;
        if (level.ends) {
            LIST(uint, level.ends)[bucket] = 0;
        }
    }
    if (ITEM_ID == 0) {
        LIST(Segment, level.segments)[id] = segment;
    }
}

// With a `count` the one segment is the whole input. With 0 the segments are those in the level's list.
GROUP_KERNEL void sample(global uchar* tables, Level level, ARRAYS_PARAMETER(in), ulong count, ulong flip, uint seed) {
    local TileSpace space;
    local uint squares, broken, first_chunk;
    const uint id = get_group_id(0);
    const bool whole = count > 0;
    const bool idle = !whole && id >= LENGTHS->segments[level.index];
    MAY_LEAVE_IF(idle)
    Segment segment = {0, idle ? 1 : count, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    if (!whole && !idle) {
        global const Segment* listed = LIST(Segment, level.segments) + id;
        segment.begin = listed->begin;
        segment.size = listed->size;
        segment.pinned = listed->pinned;
        segment.gap = listed->gap;
    }
    segment.fan = fan_for(segment.size, level.line_goal, level.max_fan);

    // Samples come in fours of neighbours, which cost one memory access.
    const uint held = 4 * min((uint)CEIL_DIV(segment.fan * OVERSAMPLING, 4 * GROUP), RUN / 4U);
    const uint samples = held * GROUP;
    const ulong step = ULONG_MAX / (samples / 4);
    global const Stored* keys = in_keys + in_keys_at + segment.begin + segment.gap;
    Key key[RUN];
    FOR_HELD(i, held, RUN,
             const ulong four = sample_position(ITEM_ID * (held / 4) + i / 4, step, segment.size, seed + id * TILE);
             key[i] = encode(keys[min(four + i % 4, segment.size - 1)], flip))

    if (ITEM_ID == 0) {
        const uint chunks = idle ? 0 : (uint)CEIL_DIV(segment.size, level.chunk_tiles * SPLIT_TILE);
        if (whole) {
            clear_lengths(tables);
            LENGTHS->segments[0] = 1;
            LENGTHS->chunks[0] = chunks;
        }
        first_chunk = whole ? 0 : atomic_add(&LENGTHS->chunks[level.index], chunks);
        squares = 0;
        broken = 0;
    }
    local uint* counters = (local uint*)space.counters;
    for (uint bin = ITEM_ID; bin < segment.fan; bin += GROUP) {
        counters[bin] = 0;
    }
    Key low = KEY_MAX;
    Key high = 0;
    uint ruled_out = 0;
    FOR_HELD(i, held, RUN, low = min(low, key[i]); high = max(high, key[i]);
             ruled_out |= trends_broken(key[i > 0 ? i - 1 : 0], key[i]))
    group_extent(&low, &high, space.shared.spare);

    // Where there are buckets enough for every value, one more at each end takes what the sample missed.
    const bool unit = segment.fan > 2 && high - low < segment.fan - 2;
    const Line line = unit ? unit_line(low - (low > 0), high + (high < KEY_MAX)) : fit_line(low, high, segment.fan);
    uint my_squares = 0;
    FOR_HELD(i, held, RUN, my_squares += 2 * atomic_inc(counters + bin_on_line(line, key[i])) + 1)
    atomic_add(&squares, my_squares);
    atomic_or(&broken, ruled_out);
    // The global fence puts the reads of the listed segment before its rewriting.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // Reversing would swap equal keys, and is done in place, so it is for a whole input of keys alone.
    const uint usable = !VALUE_BITS && whole ? RISING | FALLING : RISING;
    segment.trends = usable & ~broken;
    segment.first_chunk = first_chunk;
    segment.low = line.low;
    segment.range = line.range;
    segment.shift = line.shift;
    segment.scale = line.scale;
    const bool tree = !unit && segment.fan > 1 && !segment.pinned && !is_even(squares, samples, segment.fan);
    if (tree) {
        segment.fan = fan_for(segment.size, level.tree_goal, level.max_fan);
        segment.depth = 32 - clz(segment.fan - 1);
    }
    if (!idle) {
        open_segment(tables, level, id, segment);
    }
    MAY_LEAVE_IF(!tree)

    sort_tile(key, tree ? held : 0, tree ? samples : 0, &space);
    for (uint bucket = ITEM_ID + 1; tree && bucket < segment.fan; bucket += GROUP) {
        const Key quantile = space.shared.tile[SLOT(bucket * samples / segment.fan)];
        const Key previous = space.shared.tile[SLOT((bucket - 1) * samples / segment.fan)];
        ROW(Key, level.splitters, id)[bucket] = bucket == 1 ? quantile : splitter_after(previous, quantile);
    }
}
