#pragma once

#include <vector>

#include "base/error.hpp"
#include "engine/method.hpp"
#include "ops/problem.hpp"

namespace clsort {

class LocalSizeTooLarge : public Failure {
public:
    using Failure::Failure;
};

void check_local_size(unsigned size, unsigned limit);

/// Refuses, with the reason, a request that the algorithm cannot take on this kind of device.
void check_applies(Algorithm algorithm, const Request& request, DeviceKind kind);

/// The same for the problem's row of tuning, and an operation that it names.
void check_can_run(const Method& method, const Problem& problem);

/// Refuses what the device cannot hold, naming both sizes.
void check_fits(const Problem& problem, const Scratch& scratch, std::uint64_t memory_limit = uncapped);

/// The request at falling counts, 2% apart, from its own, and likewise with fewer offsets. Fewer keys may need other
/// kernels, and even more scratch. Between them these use every such kernel, and the most scratch that they need, with
/// headroom, serves any count.
std::vector<Request> reserve_sizes(const Request& request);

}  // namespace clsort
