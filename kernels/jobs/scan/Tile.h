// Scans a tile from its pyramid. The sum of the keys before a multiple of eight is that of their aligned blocks, from
// the largest on. The next eight keys are added one by one.
#include "block/Pyramid.h"

// Adds the blocks before `place`, which is a multiple of `least`, from the largest on.
INLINE Number add_blocks_before(Number sum, uint place, uint least, local const Pyramid* pyramid) {
    UNROLL for (uint size = TILE / 2; size >= least; size /= 2) {
        sum += (place & size) != 0 ? pyramid->nodes[(TILE + place) / size - 1] : NOTHING;
    }
    return sum;
}

// The sums that include each of eight keys.
INLINE EightNumbers running_sums(Number before, EightNumbers x) {
    x.s0 += before;
    x.s1 += x.s0;
    x.s2 += x.s1;
    x.s3 += x.s2;
    x.s4 += x.s3;
    x.s5 += x.s4;
    x.s6 += x.s5;
    x.s7 += x.s6;
    return x;
}

// Where the sums go. `total` may be null.
typedef struct {
    global Stored *sums, *total;
    bool inclusive;
} Sums;

#define SUMS_PARAMETER KEYS_PARAMETER(out), KEYS_PARAMETER(total), uint inclusive
#define SUMS \
    { KEYS(out), total_keys ? KEYS(total) : 0, inclusive != 0 }

// The tile starts at `begin`, among `count` keys, and it is empty unless that is before `end`.
INLINE void write_sums(Number before_tile, ulong begin, ulong end, ulong count, Sums out, local Pyramid* pyramid) {
    FOR_MY_EIGHTS(at, (uint)min(end - min(begin, end), (ulong)TILE)) {
        const Number before = add_blocks_before(before_tile, at, 8, pyramid);
        const EightNumbers sums = running_sums(before, EIGHT_NODES(pyramid, TILE + at));
        EightNumbers earlier = sums.s00123456;
        earlier.s0 = before;
        const Eight bits = PASTE(PASTE(as_, KEY), 8)(out.inclusive ? sums : earlier);
        store_eight(ONE_NAN(bits), out.sums, begin + at, end);
        if (out.total && begin + at + 8 >= count) {
            *out.total = result_of(sums.s7, 0);
        }
    }
    if (out.total && count == 0 && get_global_id(0) == 0) {
        *out.total = 0;
    }
}
