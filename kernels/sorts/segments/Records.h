// The records that the host and the kernels of a segmented sort both read. This file is C++ as well as OpenCL C.
//
// Segments are listed in classes, by length. Class c of the short ones holds lengths up to 16 << c. Then come those
// that a small group finishes, those that a large one does, those that need one level, and the rest.
enum { SHORT_CLASSES = 9, CLASSES = SHORT_CLASSES + 4 };

typedef struct {
    ulong longest[CLASSES];    // 0 for a class that is not in use
    ulong lists[CLASSES + 1];  // where each list of segment numbers starts, in words
} Classes;

// It comes before the lists.
typedef struct {
    uint sizes[CLASSES];
    uint bad;  // the offsets are not right, so every class counts as empty
} Census;
