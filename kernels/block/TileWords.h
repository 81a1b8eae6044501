// Shortens a tile's keys to words of at most 32 bits, in the same order: the leading bits that vary among them.
#include "block/TileSpace.h"

// A ticket has room for so many bits of a word. A first radix pass can take a digit more, which never enters it.
#define LEADING_BITS (32 - TIE_BITS)
#define WORD_BITS (TICKETS ? LEADING_BITS + DIGIT_BITS : 32)

#define LOW_BITS(Type, bits) (((Type)1 << (bits)) - 1)

// A word is a key's distance from `base`. If that is too long, it is two stretches of it: a long key often has two
// fields, with constant bits between them.
typedef struct {
    Key base;
    uint high_shift, low_shift, low_mask;
    bool shortened;
    Key varying;  // if it is shortened, the bits in which the distances differ
} Wording;

INLINE uint shorten(Wording how, Key distance) {
    return bitselect((uint)(distance >> how.high_shift), (uint)(distance >> how.low_shift), how.low_mask);
}

INLINE uint word_of(Wording how, Key key) {
    return shorten(how, key - how.base);
}

// The group's keys are in [low, high].
INLINE Wording choose_wording(const Key* key, uint held, Key low, Key high, local TileSpace* space) {
    Wording how = {low, 0, 0, 0, TICKETS && bit_length(high - low) > WORD_BITS, 0};
#if TICKETS
    ON_GPU_RETURN_VALUE_IF(!how.shortened, how)
    // A borrow would spoil the constant bits, so the base has only the few highest.
    how.base = how.shortened ? low & ~LOW_BITS(Key, bit_length(high - low) - 3) : low;
    Key varying = 0;
    FOR_ROWS(i, held, RUN, varying |= (key[i] - how.base) ^ (low - how.base))
    how.varying = varying = (Key)group_or(varying, CODE_BITS, space->varying);

    // The gap starts at the highest four constant bits in a row.
    const uint top = bit_length(varying | 1);
    const Key fixed = ~(varying | varying << 1 | varying << 2 | varying << 3);
    const uint gap_end = bit_length(fixed & LOW_BITS(Key, top - 1));
    const uint gap_begin = bit_length(varying & LOW_BITS(Key, gap_end));
    const uint gap = gap_end - gap_begin;
    if (how.shortened) {
        how.low_shift = max(top - gap, (uint)WORD_BITS) - WORD_BITS;
        how.high_shift = how.low_shift + gap;
        how.low_mask = (uint)(LOW_BITS(Key, gap_begin) >> how.low_shift);
    }
#endif
    return how;
}

// Whether different keys have different words.
INLINE bool keeps_all_bits(Wording how) {
    return !how.shortened || popcount(shorten(how, how.varying)) == popcount(how.varying);
}
