// Integrates a function from 0 to 1 by the midpoint rule: the mean of its values at `steps` points.
//
// Work-item i owns `iterations` steps, from i * iterations on. Items past the last step own none, and
// add 0. The three kernels differ in who adds the items' sums; the host adds whatever they write.
//
// Build options: FUNCTION, and one of FLOAT, KAHAN, DOUBLE and COUNTING.
#ifdef DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#else
typedef float Real;
#endif

Real circle(Real x) {
    return 4 / (1 + x * x);
}
Real parabola(Real x) {
    return x * x;
}
Real hyperbola(Real x) {
    return 1 / (1 + x);
}
Real exponential(Real x) {
    return exp(x);
}
Real wave(Real x) {
    return sinpi(x);
}

// Rounding would hide a lost step. So the host also has the kernels add 1, 2, .. steps, in integers.
#ifdef COUNTING
typedef ulong Sum;
#define TERM(step, width) ((step) + 1)
#else
typedef Real Sum;
#define TERM(step, width) FUNCTION(((Real)(step) + 0.5F) * (width))
#endif

Sum own_sum(ulong steps, ulong iterations) {
    const ulong first = get_global_id(0) * iterations;
    const ulong end = min(first + iterations, steps);
    const Real width = 1 / (Real)steps;
    Sum sum = 0;
    Sum excess = 0;  // What rounding has added to the sum so far.
    for (ulong step = first; step < end; ++step) {
#ifdef KAHAN
        const Sum term = TERM(step, width) - excess;
        const Sum next = sum + term;
        excess = (next - sum) - term;
        sum = next;
#else
        sum += TERM(step, width);
#endif
    }
    return sum;
}

// One sum for each work-item.
kernel void per_item(global Sum* sums, ulong steps, ulong iterations, local Sum* unused) {
    sums[get_global_id(0)] = own_sum(steps, iterations);
}

// One sum for each group, which its first work-item adds while the others wait.
kernel void serial_in_group(global Sum* sums, ulong steps, ulong iterations, local Sum* shares) {
    shares[get_local_id(0)] = own_sum(steps, iterations);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        Sum sum = 0;
        for (uint item = 0; item < get_local_size(0); ++item) {
            sum += shares[item];
        }
        sums[get_group_id(0)] = sum;
    }
}

// One sum for each group: in every round, the upper half of the shares is added to the lower. Of an odd
// number the middle one waits for the next round. Every work-item must reach every barrier.
kernel void tree(global Sum* sums, ulong steps, ulong iterations, local Sum* shares) {
    const uint item = get_local_id(0);
    shares[item] = own_sum(steps, iterations);
    for (uint left = get_local_size(0); left > 1; left = (left + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < left / 2) {
            shares[item] += shares[item + (left + 1) / 2];
        }
    }
    if (item == 0) {
        sums[get_group_id(0)] = shares[0];
    }
}
