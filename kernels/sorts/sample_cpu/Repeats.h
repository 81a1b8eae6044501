// Takes a bucket's repeated keys out before it is sorted, and puts them back afterwards. It is for keys alone.
//
// A sample fills a hash table, so its slots tend to hold the commonest keys. Each key that is found there
// is counted, and only one copy of it is sorted.
#include "vector/Vectors.h"

#define SLOT_BITS 12
#define SLOTS (1 << SLOT_BITS)
#define PROBES 256

typedef struct {
    Key codes[SLOTS];
    uint counts[SLOTS];
} Repeats;

INLINE size_t slot_of(Key code) {
    return code * (Key)(0x9E3779B97F4A7C15UL >> (64 - CODE_BITS)) >> (CODE_BITS - SLOT_BITS);
}

// Whether a few of the keys show enough repeats, and lie further apart than `countable`.
INLINE bool repeats_pay(global const Stored* codes, ulong size, Key countable, global Repeats* table) {
    if (VALUE_BITS || KEY_BITS < 32 || size < 2 * SLOTS || size > UINT_MAX) {
        return false;
    }
    const Key last = codes[size - 1];
    for (uint slot = 0; slot < SLOTS; slot += WIDTH) {
        STORE((Keys)last, table->codes + slot);
    }
    uint hits = 0;
    bool far = false;
    ROLLED for (uint i = 0; i < PROBES; ++i) {
        const Key code = codes[i * (size / PROBES)];
        hits += table->codes[slot_of(code)] == code;
        table->codes[slot_of(code)] = code;
        far |= max(code, last) - min(code, last) > countable;
    }
    return far && hits >= PROBES / 16;
}

// Leaves the keys that need sorting at the front, and returns their number.
INLINE ulong remove_repeats(global Stored* codes, ulong size, global Repeats* table) {
    ROLLED for (ulong i = 0; i < size; i += size / (2 * SLOTS)) {
        table->codes[slot_of(codes[i])] = codes[i];
    }
    for (uint slot = 0; slot < SLOTS; slot += WIDTH) {
        STORE((Words)0, table->counts + slot);
    }
    ulong kept = 0;
    SCALAR for (ulong i = 0; i < size; ++i) {
        const Key code = codes[i];
        const bool hit = table->codes[slot_of(code)] == code;
        table->counts[slot_of(code)] += hit;
        codes[kept] = (Stored)code;
        kept += !hit;
    }
    ROLLED for (uint slot = 0; slot < SLOTS; ++slot) {
        if (table->counts[slot] > 0) {
            codes[kept++] = (Stored)table->codes[slot];
        }
    }
    return kept;
}

// Spreads the sorted keys at [first, size) over all of [0, size).
INLINE void restore_repeats(global Stored* keys, ulong first, ulong size, Key flip, global const Repeats* table) {
    ulong end = 0;
    ROLLED for (ulong i = first; end < i && i < size; ++i) {
        const Stored bits = keys[i];
        const Key code = encode(bits, flip);
        if (table->codes[slot_of(code)] == code) {
            fill_keys(keys + end, table->counts[slot_of(code)], bits);
            end += table->counts[slot_of(code)];
        } else {
            keys[end++] = bits;
        }
    }
}
