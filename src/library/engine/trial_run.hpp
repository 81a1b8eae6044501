#pragma once

#include <mutex>

#include "ops/driver.hpp"

namespace clsort {

/// The device memory that a trial case takes while it runs.
std::uint64_t trial_bytes(const Problem& trial);

/// Sorts the trial's keys with the loader's kernels, on a queue that is not the caller's, and checks the results on
/// the host. Throws a KernelFailure if the kernels are to blame. Other errors, such as a lack of memory, pass through.
void run_trial(Loader& loader, const TrialCase& trial, cl::CommandQueue& queue, std::mutex& launching);

}  // namespace clsort
