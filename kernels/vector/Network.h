// A sorting network for up to 16 vectors of 32-bit words, all in registers.
//
// The vectors are the rows of a matrix, which is sorted column by column: first each column on its
// own, with no shuffles, then by bitonic merges of 2, 4, .. WIDTH neighbouring columns. A transposition
// turns the result into memory order.
#include "core/Networks.h"
#include "vector/Vectors.h"

#define MAX_ROWS 16

#define ORDER_ROWS(a, b)                         \
    {                                            \
        const Words least = min(row[a], row[b]); \
        row[b] = max(row[a], row[b]);            \
        row[a] = least;                          \
    }

// Exchanges the lanes whose numbers differ by xor with `bits`, a constant.
INLINE Words swap_lanes(Words v, uint bits) {
    v = bits & 1 ? SWAP_1(v) : v;
    v = bits & 2 ? SWAP_2(v) : v;
    v = bits & 4 ? SWAP_4(v) : v;
    return bits & 8 ? SWAP_8(v) : v;
}

// Takes from `set` the lanes whose numbers have `bit`, and the others from `clear`.
INLINE Words pick(Words clear, Words set, uint bit) {
    return (LANE_IDS & bit) != 0 ? set : clear;
}

// Regroups two rows so that lanes `distance` apart face each other. Doing it again undoes it.
INLINE void face_lanes(Words* a, Words* b, uint distance) {
    const Words lower = pick(*a, swap_lanes(*b, distance), distance);
    *b = pick(swap_lanes(*a, distance), *b, distance);
    *a = lower;
}

INLINE void order_lanes(Words* row, uint rows, uint distance) {
    UNROLL for (uint r = 0; r < MAX_ROWS; r += 2) {
        if (r < rows) {
            face_lanes(row + r, row + r + 1, distance);
            ORDER_ROWS(r, r + 1)
            face_lanes(row + r, row + r + 1, distance);
        }
    }
}

INLINE void order_rows(Words* row, uint rows, uint distance) {
    UNROLL for (uint r = 0; r < MAX_ROWS; ++r) {
        if ((r & distance) == 0 && r + distance < rows) {
            ORDER_ROWS(r, r + distance)
        }
    }
}

// Merges sorted blocks of `columns` columns in pairs.
INLINE void merge_columns(Words* row, uint rows, uint columns) {
    if (columns >= WIDTH) {
        return;
    }
    UNROLL for (uint r = 0; r < MAX_ROWS / 2; ++r) {
        if (r < rows / 2) {
            const Words mirror = swap_lanes(row[rows - 1 - r], 2 * columns - 1);
            const Words least = min(row[r], mirror);
            const Words greatest = max(row[r], mirror);
            row[r] = pick(least, greatest, columns);
            row[rows - 1 - r] = swap_lanes(pick(greatest, least, columns), 2 * columns - 1);
        }
    }
    UNROLL for (uint distance = 4; distance > 0; distance /= 2) {
        if (distance < columns) {
            order_lanes(row, rows, distance);
        }
    }
    UNROLL for (uint distance = MAX_ROWS / 2; distance > 0; distance /= 2) {
        order_rows(row, rows, distance);
    }
}

// Interleaves the first half of the words with the second. log2(rows) of these transpose the matrix.
INLINE void interleave(Words* row, uint rows) {
    Words mixed[MAX_ROWS];
    UNROLL for (uint r = 0; r < MAX_ROWS / 2; ++r) {
        if (r < rows / 2) {
            const Words a = row[r];
            const Words b = row[r + rows / 2];
            Words v = a;
            v.even = a.lo;
            v.odd = b.lo;
            mixed[2 * r] = v;
            v.even = a.hi;
            v.odd = b.hi;
            mixed[2 * r + 1] = v;
        }
    }
    UNROLL for (uint r = 0; r < MAX_ROWS; ++r) {
        if (r < rows) {
            row[r] = mixed[r];
        }
    }
}

// `rows` is a constant: 4, 8 or 16.
INLINE void sort_rows(Words* row, uint rows) {
    if (rows == 4) {
        SORT_4(ORDER_ROWS, 0)
    } else if (rows == 8) {
        SORT_8(ORDER_ROWS, 0)
    } else {
        SORT_16(ORDER_ROWS)
    }
    merge_columns(row, rows, 1);
    merge_columns(row, rows, 2);
    merge_columns(row, rows, 4);
    merge_columns(row, rows, 8);
    UNROLL for (uint done = 1; done < MAX_ROWS; done *= 2) {
        if (done < rows) {
            interleave(row, rows);
        }
    }
}
