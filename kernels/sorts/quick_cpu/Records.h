// What the host and the kernels of the CPU's quicksort both read. This file is C++ as well as OpenCL C.

enum { MOST_BUCKETS = 1024, OVERSAMPLING = 16 };

// The spare room of one thread's quicksort, in keys.
enum { SPARE_KEYS = 4096 };

// The tables start with this. Each worker's totals follow, and then each block's edges: rows of fan + 1.
typedef struct {
    uint least[MOST_BUCKETS];  // the least code that each bucket can hold
    uint trends;               // RISING and FALLING, as far as the sample shows
    uint broken;               // the trends that test_order disproved
    uint next_block, next_bucket;
    uint stamps[4];
} Carving;
