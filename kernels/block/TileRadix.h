// Sorts a tile whose keys cluster or repeat: stable passes, from the lowest digit up, over only the bits that vary in
// its words. The time depends on how many bits those are, and not on how the keys lie.
#include "block/TileLumps.h"
#include "block/TileWords.h"

typedef struct {
    uint shift, mask;
} TileDigit;

// Takes the lowest digit out of `bits`, and with it all below bit `least_end`. Digits are as even as costs no pass,
// because atomics queue on a narrow one.
INLINE TileDigit take_digit(uint* bits, uint least_end) {
    const uint shift = zeros_below(*bits) % 32;
    const uint span = 32 - clz(*bits | 1) - shift;
    const uint even = span <= DIGIT_BITS       ? span
                      : span <= 2 * DIGIT_BITS ? span / 2
                      : span <= 3 * DIGIT_BITS ? span / 3
                                               : min(span / 4, DIGIT_BITS);
    const TileDigit digit = {shift, (1U << max(even, max(least_end, shift) - shift)) - 1};
    *bits &= ~(digit.mask << shift);
    return digit;
}

// Writes the items to the tile in the order of their digits, which `place` brings.
INLINE void radix_pass(const Item* item, uint* place, uint held, uint size, uint buckets, bool clumps,
                       local TileSpace* space) {
    local Counters* counters = &COUNTING(space)->ranking.counters;
    SYNC_IF_SHARED();
    FRESH_IDS(space->zero)
    clear_counters(counters, buckets);
    SYNC();
    rank_in_team(counters, place, held, size, clumps);
    SYNC();
    Column halves[COLUMNS_EACH];
    const uint start = size_columns(counters, buckets, halves);
    lay_out_columns(counters, buckets, halves, start);
    const uint origin = team_origin(counters);
    FOR_ROWS(i, held, RUN, place[i] = LOW_HALF(place[i]) + TEAM_START(counters, origin, HIGH_HALF(place[i])))
    SYNC_IF_SHARED();
    scatter_items(item, place, held, space);
}

// Sorts the items into the tile by these `bits` of their words, of which the lowest `left_out` are not in the items.
INLINE void radix_sort_tile(Item* item, uint size, Wording how, uint bits, uint left_out, local TileSpace* space) {
    const uint held = count_held(FIRST_HELD(RUN), LANES, size, RUN);
    TileDigit digit = take_digit(&bits, left_out);
    uint place[RUN];
#define DIGIT_OF(item) ((item) >> (digit.shift + TIE_BITS - left_out) & digit.mask)
    if (!TICKETS || digit.shift >= left_out) {
        FILL_ROWS(i, held, RUN, place, place[i] = DIGIT_OF(item[i]))
    } else {
        local const Key* keys = space->first.keys + FIRST_HELD(RUN);
        FILL_ROWS(i, held, RUN, place, place[i] = word_of(how, keys[i * LANES]) >> digit.shift & digit.mask)
    }
    ROLLED while (true) {
        // Tickets that lie in lumps mostly go to sort_by_all_bits().
        radix_pass(item, place, held, size, size > 0 ? digit.mask + 1 : 0, !TICKETS, space);
        if (bits == 0) {
            return;
        }
        digit = take_digit(&bits, 0);
        SYNC();
        FRESH_IDS(space->zero)
        read_items(item, held, space);
        FOR_ROWS(i, held, RUN, place[i] = DIGIT_OF(item[i]))
    }
}

#if TICKETS
// Sorts the tile's tickets again, by every bit that orders their keys. Those of equal keys are in order.
INLINE void sort_by_all_bits(uint size, local TileSpace* space) {
    SYNC();
    FRESH_IDS(space->zero)
    const uint held = count_held(FIRST_HELD(RUN), LANES, size, RUN);
    const Key base = space->sorted.base;
    Item item[RUN] = {0};
    read_items(item, held, space);
    Key bits = find_telling_bits(item, size, size > 0 ? space->sorted_bits : 0, base, space);
    ROLLED while (true) {
        const uint shift = zeros_below(bits) % CODE_BITS;
        uint place[RUN];
        FILL_ROWS(i, held, RUN, place, place[i] = (uint)(DISTANCE_ON(item[i]) >> shift) % BUCKETS)
        radix_pass(item, place, held, size, size > 0 ? BUCKETS : 0, true, space);
        bits &= ~((Key)(BUCKETS - 1) << shift);
        if (bits == 0) {
            return;
        }
        SYNC();
        read_items(item, held, space);
    }
}
#endif
