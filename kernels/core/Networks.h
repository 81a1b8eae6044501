// Batcher's odd-even merge networks, as lists of comparators. X(a, b) must leave the smaller of
// elements a and b in a. The indices are constants, so the elements can stay in registers.

// clang-format off
#define SORT_2(X, o) X(o, o + 1)

// MERGE_n joins the sorted halves of elements o, o + s, .. o + (n - 1) s.
#define MERGE_4(X, o, s) X(o, o + 2 * s) X(o + s, o + 3 * s) X(o + s, o + 2 * s)
#define MERGE_8(X, o, s) MERGE_4(X, o, 2 * s) MERGE_4(X, o + s, 2 * s) \
    X(o + s, o + 2 * s) X(o + 3 * s, o + 4 * s) X(o + 5 * s, o + 6 * s)
#define MERGE_16(X) MERGE_8(X, 0, 2) MERGE_8(X, 1, 2) \
    X(1, 2) X(3, 4) X(5, 6) X(7, 8) X(9, 10) X(11, 12) X(13, 14)

#define SORT_4(X, o) SORT_2(X, o) SORT_2(X, o + 2) MERGE_4(X, o, 1)
#define SORT_8(X, o) SORT_4(X, o) SORT_4(X, o + 4) MERGE_8(X, o, 1)
#define SORT_16(X) SORT_8(X, 0) SORT_8(X, 8) MERGE_16(X)
// clang-format on
