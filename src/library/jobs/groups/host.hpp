#pragma once

#include "model/request.hpp"

namespace clsort {

/// Finds the runs of equal keys in host memory.
void groups_on_host(const Request& request, const HostPointers& data);

}  // namespace clsort
