// Jobs in host memory: who does them, and the check of their results.
#pragma once

#include <string>

#include "api/sorter.hpp"

namespace clsort {

/// How a job ran, as clsort_last_path() and clsort_last_path_reason() tell it.
struct PathTaken {
    std::string name;
    std::string reason{};
};

/// Does the job, whose count is known and whose input is right. `path` is set even if the result then proves wrong.
void do_host_job(clsort_sorter& sorter, const Request& request, const HostPointers& data, PathTaken& path);

}  // namespace clsort
