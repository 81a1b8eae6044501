// Finds the value of a given rank without sorting. A window is a range of values that holds it. The values in the
// window are counted into equal bins, the bin in which that rank falls becomes the window, and so on.
#include "block/Share.h"
#include "jobs/ranks/Records.h"

#define BIN_BITS (ALONE ? ALONE_BIN_BITS : GROUP_BIN_BITS)
#define BINS (1U << BIN_BITS)
#define BINS_EACH CEIL_DIV(BINS, GROUP)

typedef struct {
    Key low, high;
    uint rank;  // of the wanted value, among those in the window, from 0
    uint size;  // how many values the window holds
} Window;

typedef struct {
    uint spare[SPARE_WORDS] __attribute__((aligned(8)));
    uint bins[BINS];
    Window next;
} WindowSpace;

INLINE uint bin_shift(Window window) {
    return max(CODE_BITS - (uint)clz((window.high - window.low) | 1), (uint)BIN_BITS) - BIN_BITS;
}

INLINE bool in_window(Window window, Key value) {
    return value - window.low <= window.high - window.low;
}

// A barrier must follow.
INLINE void clear_window_bins(local WindowSpace* space) {
    for (uint bin = ITEM_ID; bin < BINS; bin += GROUP) {
        space->bins[bin] = 0;
    }
}

INLINE void count_in_window(Window window, uint shift, Key value, local WindowSpace* space) {
    if (in_window(window, value)) {
        add_locally(space->bins + (uint)((value - window.low) >> shift), 1U);
    }
}

// The bin that holds the rank, once the bins are counted and a barrier has passed. If none does, the window stays.
INLINE Window narrow_window(Window window, local WindowSpace* space) {
    const uint shift = bin_shift(window);
    const uint first = min(ITEM_ID * BINS_EACH, BINS);
    const uint last = min(first + BINS_EACH, BINS);
    uint sum = 0;
    for (uint bin = first; bin < last; ++bin) {
        sum += space->bins[bin];
    }
    if (ITEM_ID == 0) {
        space->next = window;
    }
    uint before = ALONE ? 0 : group_scan(sum, space->spare);
    for (uint bin = first; bin < last && before <= window.rank; before += space->bins[bin++]) {
        if (window.rank - before < space->bins[bin]) {
            const Key low = window.low + ((Key)bin << shift);
            const Window next = {low, low + min(window.high - low, ((Key)1 << shift) - 1), window.rank - before,
                                 space->bins[bin]};
            space->next = next;
        }
    }
    SYNC();
    const Window next = space->next;
    SYNC();
    return next;
}
