// The ways to sort on a device. Each has a folder here, and one in kernels/sorts.
#pragma once

#include "ops/operation.hpp"

namespace clsort {

extern const Operation segments_operation, few_operation, resident_operation, tally_operation, sample_operation,
    quick_cpu_operation, sample_cpu_operation, fused_operation, plain_radix_operation, classic_operation;

}  // namespace clsort
