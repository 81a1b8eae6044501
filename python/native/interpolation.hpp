#pragma once

#include <span>

#include "native/kernels.hpp"

namespace clsort::python {

/// Gives the results of the kernel `interpolate`, mostly by quicker ways. Those of one quantile follow each other, and
/// those of the next start `stride` results further on.
void interpolate_quickly(std::span<const kernels::Long> table, std::size_t quantiles, const std::byte* found,
                         std::byte* results, std::uint64_t stride);

}  // namespace clsort::python
