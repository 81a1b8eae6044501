// What the host and the sort of few keys both read. This file is C++ as well as OpenCL C.

// The most entries that a work-group places. They fill a search tree.
enum { OWN_ENTRIES = 255 };
