// The ways to sort on a device. Each has a folder here, and one in kernels/sorts.
#pragma once

#include "ops/operation.hpp"

namespace clsort {

inline bool is_in_segments(const Problem& problem) {
    return problem.request.is_segmented();
}

inline bool is_one_range(const Problem& problem) {
    return !problem.request.is_segmented();
}

extern const Operation segments_operation, few_operation, resident_operation, tally_operation, sample_operation,
    quick_cpu_operation, segments_cpu_operation, sample_cpu_operation, fused_operation, plain_radix_operation,
    bitonic_operation, bitonic_scalar_operation, odd_even_operation, odd_even_naive_operation, odd_even_half_operation;

}  // namespace clsort
