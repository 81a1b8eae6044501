// What follows a sort or a selection in pyopencl arrays. Each array is a buffer and an offset.
//
// Build options, for `interpolate`: the types KEY and RESULT, and a RULE from those below.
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

// These round as NumPy does.
#pragma OPENCL FP_CONTRACT OFF
#define PICK(a, b, t) (t > 0 ? b : a)
#define MEAN(a, b, t) (t > 0 ? (a + b) / 2 : a)
#define LINE(a, b, t) (2 * t < 1 ? a + (b - a) * t : b - (b - a) * (1 - t))

// `shape` holds the rows and columns of `found`, and then two columns for each quantile.
kernel void interpolate(ARRAY(const KEY, found), ARRAY(const ulong, shape), ARRAY(const RESULT, fractions),
                        ARRAY(RESULT, results)) {
    const ulong which = get_global_id(0) / AT(shape, 0);
    global const KEY* row = &AT(found, get_global_id(0) % AT(shape, 0) * AT(shape, 1));
    const RESULT below = row[AT(shape, 2 + 2 * which)];
    const RESULT above = row[AT(shape, 3 + 2 * which)];
    const RESULT greatest = row[AT(shape, 1) - 1];
    AT(results, get_global_id(0)) = greatest != greatest ? greatest : RULE(below, above, AT(fractions, which));
}
