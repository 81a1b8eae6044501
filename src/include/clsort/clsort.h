/* clsort: sorting on any OpenCL device. This header is the library's whole binary interface, and is C99.
 *
 * It includes no OpenCL header, so that the caller's version macros, and the order of includes, do not matter.
 * The three structures below are those behind cl_command_queue, cl_mem and cl_event.
 */
#ifndef CLSORT_CLSORT_H
#define CLSORT_CLSORT_H

/* NOLINTBEGIN(modernize-*,bugprone-reserved-identifier) */
#include <stdint.h>

#if defined(_WIN32) && defined(CLSORT_EXPORTS)
#define CLSORT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CLSORT_API __attribute__((visibility("default")))
#else
#define CLSORT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct _cl_command_queue;
struct _cl_mem;
struct _cl_event;

/* Owns kernels and scratch memory for one queue. Any number of threads may call it. */
typedef struct clsort_sorter clsort_sorter;

/* After any status but CLSORT_OK, clsort_last_error() names the cause. A refused call changes no data. */
typedef int32_t clsort_status;
enum {
    CLSORT_OK = 0,
    CLSORT_BAD_ARGUMENT = 1,
    CLSORT_OUT_OF_RANGE = 2,  /* An array passes the end of its buffer. */
    CLSORT_OVERLAP = 3,       /* An array that is written overlaps another. */
    CLSORT_WRONG_CONTEXT = 4, /* A buffer or an event is not of the queue's context. */
    CLSORT_BAD_OFFSETS = 5,   /* Or a live count, a rank or an index is out of range, or groups lack room. */
    CLSORT_OUT_OF_MEMORY = 6,
    CLSORT_NO_DEVICE = 7,
    CLSORT_DEVICE_FAILURE = 8, /* An OpenCL call failed. Host arrays still hold every key and value. */
    CLSORT_WRONG_RESULT = 9    /* From CLSORT_OPTION_CHECK_RESULTS. The input has been put back. */
};

/* Key types. Floats sort as -inf .. -0, +0 .. +inf, then every NaN. */
enum {
    CLSORT_I32 = 1,
    CLSORT_U32 = 2,
    CLSORT_F32 = 3,
    CLSORT_I64 = 4,
    CLSORT_U64 = 5,
    CLSORT_F64 = 6,
    CLSORT_I16 = 7,
    CLSORT_U16 = 8,
    CLSORT_F16 = 9,
    CLSORT_I8 = 10,
    CLSORT_U8 = 11,
    CLSORT_BF16 = 12
};

/* Operations. Equal keys keep their input order in all of them, in both directions. */
enum {
    /* Sorts the keys in place. With a value_size from 1 to 256, each carries its value along. */
    CLSORT_SORT = 0,
    /* The others only read the keys. values[i] becomes the index of the key that sorts to place i. */
    CLSORT_ARGSORT = 1,
    /* The first `top` keys of each segment's order go to top_keys, and their indices to values. */
    CLSORT_TOP = 2,
    /* For each segment, the keys that would sort to the `top` places in `ranks`, from 0, go to out_keys. */
    CLSORT_RANKS = 3,
    /* Finds the runs of equal keys, of which there is room for `top`. The first key of each goes to out_keys, if given,
     * and their number to group_count. values gets top + 1 starts, and those after the last run's are the count. */
    CLSORT_GROUPS = 4,
    /* The keys are indices. out_values[i] becomes values[keys[i]], of which there are source_count. */
    CLSORT_GATHER = 5,
    /* The keys are sorted. values[i] becomes the number of keys that come before queries[i]. */
    CLSORT_SEARCH = 6,
    /* The same for rising integer keys, where the queries are 0, 1, .. and need no array. */
    CLSORT_STARTS = 7,
    /* Finds runs as CLSORT_GROUPS does, and writes the `reduction` of each run's values to out_values. */
    CLSORT_REDUCE = 8,
    /* Replaces each key, of 4 or 8 bytes, by the sum of those before it. The sum of all goes to `total`, if given. */
    CLSORT_SCAN = 9
};

/* Reductions. A count takes no values, and its results are integers of the value_type. */
enum { CLSORT_SUM = 0, CLSORT_MIN = 1, CLSORT_MAX = 2, CLSORT_COUNT = 3 };

/* Flags. */
enum {
    /* A sort or a scan leaves its input, and writes out_keys and out_values. An argsort writes out_keys too. */
    CLSORT_APART = 1,
    /* NaNs come last in both directions and are equal to each other, and -0 is equal to +0. */
    CLSORT_NUMPY_ORDER = 2,
    /* The indices of an argsort or of top-k count from the start of each one's segment. */
    CLSORT_LOCAL_INDICES = 4,
    /* `ranks` holds doubles from 0 to 1. Among n keys, q stands for the rank floor(q * (n - 1)). */
    CLSORT_QUANTILES = 8,
    /* A search also counts the keys that equal the query. A scan also adds the key itself. */
    CLSORT_INCLUSIVE = 16,
    /* The offsets, or the live count, are of a signed type, so a negative one is an error however large the count. */
    CLSORT_SIGNED_OFFSETS = 32,
    CLSORT_SIGNED_LIVE_COUNT = 64
};

