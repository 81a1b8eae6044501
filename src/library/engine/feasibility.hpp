#pragma once

#include <vector>

#include "base/error.hpp"
#include "ops/problem.hpp"

namespace clsort {

/// As a limit on device memory.
inline constexpr std::uint64_t uncapped = ~std::uint64_t{0};

class LocalSizeTooLarge : public Failure {
public:
    using Failure::Failure;
};

void check_local_size(unsigned size, unsigned limit);

/// Refuses, with the reason, a request that the algorithm cannot take on this kind of device.
void check_applies(Algorithm algorithm, const Request& request, DeviceKind kind);

/// Refuses what does not apply, and what the device cannot hold, naming both sizes. Returns the scratch.
/// If the problem names an algorithm, that one runs for `wanted`.
Scratch check_feasible(Algorithm wanted, Problem problem, std::uint64_t memory_limit = uncapped);

/// The request at rising counts, 2% apart, up to its own, and likewise with fewer offsets. Fewer keys may need other
/// kernels, and even more scratch. Between them these use every such kernel, and the most scratch that they need, with
/// headroom, serves any count.
std::vector<Request> reserve_sizes(const Request& request);

}  // namespace clsort
