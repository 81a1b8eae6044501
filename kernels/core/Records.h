// What the host and all the kernels read. This file is C++ as well as OpenCL C.

// The error flag starts with a word for each fault that kernels can find in their input. It holds the number of the
// latest job that had it. A job with one of the first two is skipped.
enum { BAD_OFFSETS = 0, BAD_COUNT = 1, BAD_RANK = 2, BAD_INDEX = 3, TOO_MANY_GROUPS = 4, FAULT_WORDS = 5 };

// Then come the words of block/Meetings.h, which are zero between launches.
enum { FIRST_MEETING = 32, MOST_MEETINGS = 63, ERROR_FLAG_WORDS = 96 };

// The words that kernels count in for a profile.
enum { TILES_SORTED = 0, TILES_REPAIRED = 1, TALLY_WORDS = 2 };

// What the host knows of a job's segments.
typedef struct {
    ulong unit;                // the bytes of an offset, or the length of a row, or 0 for one range
    ulong segments, capacity;  // the most that there are of each, and of keys
    ulong offsets_at, live_at, note_at;
    uint live_bytes, job_number;
    uint signed_offsets, signed_live;
} Extent;
