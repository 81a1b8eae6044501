#pragma once

#include "jobs/groups/host.hpp"

namespace clsort {

/// Does the job, once its runs are found.
void reduce_on_host(const Request& request, const HostPointers& data, const HostRuns& runs);

}  // namespace clsort
