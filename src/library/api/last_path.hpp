#pragma once

#include <string_view>

namespace clsort {

/// Tells this thread's clsort_last_path(), clsort_last_algorithm() and clsort_last_path_reason() how a job runs.
void note_path(std::string_view path, std::string_view algorithm, std::string_view reason = "");

/// The same for a job on the host's cores, with the least delay.
void note_host_path();

}  // namespace clsort
