#pragma once

#include "algorithms/host_sorter.hpp"

namespace clsort {

/// Builds the kernels and allocates the scratch for this request and for the same with any smaller count.
void reserve(Engine& engine, HostSorter& host, const Request& request, const Method& method);

}  // namespace clsort
