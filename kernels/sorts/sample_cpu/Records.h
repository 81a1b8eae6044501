// What the host and the CPU's kernels both read. This file is C++ as well as OpenCL C.

// The most buckets of the first cut, and the most vectors in a leaf.
enum { MOST_BUCKETS = 1024, LEAF_ROWS = 16 };

// How far a segmented sort has come.
typedef struct {
    uint next_stretch;
    uint bad;  // the offsets are not right, so nothing is sorted
} Progress;
