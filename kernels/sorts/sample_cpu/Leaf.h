// Sorts up to LEAF codes with the vector network, and writes them out as keys.
//
// Keys of up to 32 bits go through the network themselves. Longer keys, and keys with values, go as
// tickets: the top 24 bits that vary within the leaf, then the key's position. Equal keys thus keep
// their order, and the few that differ only further down are put right by insertion.
#include "sorts/sample_cpu/Records.h"
#include "vector/Network.h"

#define LEAF (MAX_ROWS * WIDTH)
typedef char leaf_is_as_planned[MAX_ROWS == LEAF_ROWS ? 1 : -1];
#define TICKETS (VALUE_BITS || KEY_BITS == 64)

// Whole vectors are read, and may be written, so a leaf has LEAF keys of room on both sides.
typedef struct {
    global const Stored* codes;
    uint size;
    Key low;
    uint shift;
} Leaf;

INLINE Words load_row(Leaf leaf, uint r) {
    const Words position = LANE_IDS + r * WIDTH;
    const Keys codes = TO_KEYS(LOAD(leaf.codes + r * WIDTH));
    const Words words = TICKETS ? TO_WORDS((codes - leaf.low) >> leaf.shift) << 8 | position : TO_WORDS(codes);
    return select((Words)UINT_MAX, words, position < leaf.size);
}

INLINE void run_network(Leaf leaf, uint rows, uint* tickets, global Stored* keys, Key flip) {
    Words row[MAX_ROWS];
    UNROLL for (uint r = 0; r < MAX_ROWS; ++r) {
        if (r < rows) {
            row[r] = load_row(leaf, r);
        }
    }
    sort_rows(row, rows);
    UNROLL for (uint r = 0; r < MAX_ROWS; ++r) {
        if (r < rows && TICKETS) {
            STORE(row[r], tickets + r * WIDTH);
        } else if (r < rows) {
            STORE(TO_STORED(DECODE(TO_KEYS(row[r]), flip)), keys + r * WIDTH);
        }
    }
}

INLINE void break_ties(Leaf leaf, uint* tickets) {
    Words closest = UINT_MAX;
    for (uint i = 0; i + 1 < leaf.size; i += WIDTH) {
        const Words gap = LOAD(tickets + i) ^ LOAD(tickets + i + 1);
        closest = min(closest, select((Words)UINT_MAX, gap, LANE_IDS + i + 1 < leaf.size));
    }
    closest = min(closest, SWAP_8(closest));
    closest = min(closest, SWAP_4(closest));
    closest = min(closest, SWAP_2(closest));
    if (min(closest.s0, closest.s1) > 0xFF) {
        return;
    }
    ROLLED for (uint i = 1; i < leaf.size; ++i) {
        const uint ticket = tickets[i];
        uint j = i;
        for (; j > 0 && leaf.codes[ticket & 0xFF] < leaf.codes[tickets[j - 1] & 0xFF]; --j) {
            tickets[j] = tickets[j - 1];
        }
        tickets[j] = ticket;
    }
}

// With tickets `in` and `out` must not overlap, and nothing past `size` is written.
INLINE void sort_leaf(Arrays in, Arrays out, uint size, Key flip) {
    Leaf leaf = {in.keys, size, 0, 0};
    uint tickets[TICKETS ? LEAF + WIDTH : 1];
    if (TICKETS) {
        Key high;
        find_extent(in.keys, size, &leaf.low, &high);
        leaf.shift = CODE_BITS - 24 - (uint)clz((high - leaf.low) | 0xFFFFFF);
    }
    if (size > LEAF / 2) {
        run_network(leaf, MAX_ROWS, tickets, out.keys, flip);
    } else if (size > LEAF / 4) {
        run_network(leaf, MAX_ROWS / 2, tickets, out.keys, flip);
    } else {
        run_network(leaf, MAX_ROWS / 4, tickets, out.keys, flip);
    }
    if (!TICKETS) {
        return;
    }
    if (leaf.shift > 0) {
        break_ties(leaf, tickets);
    }
    if (!VALUE_BITS || out.keys) {
        _Pragma("unroll 4") for (uint i = 0; i < size; ++i) {
            out.keys[i] = decode(in.keys[tickets[i] & 0xFF], flip);
        }
    }
    if (VALUE_BITS) {
        _Pragma("unroll 4") for (uint i = 0; i < size; ++i) {
            out.values[i] = in.values[tickets[i] & 0xFF];
        }
    }
}
