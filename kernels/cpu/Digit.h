// How the first cut finds a key's bucket, and how a sample of the keys decides that.
//
// Usually the keys' range is divided into CELLS equal cells, and a table gives each cell's bucket, so
// that buckets come out even. Where one cell is too crowded for that, the buckets lie between
// quantiles of the sample, and are found by searching a tree.
#include "common/Sampling.h"
#include "cpu/Vectors.h"

#define CELL_BITS 13
#define CELLS (1 << CELL_BITS)
#define MAX_FAN 2048
#define MAX_SAMPLES (16 * MAX_FAN)
#define BATCH 256

// src/plan/cpu_plan.cpp sets CUT_BYTES aside for this. The stripes' counts follow it.
typedef struct {
    ulong starts[MAX_FAN + 1];
    Key splitters[MAX_FAN];  // each bucket's least key
    Key tree[MAX_FAN];
    Key samples[2][MAX_SAMPLES];
    ushort table[CELLS];
    Key low, range;
    uint shift;
    uint depth;  // of the tree; 0 when there are cells instead
    uint fan;
    uint trends;       // RISING and FALLING, as far as the sample shows
    uint broken;       // the trends that counting disproved
    uint next_bucket;  // the first that no thread has taken to sort
} Cut;
typedef char cut_fits[sizeof(Cut) <= CUT_BYTES ? 1 : -1];

// Sorts samples[0] by bytes from the bottom. The number of passes is even, so they end where they began.
INLINE void sort_samples(global Cut* cut, uint samples) {
    ROLLED for (uint pass = 0; pass < RANK_BITS / 8; ++pass) {
        global const Key* from = cut->samples[pass % 2];
        uint starts[257] = {0};
        ROLLED for (uint i = 0; i < samples; ++i) {
            ++starts[(from[i] >> 8 * pass & 0xFF) + 1];
        }
        ROLLED for (uint byte = 1; byte < 256; ++byte) {
            starts[byte] += starts[byte - 1];
        }
        ROLLED for (uint i = 0; i < samples; ++i) {
            cut->samples[1 - pass % 2][starts[from[i] >> 8 * pass & 0xFF]++] = from[i];
        }
    }
}

// Groups cells into at most 2 * goal buckets. Fails if a cell of several keys would make a large one.
INLINE bool choose_table(global Cut* cut, uint samples, uint goal, Key low, Key high) {
    // The end cells also take what the sample missed, so they stay clear of the sampled keys if they can.
    cut->low = low - (low > 0);
    cut->range = high + (high < KEY_MAX) - cut->low;
    cut->shift = RANK_BITS - CELL_BITS - (uint)clz(cut->range | (CELLS - 1));
    const uint cells = (uint)(cut->range >> cut->shift) + 1;
    for (uint cell = 0; cell < cells; ++cell) {
        cut->table[cell] = 0;
    }
    ROLLED for (uint i = 0; i < samples; ++i) {
        ++cut->table[(cut->samples[0][i] - cut->low) >> cut->shift];
    }
    const uint share = samples / goal;
    uint fan = 1;
    uint filled = 0;
    ROLLED for (uint cell = 0; cell < cells; ++cell) {
        const uint count = cut->table[cell];
        if (count > 2 * share && cut->shift > 0) {
            return false;
        }
        if (cell > 0 && (filled >= share || count >= share)) {
            cut->splitters[fan++] = cut->low + ((Key)cell << cut->shift);
            filled = 0;
        }
        filled += count;
        cut->table[cell] = (ushort)(fan - 1);
        if (fan == MAX_FAN) {
            return false;
        }
    }
    cut->fan = fan;
    cut->depth = 0;
    return true;
}

INLINE void choose_tree(global Cut* cut, uint samples, uint goal) {
    sort_samples(cut, samples);
    global const Key* sorted = cut->samples[0];
    uint fan = 1;
    ROLLED for (uint i = 1; i < goal; ++i) {
        const Key quantile = sorted[i * samples / goal];
        const Key splitter = i == 1 ? quantile : splitter_after(sorted[(i - 1) * samples / goal], quantile);
        if (splitter > cut->splitters[fan - 1] || fan == 1) {
            cut->splitters[fan++] = splitter;
        }
    }
    cut->fan = fan;
    cut->depth = 32 - clz(fan - 1);
    ROLLED for (uint node = 1; node < 1U << cut->depth; ++node) {
        const uint bucket = bucket_of_node(node, cut->depth);
        cut->tree[node] = bucket < fan ? cut->splitters[bucket] : KEY_MAX;
        cut->table[(1U << cut->depth) + node] = (ushort)min(node, fan - 1);
    }
    cut->table[1U << cut->depth] = 0;
}

// Aims at `goal` buckets, from 2 to MAX_FAN / 2.
INLINE void choose_cut(global Cut* cut, global const Stored* keys, ulong count, uint goal, Key flip, uint seed) {
    const uint samples = max(32 * goal, 1024U);
    global Key* sample = cut->samples[0];
    ROLLED for (uint i = 0; i < samples; ++i) {
        sample[i] = encode(keys[sample_position(i, ULONG_MAX / samples, count, seed)], flip);
    }
    Key low = sample[0];
    Key high = low;
    uint broken = 0;
    ROLLED for (uint i = 1; i < samples; ++i) {
        low = min(low, sample[i]);
        high = max(high, sample[i]);
        broken |= trends_broken(sample[i - 1], sample[i]);
    }
    // Reversing would swap equal keys, so it is for keys alone.
    cut->trends = (VALUE_BITS ? RISING : RISING | FALLING) & ~broken;
    cut->broken = 0;
    cut->next_bucket = 0;
    cut->splitters[0] = 0;
    if (!choose_table(cut, samples, goal, low, high)) {
        choose_tree(cut, samples, goal);
    }
}

// Reads up to BATCH keys as ranks; the rest of the batch becomes 0.
INLINE void load_batch(global const Stored* keys, ulong size, Key flip, Key* ranks) {
    if (size >= BATCH) {
        for (uint i = 0; i < BATCH; i += WIDTH) {
            const Keys bits = TO_KEYS(LOAD(keys + i));
            STORE(ENCODE(bits, flip), ranks + i);
        }
    } else {
        ROLLED for (uint i = 0; i < BATCH; ++i) {
            ranks[i] = i < size ? encode(keys[i], flip) : 0;
        }
    }
}

// Finds each rank's place in `table`: its cell, or the node below the tree at which its search ends.
INLINE void find_cells(global const Cut* cut, const Key* ranks, uint* cells) {
    const Key low = cut->low;
    const Key range = cut->range;
    const uint shift = cut->shift;
    const uint depth = cut->depth;
    if (depth == 0) {
        for (uint i = 0; i < BATCH; i += WIDTH) {
            STORE(TO_WORDS(min(max(LOAD(ranks + i), low) - low, range) >> shift), cells + i);
        }
        return;
    }
    ROLLED for (uint i = 0; i < BATCH; i += 8) {
        size_t node[8] = {1, 1, 1, 1, 1, 1, 1, 1};
        ROLLED for (uint row = 0; row < depth; ++row) {
            UNROLL for (uint j = 0; j < 8; ++j) {
                node[j] = 2 * node[j] + (ranks[i + j] >= cut->tree[node[j]]);
            }
        }
        UNROLL for (uint j = 0; j < 8; ++j) {
            cells[i + j] = (uint)node[j];
        }
    }
}
