// Chooses the first cut's Digit from a sample of the keys. Buckets lie between the sample's quantiles,
// so they come out even whatever the distribution. A boundary moves to the start of its cell where
// that changes little, because then it needs no search.
#include "core/Sampling.h"
#include "sorts/sample_cpu/Digit.h"

#define OVERSAMPLING 16
#define MAX_SAMPLES (OVERSAMPLING * MOST_BUCKETS)

typedef struct {
    Key codes[2][MAX_SAMPLES];
    uint cells[MAX_SAMPLES];
} Samples;

// Sorts codes[0] by bytes from the bottom. The number of passes is even, so they end where they began.
INLINE void sort_samples(global Samples* samples, uint size) {
    ROLLED for (uint pass = 0; pass < CODE_BITS / 8; ++pass) {
        global const Key* from = samples->codes[pass % 2];
        uint starts[257] = {0};
        ROLLED for (uint i = 0; i < size; ++i) {
            ++starts[(from[i] >> 8 * pass & 0xFF) + 1];
        }
        ROLLED for (uint byte = 1; byte < 256; ++byte) {
            starts[byte] += starts[byte - 1];
        }
        ROLLED for (uint i = 0; i < size; ++i) {
            samples->codes[1 - pass % 2][starts[from[i] >> 8 * pass & 0xFF]++] = from[i];
        }
    }
}

// Even cells over the sample's range, or curved ones about its densest part.
INLINE Grid fit_grid(global const Key* sorted, uint size, bool curved) {
    const uint window = size / 32;
    uint densest = 0;
    ROLLED for (uint i = 0; curved && i + window < size; ++i) {
        densest = sorted[i + window] - sorted[i] < sorted[densest + window] - sorted[densest] ? i : densest;
    }
    const Key origin = sorted[densest];
    const Key range = max(origin - sorted[0], sorted[size - 1] - origin);
    const uint bits = curved ? 30 : CELL_BITS;
    const Grid grid = {origin, range, CODE_BITS - bits - (uint)clz(range | ((1U << bits) - 1)), curved};
    return grid;
}

// Adds a bucket, and returns its number. Until the table is summed, it counts the buckets that start
// at each cell's start, or inside the cell before.
INLINE uint add_bucket(global Digit* digit, Key splitter, uint first_cell) {
    const uint bucket = digit->fan++;
    digit->splitters[bucket] = splitter;
    digit->single_valued[bucket] = 0;
    ++digit->table[first_cell];
    return bucket;
}

// Aims at `goal` buckets. A cell with no more than `tolerable` samples gets three splitters at most,
// which is all that the last step of the search tells apart.
INLINE void choose_buckets(global Digit* digit, global Samples* samples, uint size, uint goal, uint tolerable) {
    global const Key* sorted = samples->codes[0];
    const Grid grid = digit->grid;
    ROLLED for (uint i = 0; i < size; i += WIDTH) {
        STORE(cells_of(grid, LOAD(sorted + i)), samples->cells + i);
    }
    for (uint cell = 0; cell <= CELLS; ++cell) {
        digit->table[cell] = 0;
    }
    digit->fan = 1;
    digit->crowd = 0;
    digit->single_valued[0] = 0;
    const uint share = size / goal;
    uint quantile = share;
    ROLLED for (uint first = 0, end = 0; first < size; first = end) {
        const uint cell = samples->cells[first];
        while (end < size && samples->cells[end] == cell) {
            ++end;
        }
        uint inside = 0;
        ROLLED for (const uint next = quantile; quantile < min(end, goal * share); quantile += share) {
            const Key key = sorted[quantile];
            const uint last = digit->fan - 1;
            if (end - first <= 4 * share) {
                if (quantile == next) {
                    add_bucket(digit, key, cell);
                }
            } else if (inside == 3 && end - first <= tolerable) {
                continue;
            } else if (inside > 0 && key == digit->splitters[last] && key != KEY_MAX) {
                // A key that covers two quantiles gets a bucket to itself.
                digit->single_valued[last] = 1;
                add_bucket(digit, key + 1, cell + 1);
                ++inside;
            } else if (inside == 0 || key > digit->splitters[last]) {
                digit->single_valued[add_bucket(digit, key, cell + 1)] = key == KEY_MAX;
                ++inside;
            }
        }
        digit->crowd = max(digit->crowd, inside);
    }
}

INLINE void complete_tables(global Digit* digit) {
    ushort buckets = 0;
    ROLLED for (uint cell = 0; cell < CELLS; ++cell) {
        digit->table[cell] = buckets += digit->table[cell];
    }
    const uint fan = digit->fan;
    ROLLED for (uint bucket = 0; bucket < min(2 * fan + 4, 2U * MOST_BUCKETS); ++bucket) {
        digit->table[CELLS + bucket] = (ushort)min(bucket, fan - 1);
        digit->splitters[bucket] = bucket > 0 && bucket < fan ? digit->splitters[bucket] : KEY_MAX;
    }
    ROLLED for (uint bucket = 0; bucket < fan; ++bucket) {
        vstore4(vload4(0, digit->splitters + bucket), 0, digit->ahead[bucket]);
        digit->ahead[bucket][0] = CELLS + bucket + 3;
    }
}

// `goal` is from 2 to MOST_BUCKETS. Returns the trends that the sample leaves possible.
INLINE uint choose_digit(global Digit* digit, global Samples* samples, global const Stored* keys, ulong count,
                         uint goal, uint workers, Key flip, uint seed) {
    const uint size = OVERSAMPLING * goal;
    global Key* codes = samples->codes[0];
    const ulong step = ULONG_MAX / size;
    ROLLED for (uint i = 0; i < size; ++i) {
        codes[i] = encode(keys[sample_position(i, step, count, seed)], flip);
    }
    uint broken = 0;
    ROLLED for (uint i = 1; i < size; ++i) {
        broken |= trends_broken(codes[i - 1], codes[i]);
    }
    sort_samples(samples, size);

    // Tries even cells, then curved ones, and goes back if those need no shorter a search.
    uint even_crowd = 0;
    ROLLED for (uint attempt = 0; attempt < 3; ++attempt) {
        digit->grid = fit_grid(codes, size, attempt == 1);
        choose_buckets(digit, samples, size, goal, size / max(8U, 2 * workers));
        if (attempt == 0 ? digit->crowd <= 3 : digit->crowd < even_crowd) {
            break;
        }
        even_crowd = digit->crowd;
    }
    complete_tables(digit);
    return (RISING | FALLING) & ~broken;
}
