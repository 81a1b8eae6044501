// A radix digit taken from the keys' real range: a straight line from [low, low + range] onto bins.
// The map never decreases, which is all that correctness asks of it; an even spread only buys speed.
#include "common/Keys.h"

typedef struct {
    Key low;
    Key range;
    uint shift;  // moves the range's highest bit to the top of a Key
    uint scale;  // bins for each 2^32 of the shifted distance, with 16 bits of fraction
} Line;

#define TOP_WORD(x) ((uint)((x) >> (RANK_BITS - 32)))

// Spreads [low, high] over `bins` bins, 16384 at most.
INLINE Line fit_line(Key low, Key high, uint bins) {
    Line line;
    line.low = low;
    line.range = high - low;
    line.shift = (uint)clz(line.range | 1);
    // The factor is a little under 2^48: by more than any rounding here, so `high` stays below `bins`.
    line.scale = (uint)((float)bins * 0x1.FFFF8p47F / (float)TOP_WORD((line.range | 1) << line.shift));
    return line;
}

// Gives each key of [low, high] a bin of its own. The range must be below 16384.
INLINE Line unit_line(Key low, Key high) {
    const Line line = {low, high - low, RANK_BITS - 14, 1U << 30};
    return line;
}

// Keys that lie outside the line join the first or the last bin.
INLINE uint bin_on_line(Line line, Key key) {
    const Key distance = min(max(key, line.low) - line.low, line.range);
    return mul_hi(TOP_WORD(distance << line.shift), line.scale) >> 16;
}
