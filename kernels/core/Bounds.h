// Where the caller's segments lie: in one range, in equal rows, or between offsets. Both the offsets and the count of
// the keys may be in device memory, where only a kernel can test them.
#include "core/Keys.h"
#include "core/Records.h"

// Where a job's faults are noted: in the flag, and in a note in host memory if the device can write that.
typedef struct {
    global uint *error_flag, *notes;
    ulong note_at;
    uint job_number;
} Faults;

#define FAULTS_PARAMETER global uint *error_flag, global uint *notes, ulong note_at, uint job_number
#define GIVEN_FAULTS faults_of(error_flag, notes, note_at, job_number)

INLINE Faults faults_of(FAULTS_PARAMETER) {
    const Faults faults = {error_flag, notes, note_at, job_number};
    return faults;
}

// To use the atomic's result, though this never runs, makes NVIDIA's search for ranks a third slower.
INLINE void report(Faults faults, uint fault) {
    if (faults.notes && faults.error_flag[fault] != faults.job_number) {
        faults.notes[faults.note_at + fault] = faults.job_number;
    }
    atomic_xchg(faults.error_flag + fault, faults.job_number);
}

// Whether an earlier launch reported it.
INLINE bool was_reported(Faults faults, uint fault) {
    return faults.error_flag[fault] == faults.job_number;
}

typedef struct {
    global const uchar* offsets;  // null for rows and for one range
    ulong unit, segments, count;
    Faults faults;
    uint signed_offsets;
} Bounds;

// `live` is null if all of the capacity counts.
#define BOUNDS_PARAMETER \
    Extent extent, global const uchar *offsets, global const uchar *live, global uint *error_flag, global uint *notes
#define BOUNDS make_bounds(extent, offsets, live, error_flag, notes)
#define FAULTS faults_of(error_flag, notes, extent.note_at, extent.job_number)

// An unsigned integer of 4 or 8 bytes.
INLINE ulong integer_at(global const uchar* array, ulong bytes, ulong index) {
    return bytes == 4 ? ((global const uint*)array)[index] : ((global const ulong*)array)[index];
}

// The same for one that may be signed. A negative one comes out above any count.
INLINE ulong count_at(global const uchar* array, ulong bytes, uint is_signed, ulong index) {
    const ulong number = integer_at(array, bytes, index);
    return is_signed && bytes == 4 ? (ulong)(long)(int)number : number;
}

// A count that is above the capacity, or is not whole rows, is reported, and leaves no keys and no segments.
INLINE Bounds make_bounds(BOUNDS_PARAMETER) {
    const ulong unit = extent.unit;
    Bounds bounds = {offsets ? offsets + extent.offsets_at * unit : 0,
                     unit,
                     extent.segments,
                     extent.capacity,
                     FAULTS,
                     extent.signed_offsets};
    if (live) {
        const bool rows = !offsets && unit > 0;
        bounds.count = count_at(live, extent.live_bytes, extent.signed_live, extent.live_at);
        bounds.segments = rows ? bounds.count / unit : extent.segments;
        if (bounds.count > extent.capacity || (rows && bounds.segments * unit != bounds.count)) {
            bounds.count = bounds.segments = 0;
            if (get_global_id(0) == 0) {
                report(bounds.faults, BAD_COUNT);
            }
        }
    }
    return bounds;
}

INLINE ulong segment_begin(Bounds bounds, ulong segment) {
    if (bounds.offsets) {
        return count_at(bounds.offsets, bounds.unit, bounds.signed_offsets, segment);
    }
    return segment * (bounds.unit > 0 ? bounds.unit : bounds.count);
}

// Offsets are right if they never fall, and never pass the count.
INLINE bool is_bad(Bounds bounds, ulong begin, ulong end) {
    return end < begin || end > bounds.count;
}

typedef struct {
    ulong begin, end;
} Span;

// This work-group's part of a range, which is cut at multiples of `unit`.
INLINE Span group_part(Span all, uint unit) {
    const ulong each = CEIL_DIV(all.end - all.begin, get_num_groups(0) * unit) * unit;
    const Span part = {min(all.begin + each * get_group_id(0), all.end),
                       min(all.begin + each * (get_group_id(0) + 1), all.end)};
    return part;
}

// One that does not exist is empty. So is one whose offsets are bad, which is reported.
INLINE Span span_of_segment(Bounds bounds, ulong segment) {
    Span span = {0, 0};
    if (segment < bounds.segments) {
        span.begin = segment_begin(bounds, segment);
        span.end = segment_begin(bounds, segment + 1);
    }
    if (is_bad(bounds, span.begin, span.end)) {
        report(bounds.faults, BAD_OFFSETS);
        span.begin = span.end = 0;
    }
    return span;
}

// The first segment that starts at `position` or later, or else the number of segments.
INLINE ulong first_segment_from(Bounds bounds, ulong position) {
    ulong low = 0;
    for (ulong high = bounds.segments; low < high;) {
        const ulong middle = (low + high) / 2;
        if (segment_begin(bounds, middle) < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// The keys that all the segments cover, as Span.cl found them; or with a null region, the first `count`.
#define SPAN_PARAMETER REGION_PARAMETER(span), ulong span_count
#define SPAN covered_span(REGION(span), span_count)

INLINE Span covered_span(global const uchar* found, ulong count) {
    const Span all = {0, count};
    return found ? *(global const Span*)found : all;
}
