// One thread sorts one bucket, in its cache, and stably.
//
// A linear digit from a range's least key to its greatest cuts it into bins that are small enough for the network.
// A bin that is still too large waits on a stack, and is cut again. Each cut narrows the range of keys
// by the number of bins, so even the worst input needs only a few.
#include "core/LinearDigit.h"
#include "sorts/sample_cpu/Leaf.h"
#include "sorts/sample_cpu/Repeats.h"

#define MIN_BINS 16
#define MAX_BINS 2048

// The stack is deepest when every cut has MAX_BINS bins, and so uses up at least 10 bits of the key.
#define STACK (CEIL_DIV(KEY_BITS, 10) * MAX_BINS)

typedef struct {
    ulong begin, size;
    ulong side;  // which of the two working arrays holds it
} Range;

// One thread's memory. The host sets WORKSPACE_BYTES aside for it.
typedef struct {
    ulong cursors[MAX_BINS];
    ulong tallies[MAX_BINS][TALLIES];
    Stored bounce_keys[2][LEAF];
    Value bounce_values[LEAF];
    Range stack[STACK];
    Repeats repeats;
} Workspace;
MUST_FIT(Workspace, WORKSPACE_BYTES)

INLINE uint bin_of(LinearDigit line, Key code) {
    return (TOP_WORD((code - line.low) << line.shift) >> 16) * (line.scale >> 12) >> 20;
}

// bin_of() for BATCH codes.
INLINE void find_bins(LinearDigit line, global const Stored* codes, uint* bins) {
    for (uint i = 0; i < BATCH; i += WIDTH) {
        const Keys distance = TO_KEYS(LOAD(codes + i)) - line.low;
        STORE(TO_WORDS(distance << line.shift >> (CODE_BITS - 16)) * (line.scale >> 12) >> 20, bins + i);
    }
}

// Runs the statements for each i below `size`, with `bin` as the bin of codes[i].
#define FOR_BINNED(i, bin, line, codes, size, statements)           \
    {                                                               \
        ulong done = 0;                                             \
        for (; done + BATCH <= (size); done += BATCH) {             \
            uint batch[BATCH];                                      \
            find_bins(line, (codes) + done, batch);                 \
            _Pragma("unroll 8") for (ulong j = 0; j < BATCH; ++j) { \
                const ulong i = done + j;                           \
                const uint bin = batch[j];                          \
                statements;                                         \
            }                                                       \
        }                                                           \
        ROLLED for (ulong i = done; i < (size); ++i) {              \
            const uint bin = bin_of(line, (codes)[i]);              \
            statements;                                             \
        }                                                           \
    }

INLINE void count_bins(LinearDigit line, uint bins, global const Stored* codes, ulong size, global Workspace* space) {
    for (uint bin = 0; bin < bins; ++bin) {
        vstore4((ulong4)0, 0, space->tallies[bin]);
    }
    FOR_BINNED(i, bin, line, codes, size, ++space->tallies[bin][i % TALLIES])
    ROLLED for (uint bin = 0; bin < bins; ++bin) {
        const ulong4 tally = vload4(0, space->tallies[bin]);
        space->cursors[bin] = tally.x + tally.y + tally.z + tally.w;
    }
}

// Turns counts into starts, and moves the entries. Each cursor ends at its bin's end.
INLINE void scatter(LinearDigit line, uint bins, Arrays from, Arrays to, ulong size, global ulong* cursors) {
    ulong start = 0;
    ROLLED for (uint bin = 0; bin < bins; ++bin) {
        const ulong count = cursors[bin];
        cursors[bin] = start;
        start += count;
    }
    FOR_BINNED(i, bin, line, from.keys, size, const ulong target = cursors[bin]++; to.keys[target] = from.keys[i];
               if (VALUE_BITS) to.values[target] = from.values[i])
}

