// The first kernel of a level: chooses how each partition is cut.
//
// It draws a random sample, and takes the cheapest digit that gives even buckets. If the sample spans so few values
// that one or two levels can give each its own bucket, that is a stepped digit. If the sample is spread evenly, it is a
// linear one, which costs a multiplication. Otherwise the sample's quantiles become splitters, among which each key is
// searched. Whatever the keys, no bucket is then expected to be much over the goal, unless it is single-valued.
#include "sorts/sample/Splitters.h"

#if SPLIT_TILE < 1 || OVERSAMPLING < 4
#error "SPLIT_TILE must be set, and OVERSAMPLING 4 or more"
#endif

INLINE uint fan_for(ulong size, ulong goal, uint max_fan) {
    return (uint)min(CEIL_DIV(size, goal), (ulong)max_fan);
}

// Whether bins with this sum of squared counts are as even as chance allows, give or take 15%.
INLINE bool is_even(uint squares, uint samples, uint fan) {
    const float mean = (float)samples / fan;
    const float chance = mean * (fan + 4 * sqrt(2.0F * fan));
    return squares - mean * samples <= chance + 0.0225F * mean * samples;
}

INLINE void take_line(Partition* partition, LinearDigit line) {
    partition->cut.low = line.low;
    partition->cut.range = line.range;
    partition->cut.shift = line.shift;
    partition->cut.scale = line.scale;
}

// Buckets beyond each end of the sample, for the rare keys that it missed.
#define MARGIN 8U

// Gives the partition a stepped digit, if that cuts keys of [low, high] into buckets of one value, or of so few that
// the next level can.
INLINE void try_steps(Level level, Key low, Key high, Partition* partition) {
    const uint room = max(level.step_fan, partition->cut.fan);
    const Key least = (Key)partition->least;
    const Key most = (Key)partition->most;
    const bool unit = most - least < room || (room > 2 && high - low < room - 2);
    const uint widest = 31 - clz(level.next_fan);
    uint bits = unit ? 0 : min((CODE_BITS + 1 - (uint)clz(high - low)) / 2, widest);
    bits += !unit && bits < widest && (high - low) >> bits >= room - MARGIN;
    if ((most - least) >> bits < room) {
        low = least;
        high = most;
    } else if (room > 2 && (high - low) >> bits < room - (unit ? 2 : 0)) {
        // With no margin, the next level cannot settle the two buckets at the ends, but it does the others.
        const Key margin = min((room - 1 - (uint)((high - low) >> bits)) / 2, MARGIN) << bits;
        low -= min(low - least, margin);
        high += min(most - high, margin);
    } else {
        return;
    }
    take_line(partition, step_line(low, high, bits));
    partition->cut.step = 1U << bits;
    // A surveyed level may well settle these keys, so its split only counts them.
    partition->cut.overflowed = level.ends && bits == 0;
    partition->cut.fan = (uint)((high - low) >> bits) + 1;
}

// Describes the partition, lists its chunks, and clears what counting adds to.
INLINE void open_partition(global uchar* tables, Level level, uint id, bool whole, Partition partition) {
    const uint chunk_size = level.chunk_tiles * SPLIT_TILE;
    for (uint i = ITEM_ID; i < partition.cut.chunks; i += GROUP) {
        const ulong skipped = (ulong)i * chunk_size;
        const Chunk chunk = {partition.begin + skipped, (uint)min(partition.size - skipped, (ulong)chunk_size), id};
        LIST(Chunk, tables, level.chunks)[partition.cut.first_chunk + i] = chunk;
    }
    for (uint bucket = ITEM_ID; bucket < partition.cut.fan; bucket += GROUP) {
        ROW(uint, tables, level, cursors, id)[bucket] = 0;
        if (level.ends) {
            LIST(uint, tables, level.ends)[bucket] = 0;
        }
    }
    if (ITEM_ID == 0) {
        global Partition* listed = LIST(Partition, tables, level.partitions) + id;
        listed->cut = partition.cut;
        if (whole) {
            const Task range = {0, partition.size, 0, KEY_MAX, 0, 1};
            list_partition(listed, range, 0);
        }
    }
}

// What a work-group finds out about its sample.
typedef struct {
    uint squares;  // the sum of the squared counts of the bins
    uint fullest;  // the largest of those counts
    uint broken;   // the trends that the sample rules out
    uint first_chunk;
} Findings;

// The goals of a first level that no other follows.
INLINE Level as_sole_level(Level level) {
    level.line_goal = level.sole_line_goal;
    level.tree_goal = level.sole_tree_goal;
    level.line_limit = 0;
    level.next_fan = 1;
    return level;
}

INLINE void load_partition(global const Partition* listed, Partition* partition) {
    partition->begin = listed->begin;
    partition->size = listed->size;
    partition->least = listed->least;
    partition->most = listed->most;
    partition->gap = listed->gap;
}

// Each work-item draws `held` keys, in fours of neighbours, which cost one memory access.
INLINE void draw_sample(global const Stored* keys, Partition partition, uint held, uint seed, Key flip, Key* key) {
    const bool single_valued = partition.least == partition.most;
    const ulong step = ULONG_MAX / (held * GROUP / 4);
    keys += partition.begin + partition.gap;
    FOR_HELD(i, held, RUN, const ulong four = sample_position(ITEM_ID * (held / 4) + i / 4, step, partition.size, seed);
             key[i] = single_valued ? (Key)partition.least : encode(keys[min(four + i % 4, partition.size - 1)], flip))
}

