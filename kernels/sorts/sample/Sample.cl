// The start of a level: chooses how each partition is cut.
//
// It looks at a random sample, and takes the cheapest digit that gives even buckets. If the sample spans so few values
// that one or two levels can give each its own bucket, that is a stepped digit. If the sample is spread evenly, it is a
// linear one, which costs a multiplication. Otherwise the sample's quantiles become splitters, among which each key is
// searched. Whatever the keys, no bucket is then expected to be much over the goal, unless it is single-valued.
//
// Build options: OVERSAMPLING (the samples for each bucket), LOCAL_BYTES (what the host has planned for).
#include "sorts/sample/Draw.h"
#include "sorts/sample/Splitters.h"

#if OVERSAMPLING < 4
#error "OVERSAMPLING must be 4 or more"
#endif

#define STRETCHES 16

// What a work-group finds out about its sample.
typedef struct {
    uint squares;               // the sum of the squared counts of the bins
    uint fullest;               // the largest of those counts
    uint stretches[STRETCHES];  // the counts of as many equal parts of the line
    uint broken;                // the trends that the sample rules out
    uint disproved;             // and those that the keys do
    uint first_tile, first_chunk;
} Findings;

typedef struct {
    union {
        DrawSpace drawing;
        struct {
            uint spare[SPARE_WORDS];
            uint counters[8 * GROUP];
        } bins;
        ShareSpace share;
    } shared;
    Findings found;
} SampleSpace;
MUST_FIT(SampleSpace, LOCAL_BYTES)

INLINE uint fan_for(ulong size, ulong goal, uint max_fan) {
    return (uint)min(CEIL_DIV(size, goal), (ulong)max_fan);
}

// Whether the bins are as even as chance allows, give or take 15%. Each has few samples, so a gentle slope shows only
// in the sums of stretches.
INLINE bool is_even(local const Findings* found, uint samples, uint fan) {
    const float mean = (float)samples / fan;
    const float chance = mean * (fan + 4 * sqrt(2.0F * fan));
    const float stretch = (float)samples / STRETCHES;
    uint fullest_stretch = 0;
    UNROLL for (uint i = 0; i < STRETCHES; ++i) {
        fullest_stretch = max(fullest_stretch, found->stretches[i]);
    }
    return found->squares - mean * samples <= chance + 0.0225F * mean * samples &&
           found->fullest <= 1.3F * mean + 5 * sqrt(mean) + 3 && fullest_stretch <= 1.08F * stretch + 3 * sqrt(stretch);
}

INLINE void take_line(Cut* cut, LinearDigit line) {
    cut->low = line.low;
    cut->range = line.range;
    cut->shift = line.shift;
    cut->scale = line.scale;
}

// Moves each end of [low, high] out by a margin, as far as the keys can lie.
INLINE void widen(Task whole, Key margin, Key* low, Key* high) {
    *low -= min(*low - (Key)whole.least, margin);
    *high += min((Key)whole.most - *high, margin);
}

// Buckets beyond each end of the sample, for the rare keys that it missed.
#define MARGIN 8U

INLINE uint room_for_steps(Level level, Cut cut) {
    return max(level.step_fan, cut.fan);
}

// Takes a stepped digit with 2^bits values in each bucket, if there is room for that many buckets. Unless the keys'
// bounds are reached, those at the ends must be left to the strays.
INLINE void try_steps(Level level, Task whole, Key low, Key high, uint bits, Cut* cut) {
    const uint room = room_for_steps(level, *cut);
    if ((whole.most - whole.least) >> bits < room) {
        widen(whole, KEY_MAX, &low, &high);
    } else if (room > 3 && (high - low) >> bits < room - 3) {
        widen(whole, (Key)min((room - 2 - (uint)((high - low) >> bits)) / 2, MARGIN) << bits, &low, &high);
    } else {
        return;
    }
    take_line(cut, step_line(low, high, bits));
    cut->step = 1U << bits;
    cut->fan = (uint)((high - low) >> bits) + 1;
}

