// What NumPy does for host arrays around a job of the library, for pyopencl's.
//
// Build options: UNIT (an unsigned type: of what is copied, of an index, or of a float's bits). For mark_numbers, also
// INFINITY_BITS; for convert, the types SOURCE and TARGET, and TO_TRUTH.
#include "Launch.h"

// `layout` holds the number of axes, and then from the last axis on, its length and its stride in each array.
kernel void copy(long size, ARRAY(const long, layout), ARRAY(const UNIT, source), ARRAY(UNIT, target)) {
    FOR_MY(index) {
        long from = 0, to = 0, rest = index;
        for (int at = 1; at < 3 * AT(layout, 0); at += 3) {
            const long place = rest % AT(layout, at);
            rest /= AT(layout, at);
            from += place * AT(layout, at + 1);
            to += place * AT(layout, at + 2);
        }
        AT(target, to) = AT(source, from);
    }
}

kernel void number(long size, ARRAY(UNIT, indices)) {
    FOR_MY(index) {
        AT(indices, index) = (UNIT)index;
    }
}

// Makes each row's indices count from the first row. `lengths` holds that of a row of indices, and of values.
kernel void join_rows(long size, ARRAY(const long, lengths), ARRAY(const ulong, indices), ARRAY(long, joined)) {
    FOR_MY(index) {
        const ulong own = AT(indices, index);
        AT(joined, index) = own < (ulong)AT(lengths, 1) ? index / AT(lengths, 0) * AT(lengths, 1) + own : -1;
    }
}

// For each key, the number of its run among the sorted keys.
kernel void invert(long size, ARRAY(const long, order), ARRAY(const long, starts), ARRAY(const long, runs),
                   ARRAY(long, inverse)) {
    FOR_MY(place) {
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
}

kernel void count_runs(long size, ARRAY(const long, starts), ARRAY(long, counts)) {
    FOR_MY(run) {
        AT(counts, run) = AT(starts, run + 1) - AT(starts, run);
    }
}

kernel void fill_where(long size, ARRAY(const uchar, marks), ARRAY(const long, value), ARRAY(long, target)) {
    FOR_MY(index) {
        if (AT(marks, index) != 0) {
            AT(target, index) = AT(value, 0);
        }
    }
}

// Any byte but 0 is true.
kernel void as_truths(long size, ARRAY(const uchar, bytes), ARRAY(uchar, truths)) {
    FOR_MY(index) {
        AT(truths, index) = AT(bytes, index) != 0;
    }
}

#ifdef SOURCE
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
kernel void convert(long size, ARRAY(const SOURCE, source), ARRAY(TARGET, target)) {
    FOR_MY(index) {
        AT(target, index) = TO_TRUTH ? (TARGET)(AT(source, index) != 0) : (TARGET)AT(source, index);
    }
}
#endif

#ifdef INFINITY_BITS
// 1 for a number, and 0 for a NaN.
kernel void mark_numbers(long size, ARRAY(const UNIT, floats), ARRAY(long, marks)) {
    FOR_MY(index) {
        AT(marks, index) = (AT(floats, index) & (UNIT)-1 >> 1) <= INFINITY_BITS;
    }
}
#endif
