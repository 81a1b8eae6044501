// A job that cannot be done on a device leaves zeros in its results, and not what the memory held before.
#pragma once

#include <memory>

#include "ops/driver.hpp"

namespace clsort {

/// The driver of a whole job: its operation, and then the zeros if a kernel has skipped it.
std::unique_ptr<Driver> make_job_driver(const Problem& problem, Loader& loader);

/// The zeros for a job that does not run at all. This needs no kernel.
void blank_results(Chain& chain, const Request& request, const DeviceData& data);

}  // namespace clsort