/* Options. For each, a null sorter stands for the one that the process shares. */
enum {
    /* The most device memory that the sorter may allocate, in bytes; 0, the default, for no cap. */
    CLSORT_OPTION_DEVICE_MEMORY = 1,
    /* If not 0, clsort_sort_host() checks that its result is in order, and that nothing was lost or doubled.
     * It keeps a copy of the input to put back, unless the value is CLSORT_CHECK_WITHOUT_COPY. */
    CLSORT_OPTION_CHECK_RESULTS = 2,
    /* The work-group size of the classic kernels, and a limit on that of the others. 0, the default, lets clsort
     * choose, and CLSORT_DRIVERS_CHOICE launches the classic kernels without one. */
    CLSORT_OPTION_LOCAL_SIZE = 3,
    /* Text: a name that the program's flag -a takes, such as "bitonic". The default is "auto". */
    CLSORT_OPTION_ALGORITHM = 4,
    /* Text: settings as for the flag --tune, such as "portable". They are for experiments: their names may change, and
     * kernels that are built with them skip their trial. */
    CLSORT_OPTION_TUNING = 5
};
#define CLSORT_DRIVERS_CHOICE UINT64_MAX
#define CLSORT_CHECK_WITHOUT_COPY UINT64_MAX

/* Where a sorter works. Start from all zeros, and set `size`. */
typedef struct clsort_setup {
    uint32_t size;      /* sizeof(clsort_setup) */
    uint32_t profiling; /* If not 0, a queue that the sorter makes records the times of its events. */

    /* A queue, in order or not, which the sorter retains. Or else it makes one, on the best device that matches the
     * texts which are not null. They are as for the flags -p, -t and -d. */
    struct _cl_command_queue* queue;
    const char* platform;
    const char* device_type;
    const char* device;

    const char* kernel_folder; /* As for the flag --kernel-dir. */
} clsort_setup;

/* A device. */
typedef struct clsort_device {
    uint32_t size;
    uint32_t platform_index; /* As texts, these two choose it in a setup. */
    uint32_t index;
    uint32_t compute_units;
    uint64_t memory; /* In bytes. */
    const char* platform;
    const char* name;
    const char* type; /* "gpu", "cpu" or "accelerator" */
    const char* driver;
    const char* obstacle; /* Why clsort cannot use it, or else empty. */
} clsort_device;

/* Where an array starts: `offset` elements into `buffer`, for clsort_enqueue(), or `host`, for clsort_sort_host(). */
typedef struct clsort_array {
    struct _cl_mem* buffer;
    void* host;
    uint64_t offset;
} clsort_array;

/* A further array of `count` keys. A sort in place sorts it too. A job with out_keys also writes these, if given.
 * With a key_stride it is a further field of the same records, and has a key_offset in place of both arrays. */
typedef struct clsort_keys {
    clsort_array keys;
    uint32_t key_type;
    uint32_t descending;
    clsort_array out_keys;
    uint32_t key_offset;
} clsort_keys;

/* Start from all zeros, and set `size`. Later releases may add fields, whose zero changes nothing. */
typedef struct clsort_request {
    uint32_t size; /* sizeof(clsort_request) */
    uint32_t operation;
    uint32_t key_type;
    uint32_t descending; /* 0 or 1 */
    uint64_t count;
    clsort_array keys;
    clsort_array values;
    uint32_t value_size; /* The bytes of a value, or 4 or 8 for an index or a start, or 0 for none. */

    /* Segments, each sorted on its own: rows of row_length keys, or else, with an offset_size of 4 or 8, the ranges
     * between segment_count + 1 offsets that never fall, nor pass the count. Keys outside are left alone. */
    uint32_t offset_size;
    uint64_t row_length;
    uint64_t segment_count;
    clsort_array offsets;

    /* Segment s has its results from s * top on, and one with fewer keys writes fewer. CLSORT_TOP may go without
     * top_keys, or without values. */
    uint64_t top;
    clsort_array top_keys;

    uint32_t flags;

    /* With a live_count_size of 4 or 8, the number of keys is read from live_count when the job runs, and `count` is
     * the most that it may be. */
    uint32_t live_count_size;
    clsort_array live_count;

    clsort_array out_keys;
    clsort_array out_values;
    clsort_array ranks;       /* Of uint64_t, or of double. */
    clsort_array group_count; /* One integer: of value_size bytes, or in a reduction of group_count_size. */
    uint64_t source_count;

    /* Up to 7 further arrays. In a sort or an argsort, each orders what those before it leave tied. In groups and
     * reductions, a run is equal in all of them. */
    const clsort_keys* more_keys;
    uint64_t more_key_count;

    clsort_array queries; /* Of the key_type. */
    uint64_t query_count;
    clsort_array total; /* One of the key_type. */

    uint16_t reduction;
    uint16_t group_count_size; /* 4 or 8 */
    uint32_t value_type;       /* A key type of value_size bytes, which are 4 or 8. */

    /* With a key_stride from 1 to 256, the elements of `keys` are records of so many bytes, and each has its key at
     * key_offset, aligned or not. A sort moves whole records, and takes no values. An argsort and top-k only read them,
     * and what they write to out_keys or top_keys are keys. No other operation takes records. */
    uint32_t key_stride;
    uint32_t key_offset;
} clsort_request;

