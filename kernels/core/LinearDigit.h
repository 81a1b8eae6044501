// A digit that gives a key's bin by its distance from the least key: bin = distance * bins / range. Drawn against the
// key, that is a straight line. A greater key never gets an earlier bin, which is all that a right result needs.
#include "core/Keys.h"

typedef struct {
    Key low;
    Key range;
    uint shift;  // moves the range's highest bit to the top of a Key
    uint scale;  // bins for each 2^32 of the shifted distance, with 16 bits of fraction
} LinearDigit;

#define TOP_WORD(x) ((uint)((x) >> (CODE_BITS - 32)))

// Spreads [low, high] over `bins` bins, 16384 at most.
INLINE LinearDigit fit_line(Key low, Key high, uint bins) {
    LinearDigit line;
    line.low = low;
    line.range = high - low;
    line.shift = (uint)clz(line.range | 1);
    // The factor is a little under 2^48: by more than any rounding here, so `high` stays below `bins`.
    line.scale = (uint)((float)bins * 0x1.FFFF8p47F / (float)TOP_WORD((line.range | 1) << line.shift));
    return line;
}

// A stepped digit: each 2^bits neighbouring values of [low, high] get one bin, of 16384 at most. `bits` is at most 16.
INLINE LinearDigit step_line(Key low, Key high, uint bits) {
    const LinearDigit line = {low, high - low, CODE_BITS - 14 - bits, 1U << 30};
    return line;
}

// The highest 32 bits of a key's distance along the line. Keys that lie outside it join its ends.
INLINE uint word_on_line(LinearDigit line, Key key) {
    return TOP_WORD(min(max(key, line.low) - line.low, line.range) << line.shift);
}

INLINE uint bin_on_line(LinearDigit line, Key key) {
    return mul_hi(word_on_line(line, key), line.scale) >> 16;
}
