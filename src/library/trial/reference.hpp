#pragma once

#include "model/request.hpp"

namespace clsort {

/// The right result of any job, from the standard library's sort. It shares no code with the sorts that it checks.
HostData reference_sort(const Request& request, const HostData& input);

}  // namespace clsort
