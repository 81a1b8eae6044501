// Jobs in host memory: who does them, and the check of their results.
#pragma once

#include "api/sorter.hpp"

namespace clsort {

/// Does the job, whose count is known and whose input is right.
void do_host_job(clsort_sorter& sorter, const Request& request, const HostPointers& data);

}  // namespace clsort
