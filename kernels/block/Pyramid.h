// Sums in one fixed order, so that floats round alike on every device and on the host. A pyramid holds the sum of each
// aligned block of 2, 4, 8 .. keys, as the sum of its halves. Any range is a few such blocks.
//
// A work-group builds the pyramid of each tile of its stripe in local memory, and keeps the levels from tile to stripe
// in global memory. A later launch builds the levels above the stripes, of which there are TILE at most.
//
// Build options: TILE (a power of two), ADDS (or else "sum" means the greatest code).
#include "block/Stripes.h"

#if !IS_POWER_OF_TWO(TILE) || TILE < 8 * GROUP || TILE < 64 || !defined(ADDS) || KEY_BITS < 32
#error "TILE must be a power of two with 8 keys for each work-item, ADDS must be set, and keys have 32 or 64 bits"
#endif

#if ADDS && MANTISSA_BITS && KEY_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define NUMBER double
#elif ADDS && MANTISSA_BITS
#define NUMBER float
#else
#define NUMBER KEY
#endif
typedef NUMBER Number;
typedef PASTE(NUMBER, 2) TwoNumbers;
typedef PASTE(NUMBER, 4) FourNumbers;
typedef PASTE(NUMBER, 8) EightNumbers;

#if ADDS
#define JOIN(a, b) ((a) + (b))
// Adding -0 changes no float.
#define NOTHING_BITS (MANTISSA_BITS ? KEY_SIGN : (Key)0)
#else
#define JOIN(a, b) max(a, b)
#define NOTHING_BITS ((Key)0)
#endif
#define NOTHING PASTE(as_, NUMBER)(NOTHING_BITS)

// Devices differ in which NaN they give.
#define ONE_NAN(x)                                                                                               \
    (MANTISSA_BITS                                                                                               \
         ? (((x) & (KEY_SIGN - 1)) > KEY_SIGN - 1 - MANTISSA_MASK ? ((x)&0) + (KEY_SIGN - 1 - MANTISSA_MASK / 2) \
                                                                  : (x))                                         \
         : (x))

INLINE Stored result_of(Number sum, Key flip) {
    const Key bits = PASTE(as_, KEY)(sum);
    const Key key = ADDS ? bits : DECODE(bits, flip);
    return ONE_NAN(key);
}

// Node 1 is the whole tile, node i has the halves 2i and 2i + 1, and the keys start at node TILE.
typedef union {
    Number nodes[2 * TILE];
    EightNumbers alignment;
} Pyramid;

// The eight keys from `at` on, of which those from `end` on count for nothing. Null keys are all 1.
INLINE EightNumbers load_numbers(global const Stored* keys, ulong at, ulong end, Key flip) {
    Eight bits = NOTHING_BITS;
    if (at < end) {
        bits = keys ? load_eight(keys, at, end) : (Eight)(1);
        bits = ADDS ? bits : ENCODE(bits, flip);
    }
    if (at < end && at + 8 > end) {
        bits = (Eight)(0, 1, 2, 3, 4, 5, 6, 7) < (Key)(end - at) ? bits : (Eight)(NOTHING_BITS);
    }
    return PASTE(PASTE(as_, NUMBER), 8)(bits);
}

#define EIGHT_NODES(pyramid, first) (*(local EightNumbers*)((pyramid)->nodes + (first)))

// Sets the three levels above the eight nodes from `first` on.
INLINE void raise_eight(EightNumbers eight, uint first, local Pyramid* pyramid) {
    const FourNumbers four = JOIN(eight.even, eight.odd);
    const TwoNumbers two = JOIN(four.even, four.odd);
    *(local FourNumbers*)(pyramid->nodes + first / 2) = four;
    *(local TwoNumbers*)(pyramid->nodes + first / 4) = two;
    pyramid->nodes[first / 8] = JOIN(two.x, two.y);
}

#define FOR_MY_EIGHTS(at, size) for (uint at = 8 * ITEM_ID; at < (size); at += 8 * GROUP)

// Sets all that lies above the level of `width` nodes. It starts and ends with a barrier.
INLINE void raise_from(uint width, local Pyramid* pyramid) {
    SYNC();
    UNROLL for (; width >= 8; width /= 8) {
        FOR_MY_EIGHTS(at, width) {
            raise_eight(EIGHT_NODES(pyramid, width + at), width + at, pyramid);
        }
        SYNC();
    }
    if (ITEM_ID == 0) {
        UNROLL for (uint node = width - 1; node > 0; --node) {
            pyramid->nodes[node] = JOIN(pyramid->nodes[2 * node], pyramid->nodes[2 * node + 1]);
        }
    }
    SYNC();
}

// Loads the tile at `begin`, and sets its lowest levels. raise_from(TILE / 8) sets the others.
INLINE void load_tile(global const Stored* keys, ulong begin, ulong end, Key flip, local Pyramid* pyramid) {
    FOR_MY_EIGHTS(at, TILE) {
        if (keys && begin + TILE + at < end && at % 32 == 0) {
            prefetch_line((global const uchar*)(keys + begin + TILE + at));
        }
        const EightNumbers eight = load_numbers(keys, begin + at, end, flip);
        EIGHT_NODES(pyramid, TILE + at) = eight;
        raise_eight(eight, TILE + at, pyramid);
    }
}

// The sum of [begin, end), after a sum that ends just before it, and before one that starts at its end. Blocks join
// each of those from the smallest on.
INLINE Number sum_between(Number before, uint begin, uint end, Number after, local const Pyramid* pyramid) {
    ROLLED for (begin += TILE, end += TILE; begin < end; begin = (begin + 1) / 2, end /= 2) {
        before = JOIN(before, begin % 2 != 0 ? pyramid->nodes[begin] : NOTHING);
        after = JOIN(end % 2 != 0 ? pyramid->nodes[end - 1] : NOTHING, after);
    }
    return JOIN(before, after);
}

// Where global memory has block `index` of 2^level tiles. It needs room for two numbers a tile.
#define UPPER_AT(level, index) (((2 * (ulong)(index) + 1) << (level)) - 1)

// A stripe has 2^levels tiles.
INLINE uint stripe_levels(ulong count, uint stripes) {
    return 63 - (uint)clz(aligned_length(count, stripes, TILE) / TILE);
}

// The latest block of each level of a stripe.
typedef Number LatestBlocks[48];

// One work-item calls this for each tile of its stripe in turn.
INLINE void keep_tile(Number sum, ulong tile, uint levels, global Number* upper, local Number* latest) {
    uint level = 0;
    upper[UPPER_AT(0, tile)] = sum;
    ROLLED for (; level < levels && (tile >> level) % 2 != 0; ++level) {
        sum = JOIN(latest[level], sum);
        upper[UPPER_AT(level + 1, tile >> (level + 1))] = sum;
    }
    latest[level] = sum;
}

// Builds the pyramid whose keys are the sums of the stripes. A stripe that lacks a tile counts for nothing.
INLINE void load_stripes(global const Number* upper, ulong count, uint levels, local Pyramid* pyramid) {
    const ulong whole = CEIL_DIV(count, TILE) >> levels;
    for (uint stripe = ITEM_ID; stripe < TILE; stripe += GROUP) {
        pyramid->nodes[TILE + stripe] = stripe < whole ? upper[UPPER_AT(levels, stripe)] : NOTHING;
    }
    raise_from(TILE, pyramid);
}
