#pragma once

#include "plan/plan.hpp"

namespace clsort {

/// Refuses, with the reason, a request that the algorithm cannot take on this kind of device.
void check_applies(Algorithm algorithm, const Request& request, DeviceKind kind);

/// The device memory that an algorithm needs besides the caller's arrays.
Scratch scratch_for(Algorithm algorithm, const Problem& problem);

/// Refuses what does not apply, and what the device cannot hold, naming both sizes.
void check_feasible(Algorithm algorithm, const Problem& problem);

}  // namespace clsort