/* Calls visit(device, context) for every device of every platform. The device and its texts last for that call. */
CLSORT_API clsort_status clsort_list_devices(void (*visit)(const clsort_device*, void*), void* context);

/* A sorter on this queue, in order or not, which it retains. With a null queue, it sorts host memory on the host's
 * cores, and opens the machine's best device only for a call that needs one, or for an algorithm that you name. */
CLSORT_API clsort_status clsort_create(struct _cl_command_queue* queue, clsort_sorter** sorter);

CLSORT_API clsort_status clsort_create_with(const clsort_setup* setup, clsort_sorter** sorter);

/* The sorter's queue, and its device's name. Both last as long as the sorter. */
CLSORT_API clsort_status clsort_get_queue(clsort_sorter* sorter, struct _cl_command_queue** queue);
CLSORT_API clsort_status clsort_get_device_name(clsort_sorter* sorter, const char** name);

/* Sorts that are under way still finish. A null sorter is ignored. */
CLSORT_API void clsort_destroy(clsort_sorter* sorter);

CLSORT_API clsort_status clsort_set_option(clsort_sorter* sorter, uint32_t option, uint64_t value);
CLSORT_API clsort_status clsort_set_text_option(clsort_sorter* sorter, uint32_t option, const char* text);

/* Frees the host and device memory that the sorter keeps between sorts, and that clsort_reserve() took. A null
 * sorter stands for the one that the process shares. */
CLSORT_API clsort_status clsort_release_memory(clsort_sorter* sorter);

/* Compiles and allocates all that clsort_enqueue() needs for this request, and for the same with fewer keys or
 * segments. It ignores the arrays, and waits for the queue. */
CLSORT_API clsort_status clsort_reserve(clsort_sorter* sorter, const clsort_request* request);

/* Sorts device buffers after the events of the wait list, and returns without waiting. If `done` is not null, it
 * receives an event for the end of the sort, which the caller must release. That event completes even if the job goes
 * wrong: if it finds offsets, a count, a rank or an index in device memory bad, or a user event of its list fails.
 * clsort_wait_event() and clsort_finish() report that. If neither has, the sorter's next job is refused, once. */
CLSORT_API clsort_status clsort_enqueue(clsort_sorter* sorter, const clsort_request* request, uint32_t wait_count,
                                        struct _cl_event* const* wait_list, struct _cl_event** done);

/* Waits for the queue. Gives CLSORT_BAD_OFFSETS if, since the last call, a job found its input bad, and
 * CLSORT_DEVICE_FAILURE if an event that it waited for failed. Such a job leaves its input as it was, and zeros in the
 * results that it could not find. */
CLSORT_API clsort_status clsort_finish(clsort_sorter* sorter);

/* Sorts host memory, which may be larger than the device's, and returns when the result is there. A null sorter
 * stands for one that the process shares, which is as one made with a null queue. */
CLSORT_API clsort_status clsort_sort_host(clsort_sorter* sorter, const clsort_request* request);

/* The same on the shared sorter for keys alone, in place. A short sort takes less time than filling in a request. */
CLSORT_API clsort_status clsort_sort_keys(void* keys, uint64_t count, uint32_t key_type, uint32_t descending);

/* clWaitForEvents() and clReleaseEvent() on one event. The first also gives what clsort_finish() would for the job of
 * that event, or for one of the same sorter that it waited for. */
CLSORT_API clsort_status clsort_wait_event(struct _cl_event* event);
CLSORT_API void clsort_release_event(struct _cl_event* event);

/* The cause of this thread's latest failure. The text lasts until its next one. */
CLSORT_API const char* clsort_last_error(void);

/* The path that this thread's latest sort took, such as "radix" or "radix (portable)", and why: a line for each faster
 * path that failed on this device. The texts last until the thread's next sort. */
CLSORT_API const char* clsort_last_path(void);
CLSORT_API const char* clsort_last_path_reason(void);

/* What ran on that path, such as "resident" or "top-by-sort + sample". It is empty if a device had nothing to do. */
CLSORT_API const char* clsort_last_algorithm(void);

/* Limits the host's threads that work on one job, the caller's among them, in the whole process. 0 restores the
 * default, which is OMP_NUM_THREADS as it was when the library was loaded. The count is never more than the usable
 * cores. */
CLSORT_API void clsort_limit_threads(uint32_t most);
CLSORT_API uint32_t clsort_thread_count(void);

/* "MAJOR.MINOR.PATCH" */
CLSORT_API const char* clsort_version(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,bugprone-reserved-identifier) */

#endif
