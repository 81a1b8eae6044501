#pragma once

#include "engine/rehearsal_plan.hpp"
#include "ops/driver.hpp"

namespace clsort {

/// The device memory that a scene takes while it runs.
std::uint64_t scene_bytes(Algorithm algorithm, const Problem& scene);

/// Sorts the scene's keys with the context's kernels, on a queue that is not the caller's, and checks the results on
/// the host. Throws a KernelFailure if the kernels are to blame. Other errors, such as a lack of memory, pass through.
void rehearse(const BuildContext& context, const Scene& scene, cl::CommandQueue& queue, std::mutex& launching);

}  // namespace clsort