// Fits a linear digit to the sample's range [low, high], and counts how evenly that digit spreads the sample.
INLINE LinearDigit try_line(Task whole, const Key* key, uint held, uint fan, Key* low, Key* high,
                            local SampleSpace* space) {
    local uint* counters = space->shared.bins.counters;
    for (uint bin = ITEM_ID; bin < fan; bin += GROUP) {
        counters[bin] = 0;
    }
    for (uint i = ITEM_ID; i < STRETCHES; i += GROUP) {
        space->found.stretches[i] = 0;
    }
    uint ruled_out = 0;
    FOR_HELD(i, held, RUN, *low = min(*low, key[i]); *high = max(*high, key[i]);
             ruled_out |= trends_broken(key[i > 0 ? i - 1 : 0], key[i]))
    group_extent(low, high, space->shared.bins.spare);

    // Even keys reach a little beyond their sample.
    Key first = *low;
    Key last = *high;
    widen(whole, (last - first) >> (30 - clz(held * GROUP)), &first, &last);
    const LinearDigit line = fit_line(first, last, fan);
    const LinearDigit coarse = fit_line(first, last, STRETCHES);
    uint squares = 0;
    uint fullest = 0;
    uint last_bin = fan;
    // Keys that are nearly in order vary less than chance, since each stratum has one sample. Neighbours make up for
    // that.
    FOR_HELD(i, held, RUN, const uint bin = bin_on_line(line, key[i]); const uint before = atomic_inc(counters + bin);
             squares += 2 * before + 1 + (bin == last_bin); last_bin = bin; fullest = max(fullest, before + 1);
             atomic_inc(space->found.stretches + bin_on_line(coarse, key[i])))
    atomic_add(&space->found.squares, squares);
    atomic_max(&space->found.fullest, fullest);
    or_into(&space->found.broken, ruled_out);
    SYNC();
    return line;
}

// The cut comes with the linear digit, and keeps it if no other is better.
INLINE void choose_digit(Level level, Task whole, Key low, Key high, uint samples, local const Findings* found,
                         Cut* cut) {
    const bool bearable = (float)found->fullest * whole.size <= (float)samples * level.line_limit;
    try_steps(level, whole, low, high, 0, cut);
    if (cut->step == 0 && level.next_fan > 1) {
        try_steps(level, whole, low, high, min((bit_length(high - low) + 1) / 2, 31 - clz(level.next_fan)), cut);
    }
    if (cut->step == 0 && cut->fan > 1 && !bearable && !is_even(found, samples, cut->fan)) {
        cut->fan = max(fan_for(whole.size, level.tree_goal, level.max_fan), 2U);
        cut->depth = 32 - clz(cut->fan - 1);
    }
}

// The goals of a first level that no other follows.
INLINE Level as_sole_level(Level level) {
    level.line_goal = level.sole_line_goal;
    level.tree_goal = level.sole_tree_goal;
    level.line_limit = 0;
    level.next_fan = 1;
    return level;
}

// Whether a stepped digit leaves so few keys unsettled that they need no further level.
INLINE bool settles(Level level, Task whole, Cut cut) {
    return cut.step == 1 && (whole.size <= level.stray_limit || cut.range == whole.most - whole.least);
}

// Tests the trends that the sample left possible on every key of the input. The groups share that, and each stops once
// it has `disproved` them.
INLINE void test_trends(global Partition* input, uint trends, global const KeyCell* keys, Key flip,
                        local uint* disproved) {
    const ulong pairs = trends ? input->whole.size - 1 : 0;
    uint broken = 0;
    ROLLED for (ulong begin = get_group_id(0) * TILE; begin < pairs && (trends & ~broken);
                begin += get_num_groups(0) * TILE) {
        global const KeyCell* mine = keys + begin + ITEM_ID;
        const uint held = count_held(ITEM_ID, GROUP, (uint)min(pairs - begin, (ulong)TILE), RUN);
        Stored key[RUN] = {0};
        FOR_HELD(i, held, RUN, key[i] = KEY_IN(mine[i * GROUP]))
        FOR_HELD(i, held, RUN, broken |= trends_broken(encode(key[i], flip), encode(KEY_IN(mine[i * GROUP + 1]), flip)))
        broken |= atomic_or(disproved, broken);
    }
    if (broken & trends) {
        atomic_or(&input->broken, broken);
    }
}

