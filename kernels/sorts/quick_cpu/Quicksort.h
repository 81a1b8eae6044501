// One thread's quicksort. Long ranges are split in place, and short ones by turns into a spare array and back.
//
// Build options: PATIENCE. After this many splits, pivots halve the range of values, so no input takes more than one
// further split for each bit.
#include "sorts/quick_cpu/Records.h"
#include "sorts/quick_cpu/Split.h"
#include "vector/Network.h"

#define LEAF (MAX_ROWS * WIDTH)

#ifndef PATIENCE
#error "PATIENCE must be set"
#endif

typedef struct {
    ulong begin, size;
    uint least, most;
    ushort depth;
    bool in_spare;
} Range;

// All but the smallest network get more codes than half their rows hold.
INLINE void run_network(global const uint* codes, uint size, uint rows, global uint* keys, uint flip) {
    const uint full = rows > MAX_ROWS / 4 ? rows / 2 : 0;
    Words row[MAX_ROWS];
    UNROLL for (uint r = 0; r < MAX_ROWS; ++r) {
        if (r < rows) {
            row[r] = r < full ? LOAD(codes + r * WIDTH)
                              : load_first(codes + r * WIDTH, min(sub_sat(size, r * WIDTH), (uint)WIDTH));
        }
    }
    sort_rows(row, rows);
    UNROLL for (uint r = 0; r < MAX_ROWS; ++r) {
        if (r < full) {
            STORE(DECODE(row[r], flip), keys + r * WIDTH);
        } else if (r < rows) {
            store_first(DECODE(row[r], flip), keys + r * WIDTH, min(sub_sat(size, r * WIDTH), (uint)WIDTH));
        }
    }
}

INLINE void sort_leaf(global const uint* codes, uint size, global uint* keys, uint flip) {
    if (size > LEAF / 2) {
        run_network(codes, size, MAX_ROWS, keys, flip);
    } else if (size > LEAF / 4) {
        run_network(codes, size, MAX_ROWS / 2, keys, flip);
    } else {
        run_network(codes, size, MAX_ROWS / 4, keys, flip);
    }
}

#define MIDDLE(a, b, c) max(min(a, b), min(max(a, b), c))

// A median of medians: of codes from three places.
INLINE uint sample_pivot(global const uint* codes, ulong size) {
    const Words middles =
        MIDDLE(LOAD(codes + size / 8), LOAD(codes + size / 2 - WIDTH / 2), LOAD(codes + size - size / 8 - WIDTH));
    const uint3 three = MIDDLE(middles.even.s012, middles.odd.s012, middles.hi.s123);
    return MIDDLE(three.x, three.y, three.z);
}

// Sorts codes from `least` to `most` in place, and leaves them as keys. `spare` has room for SPARE_KEYS.
OUT_OF_LINE void quicksort(global uint* home, ulong size, uint least, uint most, global uint* spare, uint flip) {
    Range waiting[PATIENCE + KEY_BITS + 1];
    const Range whole = {0, size, least, most, 0, false};
    waiting[0] = whole;
    // The places from `base` on are those that the spare array stands in for. It moves on when they are all sorted.
    ulong base = 0;
    ulong base_end = 0;
    ROLLED for (uint count = 1; count > 0;) {
        Range range = waiting[--count];
        ROLLED while (range.size > LEAF && range.least < range.most) {
            if (range.begin >= base_end && range.size <= SPARE_KEYS) {
                base = range.begin;
                base_end = range.begin + range.size;
            }
            global uint* from = range.in_spare ? spare + (range.begin - base) : home + range.begin;
            const uint pivot = max(
                range.depth++ < PATIENCE ? sample_pivot(from, range.size) : range.most - (range.most - range.least) / 2,
                range.least + 1);
            ulong below;
            if (range.size > SPARE_KEYS) {
                below = split_in_place(from, range.size, pivot, spare);
            } else {
                below = split_apart(from, range.size, pivot,
                                    range.in_spare ? home + range.begin : spare + (range.begin - base));
                range.in_spare = !range.in_spare;
            }
            const Range upper = {range.begin + below, range.size - below, pivot,
                                 range.most,          range.depth,        range.in_spare};
            waiting[count++] = upper;
            range.size = below;
            range.most = pivot - 1;
        }
        if (range.least == range.most) {
            fill_keys(home + range.begin, range.size, decode(range.least, flip));
        } else if (range.size > 0) {
            sort_leaf(range.in_spare ? spare + (range.begin - base) : home + range.begin, (uint)range.size,
                      home + range.begin, flip);
        }
    }
}
