// Takes a bucket's repeated keys out before it is sorted, and puts them back afterwards. It is for keys alone.
//
// A sample fills a hash table, so its slots tend to hold the commonest keys. Each key that is found there
// is counted, and only one copy of it is sorted.
#include "vector/Vectors.h"

#define SLOT_BITS 12
#define SLOTS (1 << SLOT_BITS)
#define PROBES 256

typedef struct {
    Key ranks[SLOTS];
    uint counts[SLOTS];
} Repeats;

INLINE size_t slot_of(Key rank) {
    return rank * (Key)(0x9E3779B97F4A7C15UL >> (64 - RANK_BITS)) >> (RANK_BITS - SLOT_BITS);
}

// Whether a few of the keys show enough repeats, and lie further apart than `countable`.
INLINE bool repeats_pay(global const Stored* ranks, ulong size, Key countable, global Repeats* table) {
    if (VALUE_BITS || KEY_BITS < 32 || size < 2 * SLOTS || size > UINT_MAX) {
        return false;
    }
    const Key last = ranks[size - 1];
    for (uint slot = 0; slot < SLOTS; slot += WIDTH) {
        STORE((Keys)last, table->ranks + slot);
    }
    uint hits = 0;
    bool far = false;
    ROLLED for (uint i = 0; i < PROBES; ++i) {
        const Key rank = ranks[i * (size / PROBES)];
        hits += table->ranks[slot_of(rank)] == rank;
        table->ranks[slot_of(rank)] = rank;
        far |= max(rank, last) - min(rank, last) > countable;
    }
    return far && hits >= PROBES / 16;
}

// Leaves the keys that need sorting at the front, and returns their number.
INLINE ulong remove_repeats(global Stored* ranks, ulong size, global Repeats* table) {
    ROLLED for (ulong i = 0; i < size; i += size / (2 * SLOTS)) {
        table->ranks[slot_of(ranks[i])] = ranks[i];
    }
    for (uint slot = 0; slot < SLOTS; slot += WIDTH) {
        STORE((Words)0, table->counts + slot);
    }
    ulong kept = 0;
    SCALAR for (ulong i = 0; i < size; ++i) {
        const Key rank = ranks[i];
        const bool hit = table->ranks[slot_of(rank)] == rank;
        table->counts[slot_of(rank)] += hit;
        ranks[kept] = (Stored)rank;
        kept += !hit;
    }
    ROLLED for (uint slot = 0; slot < SLOTS; ++slot) {
        if (table->counts[slot] > 0) {
            ranks[kept++] = (Stored)table->ranks[slot];
        }
    }
    return kept;
}

// Spreads the sorted keys at [first, size) over all of [0, size).
INLINE void restore_repeats(global Stored* keys, ulong first, ulong size, Key flip, global const Repeats* table) {
    ulong end = 0;
    ROLLED for (ulong i = first; end < i && i < size; ++i) {
        const Stored bits = keys[i];
        const Key rank = encode(bits, flip);
        if (table->ranks[slot_of(rank)] == rank) {
            fill_keys(keys + end, table->counts[slot_of(rank)], bits);
            end += table->counts[slot_of(rank)];
        } else {
            keys[end++] = bits;
        }
    }
}
