// What the host and all the kernels read. This file is C++ as well as OpenCL C.

// The bits of the error flag, which kernels set when they find their input bad.
enum { BAD_OFFSETS = 1, BAD_COUNT = 2, BAD_RANK = 4, BAD_INDEX = 8, TOO_MANY_GROUPS = 16 };

// After the word of those bits, the error flag has the number of the latest job that was skipped. Then come the words
// of block/Meetings.h, which are zero between launches.
enum { SKIPPED_JOB = 1, FIRST_MEETING = 32, MOST_MEETINGS = 63, ERROR_FLAG_WORDS = 96 };

// The words that kernels count in for a profile.
enum { TILES_SORTED = 0, TILES_REPAIRED = 1, TALLY_WORDS = 2 };

// What the host knows of a job's segments.
typedef struct {
    ulong unit;                // the bytes of an offset, or the length of a row, or 0 for one range
    ulong segments, capacity;  // the most that there are of each, and of keys
    ulong offsets_at, live_at;
    uint live_bytes, job_number;
} Extent;
