/* clsort: sorting on any OpenCL device. This header is the library's whole binary interface, and is C99.
 *
 * It includes no OpenCL header, so that the caller's version macros, and the order of includes, do not matter.
 * The three structures below are those behind cl_command_queue, cl_mem and cl_event.
 */
#ifndef CLSORT_CLSORT_H
#define CLSORT_CLSORT_H

/* NOLINTBEGIN(modernize-*,bugprone-reserved-identifier) */
#include <stdint.h>

#if defined(__GNUC__)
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
    CLSORT_BAD_OFFSETS = 5,
    CLSORT_OUT_OF_MEMORY = 6,
    CLSORT_NO_DEVICE = 7,
    CLSORT_DEVICE_FAILURE = 8 /* An OpenCL call failed. The arrays that the sort writes may hold anything. */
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
    CLSORT_U8 = 11
};

/* Operations. Equal keys keep their input order in all of them, in both directions. */
enum {
    CLSORT_SORT = 0,    /* Sorts the keys in place. With a value_size, each carries its value along. */
    CLSORT_ARGSORT = 1, /* Only reads the keys. values[i] becomes the index of the key that sorts to place i. */
    CLSORT_TOP = 2      /* Only reads the keys. The first `top` of the order go to top_keys, their indices to values. */
};

/* Options. */
enum {
    /* The most device memory that the sorter may allocate, in bytes; 0, the default, for no cap. */
    CLSORT_OPTION_DEVICE_MEMORY = 1
};

/* Where an array starts: `offset` elements into `buffer`, for clsort_enqueue(), or `host`, for clsort_sort_host(). */
typedef struct clsort_array {
    struct _cl_mem* buffer;
    void* host;
    uint64_t offset;
} clsort_array;

/* Start from all zeros, and set `size`. Later releases only add fields at the end, whose zero changes nothing. */
typedef struct clsort_request {
    uint32_t size; /* sizeof(clsort_request) */
    uint32_t operation;
    uint32_t key_type;
    uint32_t descending; /* 0 or 1 */
    uint64_t count;
    clsort_array keys;
    clsort_array values;
    uint32_t value_size; /* The bytes of a value or an index: 4 or 8, or 0 for none. */

    /* Segments, each sorted on its own: rows of row_length keys, or else, with an offset_size of 4 or 8, the ranges
     * between segment_count + 1 offsets that start at 0, never fall, and end at the count. */
    uint32_t offset_size;
    uint64_t row_length;
    uint64_t segment_count;
    clsort_array offsets;

    /* For CLSORT_TOP, which writes the lesser of top and count. It may go without top_keys, or without values. */
    uint64_t top;
    clsort_array top_keys;
} clsort_request;

/* A sorter on this queue, in order or not, which it retains. With a null queue, on the machine's best device. */
CLSORT_API clsort_status clsort_create(struct _cl_command_queue* queue, clsort_sorter** sorter);

/* Sorts that are under way still finish. A null sorter is ignored. */
CLSORT_API void clsort_destroy(clsort_sorter* sorter);

CLSORT_API clsort_status clsort_set_option(clsort_sorter* sorter, uint32_t option, uint64_t value);

/* Compiles and allocates all that clsort_enqueue() needs for this request, and for the same with fewer keys or
 * segments. It ignores the arrays, and waits for the queue. */
CLSORT_API clsort_status clsort_reserve(clsort_sorter* sorter, const clsort_request* request);

/* Sorts device buffers after the events of the wait list, and returns without waiting. If `done` is not null, it
 * receives an event for the end of the sort, which the caller must release. */
CLSORT_API clsort_status clsort_enqueue(clsort_sorter* sorter, const clsort_request* request, uint32_t wait_count,
                                        struct _cl_event* const* wait_list, struct _cl_event** done);

/* Waits for the queue. Gives CLSORT_BAD_OFFSETS if, since the last call, a sort found its offsets in device memory
 * bad. Such a sort does nothing. */
CLSORT_API clsort_status clsort_finish(clsort_sorter* sorter);

/* Sorts host memory, which may be larger than the device's, and returns when the result is there. A null sorter
 * stands for one that the process shares, on the best device. */
CLSORT_API clsort_status clsort_sort_host(clsort_sorter* sorter, const clsort_request* request);

/* clWaitForEvents() and clReleaseEvent() on one event, for callers without the OpenCL headers. */
CLSORT_API clsort_status clsort_wait_event(struct _cl_event* event);
CLSORT_API void clsort_release_event(struct _cl_event* event);

/* The cause of this thread's latest failure. The text lasts until its next one. */
CLSORT_API const char* clsort_last_error(void);

/* "MAJOR.MINOR.PATCH" */
CLSORT_API const char* clsort_version(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,bugprone-reserved-identifier) */

#endif
