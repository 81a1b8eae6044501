// What the host and the kernels of a selection both read. This file is C++ as well as OpenCL C.

// The most keys that one work-group selects among, and the size of its first sample.
enum { SHORTLIST_KEYS = 16384, SAMPLE_KEYS = 4096 };

// A pass counts into 2^this bins. A thread that works alone clears and adds up its own, so it has fewer.
enum { GROUP_BIN_BITS = 10, ALONE_BIN_BITS = 8 };

enum { SEARCH_DONE, SEARCH_COUNTS, SEARCH_COLLECTS };

// The search for one rank in one segment.
typedef struct {
    ulong low, high;  // a window of keys that should hold the wanted one
    uint rank;        // in the segment; while it collects, in the window
    uint step;        // what the next pass does
    uint below;       // the keys that the pass found before the window
    uint collected;
    uint bins[1 << GROUP_BIN_BITS];
} Search;
