// Splits codes into those below a pivot and the others, with no branch on their values. Each vector is parted, and
// stored at both ends of the gap that is still to fill. Later ones overwrite what does not belong.
#include "sorts/quick_cpu/Lanes.h"

// From one array to another. Returns how many are below the pivot.
OUT_OF_LINE ulong split_apart(global const uint* from, ulong size, uint pivot, global uint* to) {
    // The filling of the first vector counts as above the pivot, and ends up between its two parts.
    const uint odd = size % WIDTH;
    Words vector = load_first(from, odd);
    ulong left = part(&vector, pivot);
    store_first(vector, to, (uint)left);
    store_first(SWAP_1(SWAP_2(SWAP_4(SWAP_8(vector)))), to + size - (odd - left), odd - (uint)left);
    _Pragma("unroll 2") for (ulong i = odd; i < size; i += WIDTH) {
        vector = LOAD(from + i);
        const uint below = part(&vector, pivot);
        STORE(vector, to + left);
        STORE(vector, to + left + (size - WIDTH - i));
        left += below;
    }
    return left;
}

#define HELD_ROWS 4
#define HELD (HELD_ROWS * WIDTH)

// In place, for at least 2 * HELD codes. Taking that many out opens a gap at each end, and the next are always read
// from the end whose gap is narrower. `spare` is room for 3 * HELD.
OUT_OF_LINE ulong split_in_place(global uint* codes, ulong size, uint pivot, global uint* spare) {
    Words held[HELD_ROWS];
    UNROLL for (uint r = 0; r < HELD_ROWS; ++r) {
        held[r] = LOAD(codes + r * WIDTH);
        STORE(LOAD(codes + size - HELD + r * WIDTH), spare + r * WIDTH);
    }
    ulong left = 0;
    ulong right = size;
    ulong begin = HELD;
    ulong end = size - HELD;
    ROLLED while (end - begin >= HELD) {
        const bool from_left = begin - left <= HELD;
        const ulong at = from_left ? begin : end - HELD;
        begin += from_left ? HELD : 0;
        end -= from_left ? 0 : HELD;
        Words next[HELD_ROWS];
        UNROLL for (uint r = 0; r < HELD_ROWS; ++r) {
            next[r] = LOAD(codes + at + r * WIDTH);
        }
        UNROLL for (uint r = 0; r < HELD_ROWS; ++r) {
            const uint below = part(held + r, pivot);
            STORE(held[r], codes + left);
            STORE(held[r], codes + right - WIDTH);
            left += below;
            right -= WIDTH - below;
            held[r] = next[r];
        }
    }
    UNROLL for (uint r = 0; r < HELD_ROWS; ++r) {
        STORE(held[r], spare + HELD + r * WIDTH);
        STORE(LOAD(codes + begin + r * WIDTH), spare + 2 * HELD + r * WIDTH);
    }
    return left + split_apart(spare, right - left, pivot, codes + left);
}
