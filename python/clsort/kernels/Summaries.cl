// What unique() and arrays of bool need in pyopencl arrays. Each array is a buffer and an offset.

#define ARRAY(type, name) global type *name##_buffer, ulong name##_offset
#define AT(name, index) name##_buffer[name##_offset + (index)]

// For each key, the number of its run among the sorted keys.
kernel void invert(ARRAY(const long, order), ARRAY(const long, starts), ARRAY(const long, runs), ARRAY(long, inverse)) {
    const long place = get_global_id(0);
    long run = 0;
    for (long end = AT(runs, 0); end - run > 1;) {
        const long middle = (run + end) / 2;
        if (AT(starts, middle) <= place) {
            run = middle;
        } else {
            end = middle;
        }
    }
    AT(inverse, AT(order, place)) = run;
}

kernel void count_runs(ARRAY(const long, starts), ARRAY(long, counts)) {
    const size_t run = get_global_id(0);
    AT(counts, run) = AT(starts, run + 1) - AT(starts, run);
}

// Any byte but 0 is true.
kernel void as_truths(ARRAY(const uchar, bytes), ARRAY(uchar, truths)) {
    AT(truths, get_global_id(0)) = AT(bytes, get_global_id(0)) != 0;
}