// Lists the tiles of a segment, which no level has carved.
INLINE void list_tiles(global uchar* tables, Level level, uint id, Task whole, uint first_tile, uint tiles) {
    for (uint i = ITEM_ID; i < tiles; i += GROUP) {
        const ulong skipped = (ulong)i * level.tile_size;
        Task tile = plain_task(whole.begin + skipped, min(whole.size - skipped, (ulong)level.tile_size));
        tile.partition = id;
        LIST(Task, tables, level.tiles)[first_tile + i] = tile;
    }
    if (ITEM_ID == 0 && tiles > 0) {
        PARTITION(tables, level, id)->first_tile = first_tile;
    }
}

// If the level has drawn samples, all the work-groups look at those, and the first describes the cut. Otherwise each
// group takes one partition of the level's list.
GROUP_KERNEL void sample(REGION_PARAMETER(tables), Level level, KEYS_PARAMETER(in), ulong flip, uint seed) {
    local SampleSpace space;
    global uchar* tables = REGION(tables);
    const bool drawn = level.draws > 0;
    const uint parts = drawn ? get_num_groups(0) : 1;
    const uint part = drawn ? get_group_id(0) : 0;
    const uint id = drawn ? 0 : get_group_id(0);
    global Partition* partition = PARTITION(tables, level, id);
    const Task listed = partition->whole;
    const bool idle = id >= LENGTHS(tables)->partitions[level.index] || listed.size == 0;
    ON_GPU_RETURN_IF(idle)
    const Task whole = idle ? plain_task(0, 1) : listed;
    const bool few = drawn && whole.size <= level.sole_limit;
    if (few) {
        level = as_sole_level(level);
    }
    Cut cut = {0};
    cut.fan = fan_for(whole.size, level.line_goal, level.max_fan);
    const uint tiles = idle ? 0 : parts_of(whole.size, level.tile_size);
    const uint chunks = CEIL_DIV(tiles, CHUNK_TILES);
    const bool lists_tiles = !drawn && level.index == 0;
    if (ITEM_ID == 0) {
        space.found.first_tile = lists_tiles ? atomic_add(LENGTHS(tables)->tiles, tiles) : 0;
        space.found.first_chunk = drawn ? 0 : atomic_add(LENGTHS(tables)->chunks + level.index, chunks);
        space.found.squares = space.found.fullest = space.found.broken = space.found.disproved = 0;
    }

    const uint held = drawn ? RUN : 4 * min((uint)CEIL_DIV(cut.fan * OVERSAMPLING, 4 * GROUP), RUN / 4U);
    Key key[RUN] = {0};
    // Bounds that leave room for a bucket for each value make a sample needless.
    const bool narrow = whole.most - whole.least < room_for_steps(level, cut);
    take_sample(tables, level, whole, idle || (narrow && !drawn) ? 0 : held, KEYS(in), seed + id * TILE, flip, key,
                &space.shared.drawing);
    FOR_ROWS(i, narrow && !drawn ? held : 0, RUN, key[i] = (Key)whole.least)
    Key low = KEY_MAX;
    Key high = 0;
    const LinearDigit line = try_line(whole, key, held, cut.fan, &low, &high, &space);
    take_line(&cut, line);
    choose_digit(level, whole, low, high, held * GROUP, &space.found, &cut);
    cut.first_chunk = space.found.first_chunk;
    // Reversing would swap equal keys, so it is for keys alone.
    cut.trends = drawn && !idle ? (VALUE_BITS ? RISING : RISING | FALLING) & ~space.found.broken : 0;

    if (ITEM_ID == 0 && part == 0 && !idle) {
        partition->cut = cut;
        if (drawn) {
            LENGTHS(tables)->sole = few || settles(level, whole, cut);
        }
    }
    for (uint i = part * GROUP + ITEM_ID; i < chunks * (level.max_fan + 1); i += parts * GROUP) {
        SUMS(tables, level, cut.first_chunk)[i] = 0;
    }
    list_tiles(tables, level, id, whole, space.found.first_tile, lists_tiles ? tiles : 0);
    test_trends(partition, cut.trends, KEYS(in), flip, &space.found.disproved);
    ON_GPU_RETURN_IF(cut.depth == 0)
    const uint samples = cut.depth == 0 ? 0 : drawn ? level.draws : held * GROUP;
    const Share share = take_share(LIST(Key, tables, level.samples), drawn ? samples : 0, part, parts, key,
                                   drawn || samples == 0 ? 0 : held, &space.shared.share);
    set_splitters(SPLITTERS(tables, level, id), cut.fan, samples, line, share, &partition->repeats,
                  &space.shared.share);
}
