// Sorts a tile whose keys cluster or repeat: stable passes, from the lowest digit up, over only the bits that vary in
// it. The time depends on how many bits those are, and not on how the keys lie.
#include "block/TileSpace.h"

#define DIGIT_BITS (GROUP >= 128 ? 9U : GROUP >= 64 ? 8U : GROUP >= 16 ? 6U : 2U)
#define BUCKETS (1U << DIGIT_BITS)
#define PAIRED 1
#define CLUMPS 1
#include "block/StableRank.h"

// A digit never needs more buckets than this.
#define BUCKETS_OF(digit) (((digit).low_mask | (digit).high_mask) + 1)

// With more bits than this, only the highest are sorted by passes.
#define MOST_BITS 36

// What to subtract from keys of [low, high], so that few bits vary. A long key often has two fields with constant bits
// between them, which a borrow would spoil.
#define BASE_FOR(low, high) \
    ((ulong)((high) - (low)) >> 32 != 0 ? (low) & ~(ULONG_MAX >> (clz((ulong)((high) - (low))) + 3)) : (low))

// The `most` highest of these bits.
INLINE Item highest_bits(Item bits, uint most) {
    uint cut = 0;
    UNROLL for (uint step = ITEM_BITS / 2; step > 0; step /= 2) {
        cut += popcount(bits >> (cut + step)) >= most ? step : 0;
    }
    return bits >> cut << cut;
}

// Takes the lowest digit out of `bits`. Digits are as even as costs no pass, because atomics queue on a narrow one.
INLINE TileDigit take_digit(Item* bits) {
    TileDigit digit;
    digit.low_shift = zeros_below(*bits) % ITEM_BITS;
    const uint span = ITEM_BITS - (uint)clz(*bits | 1) - digit.low_shift;
    const uint passes = CEIL_DIV(span, DIGIT_BITS);
    const uint most = popcount(*bits) > (passes - 1) * DIGIT_BITS ? CEIL_DIV(span, passes) : DIGIT_BITS;
    const uint width = min(zeros_below(~(*bits >> digit.low_shift)), most);
    digit.low_mask = (1U << width) - 1;
    *bits ^= (Item)digit.low_mask << digit.low_shift;
    digit.high_shift = *bits != 0 ? zeros_below(*bits) - width : 0;
    digit.high_mask = (uint)(*bits >> digit.high_shift) & ((1U << most) - 1) & ~digit.low_mask;
    *bits ^= (Item)digit.high_mask << digit.high_shift;
    return digit;
}

#define TILE_BASE(space) (TIE_BITS > 0 ? 0 : (space)->base)

INLINE uint digit_of(TileDigit digit, Item item) {
    return ((uint)(item >> digit.low_shift) & digit.low_mask) | ((uint)(item >> digit.high_shift) & digit.high_mask);
}

#define DIGIT_OF(i) digit_of(digit, item[i] - base)

// Registers hold two ranks to a word. With a plain |=, Intel's compiler runs out of them.
#define PACK_RANK(i, rank) ranks[(i) / 2] = (i) % 2 == 0 ? (rank) : JOIN_HALVES(rank, ranks[(i) / 2])

// Writes the items to the tile in the order of their digits. The counters are clear.
INLINE void radix_pass(const Item* item, uint held, uint size, local TileSpace* space) {
    FRESH_IDS(space->zero)
    TileDigit digit = space->digit;
    Item base = TILE_BASE(space);
    local Counters* counters = (local Counters*)space->counters;
    uint ranks[RUN / 2] = {0};
    COUNT_IN_TEAM(counters, held, RUN, size, DIGIT_OF, PACK_RANK)
    UNROLL for (uint i = 0; i < RUN / 2; ++i) {
        KEEP_WORD(ranks[i]);
    }
    SYNC();
    digit = space->digit;
    Column halves[COLUMNS_EACH];
    const uint start = size_columns(counters, BUCKETS_OF(digit), halves);
    lay_out_columns(counters, BUCKETS_OF(digit), halves, start);
    digit = space->digit;
    base = TILE_BASE(space);
    FOR_HELD(i, held, RUN, const uint place = TEAM_START(counters, DIGIT_OF(i)) + PACKED_AT(ranks, i);
             space->shared.tile[SLOT(place)] = item[i])
    SYNC();
}

// Sorts the items into the tile. Of a key that varies in very many bits, only the
// highest `enough` count; then the result is false.
INLINE bool radix_sort_tile(Item* item, uint held, uint rows, uint size, uint enough, local TileSpace* space) {
    const Item base = TILE_BASE(space);
    const Item low = TIE_BITS > 0 ? 0 : space->low;
    Item bits = 0;
    FOR_HELD(i, held, RUN, bits |= (item[i] - base) ^ (low - base))
    bits = (Item)group_or(bits, ITEM_BITS, space->varying) >> TIE_BITS << TIE_BITS;
    const bool whole = popcount(bits) <= MOST_BITS;
    bits = whole ? bits : highest_bits(bits, enough);
    ROLLED while (true) {
        FRESH_IDS(space->zero)
        const TileDigit digit = take_digit(&bits);
        clear_counters((local Counters*)space->counters, BUCKETS_OF(digit));
        if (ITEM_ID == 0) {
            space->digit = digit;
        }
        SYNC();
        radix_pass(item, held, size, space);
        if (bits == 0) {
            return whole;
        }
        const uint first = FIRST_HELD(rows);
        FOR_HELD(i, held, RUN, item[i] = space->shared.tile[SLOT_AFTER(first, i * LANES)])
    }
}
