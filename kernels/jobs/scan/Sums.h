// The order in which a scan adds. A key is preceded by one aligned block for each set bit of its place, and gets their
// sums from the smallest on. So the last key of a block has that block's own sum, and the next key starts from it: no
// rounding makes the results fall, or move at a zero.
//
// Build options: WIDTH (the keys in a vector: 2, 4 or 8).
#include "block/Pyramid.h"

typedef PASTE(NUMBER, WIDTH) Sums;

// Within one vector.
INLINE Sums running_sums(Sums x, bool inclusive) {
    x.odd += x.even;
#if WIDTH == 8
    x.s2367 += x.s1155;
    x.hi += x.s3;
    Sums earlier = x.s00123456;
#elif WIDTH == 4
    x.hi += x.s1;
    Sums earlier = x.s0012;
#else
    Sums earlier = x.s00;
#endif
    earlier.s0 = NOTHING;
    return inclusive ? x : earlier;
}

// Adds the pyramid's blocks before a leaf, from those of `least` leaves on. Integers may be added in any order.
INLINE Sums add_blocks_before(Sums sums, uint leaf, uint least, local const Pyramid* pyramid) {
    Number all = NOTHING;
    UNROLL for (uint size = least; size < TILE; size *= 2) {
        const Number block = (leaf & size) != 0 ? pyramid->nodes[(TILE + leaf) / size - 1] : NOTHING;
        sums += MANTISSA_BITS ? block : NOTHING;
        all += block;
    }
    return MANTISSA_BITS ? sums : sums + all;
}

// The sums of the blocks of tiles before a tile, from the largest on. A block of 2^level tiles is at BLOCK_AT.
#define MOST_LEVELS 48
typedef Number BlockList[MOST_LEVELS];
#define BLOCK_AT(tile, level) ((uint)popcount((tile) >> (level)) - 1)
#define FOR_MY_BLOCKS(level, tile)                                                          \
    for (uint level = ITEM_ID; level < MOST_LEVELS && (tile) >> level != 0; level += GROUP) \
        if (((tile) >> level) % 2 != 0)

INLINE Number add_listed(Number sum, local const Number* list, uint begin, uint end) {
    ROLLED for (; end > begin; --end) {
        sum += list[end - 1];
    }
    return sum;
}

// What a tile's keys still lack.
typedef struct {
    local const Number* list;
    uint blocks;
    Number all;  // for integers
} Earlier;

INLINE Earlier open_earlier(local const Number* list, ulong tile) {
    const Earlier earlier = {list, (uint)popcount(tile), MANTISSA_BITS ? 0 : add_listed(0, list, 0, popcount(tile))};
    return earlier;
}

INLINE void add_earlier(Sums* vectors, uint count, Earlier earlier) {
    ROLLED for (uint block = MANTISSA_BITS ? earlier.blocks : 1; block > 0; --block) {
        const Number sum = MANTISSA_BITS ? earlier.list[block - 1] : earlier.all;
        UNROLL for (uint i = 0; i < count; ++i) {
            vectors[i] += sum;
        }
    }
}

// Where the sums go. `total` may be null.
typedef struct {
    global Stored *sums, *total;
    bool inclusive;
} Results;

#define RESULTS_PARAMETER KEYS_PARAMETER(out), KEYS_PARAMETER(total), uint inclusive
#define RESULTS \
    { KEYS(out), total_keys ? KEYS(total) : 0, inclusive != 0 }

// The work-item that has written the tile's first sum calls this. A sum of no keys is +0.
INLINE void write_ends(Results out, ulong begin, bool last, ulong count, Earlier earlier,
                       local const Pyramid* pyramid) {
    if (begin == 0 && count > 0 && !out.inclusive) {
        *out.sums = 0;
    }
    if (out.total && last) {
        *out.total = count > 0 ? result_of(add_listed(pyramid->nodes[1], earlier.list, 0, earlier.blocks), 0) : 0;
    }
}
