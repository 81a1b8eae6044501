// Jobs in host memory: who does them, and the check of their results.
#pragma once

#include "api/sorter.hpp"

namespace clsort {

/// Tells this thread's clsort_last_path(), clsort_last_algorithm() and clsort_last_path_reason() how a job runs.
void note_path(std::string_view path, std::string_view algorithm, std::string_view reason = "");

/// Does the job, whose count is known and whose input is right.
void do_host_job(clsort_sorter& sorter, const Request& request, const HostPointers& data);

}  // namespace clsort
