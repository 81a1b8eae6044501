#pragma once

#include "ops/driver.hpp"
#include "ops/scenes.hpp"

namespace clsort {

/// The device memory that a scene takes while it runs.
std::uint64_t scene_bytes(const Problem& scene);

/// Sorts the scene's keys with these programs, on a queue that is not the caller's, and checks the results on
/// the host. Throws a KernelFailure if the kernels are to blame. Other errors, such as a lack of memory, pass through.
void rehearse(Programs& programs, const Scene& scene, cl::CommandQueue& queue, std::mutex& launching);

}  // namespace clsort