INLINE void start_lists(global uchar* tables, ulong count, bool sole, uint chunks) {
    clear_lengths(tables);
    LENGTHS(tables)->sole = sole;
    LENGTHS(tables)->partitions[0] = count > 0;
    LENGTHS(tables)->chunks[0] = count > 0 ? chunks : 0;
}

// Fits a linear digit to the sample's range [low, high], and counts how evenly that digit spreads the sample.
INLINE LinearDigit try_line(const Key* key, uint held, uint fan, Key* low, Key* high, local Findings* found,
                            local TileSpace* space) {
    local uint* counters = (local uint*)space->counters;
    for (uint bin = ITEM_ID; bin < fan; bin += GROUP) {
        counters[bin] = 0;
    }
    uint ruled_out = 0;
    FOR_HELD(i, held, RUN, *low = min(*low, key[i]); *high = max(*high, key[i]);
             ruled_out |= trends_broken(key[i > 0 ? i - 1 : 0], key[i]))
    group_extent(low, high, space->shared.spare);

    const LinearDigit line = fit_line(*low, *high, fan);
    uint squares = 0;
    uint fullest = 0;
    FOR_HELD(i, held, RUN, const uint before = atomic_inc(counters + bin_on_line(line, key[i]));
             squares += 2 * before + 1; fullest = max(fullest, before + 1))
    atomic_add(&found->squares, squares);
    atomic_max(&found->fullest, fullest);
    or_into(&found->broken, ruled_out);
    SYNC();
    return line;
}

// Gives the partition a stepped or a linear digit. Returns true where neither will do, and it needs splitters.
INLINE bool choose_digit(Level level, LinearDigit line, Key low, Key high, uint samples, local const Findings* found,
                         Partition* partition) {
    take_line(partition, line);
    try_steps(level, low, high, partition);
    const bool bearable = (float)found->fullest * partition->size <= (float)samples * level.line_limit;
    const bool uneven = !partition->cut.step && partition->cut.fan > 1 && !bearable &&
                        !is_even(found->squares, samples, partition->cut.fan);
    if (uneven) {
        partition->cut.fan = fan_for(partition->size, level.tree_goal, level.max_fan);
        partition->cut.depth = 32 - clz(partition->cut.fan - 1);
    }
    return uneven;
}

// With `whole`, the one partition is the input: all the work-groups sample it, and the first describes it.
// Otherwise each group takes one partition of the level's list.
GROUP_KERNEL void sample(REGION_PARAMETER(tables), Level level, ARRAYS_PARAMETER(in), BOUNDS_PARAMETER, uint whole,
                         ulong flip, uint seed) {
    local TileSpace space;
    local Findings found;
    global uchar* tables = REGION(tables);
    const ulong count = whole ? BOUNDS.count : 0;
    const bool sole = count <= level.sole_limit && whole;
    if (sole) {
        level = as_sole_level(level);
    }
    const uint parts = whole ? get_num_groups(0) : 1;
    const uint part = whole ? get_group_id(0) : 0;
    const uint id = whole ? 0 : get_group_id(0);
    const bool idle = !whole && id >= LENGTHS(tables)->partitions[level.index];
    const bool leads = !idle && part == 0;
    ON_GPU_RETURN_IF(idle)
    Partition partition = {0, max(count, 1UL), 0, KEY_MAX, 0, {0}};
    if (!whole && !idle) {
        load_partition(LIST(Partition, tables, level.partitions) + id, &partition);
    }
    partition.cut.fan = fan_for(partition.size, level.line_goal, level.max_fan);
    partition.cut.chunks = leads ? CEIL_DIV((uint)CEIL_DIV(partition.size, SPLIT_TILE), level.chunk_tiles) : 0;

    const uint held = 4 * min((uint)CEIL_DIV(partition.cut.fan * OVERSAMPLING, 4 * GROUP), RUN / 4U);
    Key key[RUN] = {0};
    draw_sample(in_keys + in_keys_at, partition, held, seed + id * TILE, flip, key);
    if (ITEM_ID == 0) {
        if (whole && leads) {
            start_lists(tables, count, sole, partition.cut.chunks);
        }
        found.first_chunk =
            whole || !leads ? 0 : atomic_add(&LENGTHS(tables)->chunks[level.index], partition.cut.chunks);
        found.squares = found.fullest = found.broken = 0;
    }
    Key low = KEY_MAX;
    Key high = 0;
    const LinearDigit line = try_line(key, held, partition.cut.fan, &low, &high, &found, &space);

    // Reversing would swap equal keys, and may be done in place, so it is for a whole input of keys alone.
    const uint usable = !VALUE_BITS && whole ? RISING | FALLING : RISING;
    partition.cut.trends = usable & ~found.broken;
    partition.cut.first_chunk = found.first_chunk;
    const bool uneven = choose_digit(level, line, low, high, held * GROUP, &found, &partition);
    SplitterTree splitter_tree = {ROW(Key, tables, level, splitters, id), partition.cut.fan, held * GROUP, line, false};
    if (CODE_BITS == 64 && (ON_CPU || uneven)) {
        partition.cut.by_words = splitter_tree.by_words = words_suffice(splitter_tree, key, held, &space) && uneven;
    }
    if (leads) {
        open_partition(tables, level, id, whole, partition);
    }
    rank_share(splitter_tree, key, uneven && parts > 1 ? held : 0, part, parts, &space);
    ON_GPU_RETURN_IF(parts > 1)
#if ON_CPU
    SYNC();
#endif
    sort_sample(splitter_tree, key, uneven && parts == 1 ? held : 0, &space);
}