// Sorts a leaf, through the workspace where whole vectors would reach memory that is not ours.
// `room` is the number of positions from the leaf's start that may be read and overwritten.
INLINE void finish_leaf(Arrays in, Arrays out, uint size, ulong room, Key flip, global Workspace* space) {
    const bool bounces = room < LEAF;
    Arrays source = in;
    Arrays target = out;
    if (bounces) {
        source.keys = space->bounce_keys[0];
        source.values = space->bounce_values;
        target.keys = TICKETS ? out.keys : space->bounce_keys[1];
        for (uint i = 0; i < size; ++i) {
            move_entry(in, i, source, i);
        }
    }
    sort_leaf(source, target, size, flip);
    if (bounces && !TICKETS) {
        for (uint i = 0; i < size; ++i) {
            out.keys[i] = target.keys[i];
        }
    }
}

// Sorts the `size` codes in `first` into `home`, as keys. `second` is room for as many, and may be
// the memory of `home`.
INLINE void sort_codes(Arrays first, Arrays second, Arrays home, ulong size, uint leaf_goal, Key flip,
                       global Workspace* space) {
    const bool second_is_home = VALUE_BITS ? second.values == home.values : second.keys == home.keys;
    global ulong* cursors = space->cursors;
    const Range whole = {0, size, 0};
    space->stack[0] = whole;
    for (uint depth = 1; depth > 0;) {
        const Range range = space->stack[--depth];
        const Arrays from = advance(range.side ? second : first, range.begin);
        const Arrays to = advance(range.side ? first : second, range.begin);
        const Arrays out = advance(home, range.begin);
        Key low;
        Key high;
        find_extent(from.keys, range.size, &low, &high);
        if (low == high) {
            if (out.keys) {
                fill_keys(out.keys, range.size, decode(low, flip));
            }
            copy_values(from, out.values, 0, range.size);
            continue;
        }

        // Keys alone that span few values need only be counted.
        const bool counted = !VALUE_BITS && high - low < min(range.size / 4, (ulong)MAX_BINS);
        const uint bins = counted ? (uint)(high - low) + 1
                                  : (uint)clamp(range.size / leaf_goal + 1, (ulong)MIN_BINS, (ulong)MAX_BINS);
        const LinearDigit line = counted ? step_line(low, high, 0) : fit_line(low, high, bins);
        count_bins(line, bins, from.keys, range.size, space);
        if (counted) {
            ulong start = 0;
            for (uint bin = 0; bin < bins; start += cursors[bin++]) {
                fill_keys(out.keys + start, cursors[bin], decode(low + bin, flip));
            }
            continue;
        }

        scatter(line, bins, from, to, range.size, cursors);
        // Neighbouring bins share a leaf while they fit. Leaves go in order, so each may spill over
        // later positions of this range, unless those still hold unsorted keys.
        const bool in_place = second_is_home && !range.side;
        for (uint bin = 0; bin < bins; ++bin) {
            const ulong start = bin == 0 ? 0 : cursors[bin - 1];
            while (bin + 1 < bins && cursors[bin + 1] - start <= leaf_goal) {
                ++bin;
            }
            const ulong length = cursors[bin] - start;
            if (length > LEAF) {
                const Range later = {range.begin + start, length, !range.side};
                space->stack[depth++] = later;
            } else if (length > 0) {
                finish_leaf(advance(to, start), advance(out, start), (uint)length, in_place ? 0 : range.size - start,
                            flip, space);
            }
        }
    }
}

// The same, but without the keys' repeats where they have many.
OUT_OF_LINE void sort_bucket(Arrays first, Arrays second, Arrays home, ulong size, uint leaf_goal, Key flip,
                             global Workspace* space) {
    const bool thinned = repeats_pay(first.keys, size, MAX_BINS, &space->repeats);
    const ulong removed = thinned ? size - remove_repeats(first.keys, size, &space->repeats) : 0;
    sort_codes(first, advance(second, removed), advance(home, removed), size - removed, leaf_goal, flip, space);
    if (thinned) {
        restore_repeats(home.keys, removed, size, flip, &space->repeats);
    }
}
