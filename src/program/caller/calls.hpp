// How the console program sorts: through the C interface, like any other caller. These throw its errors.
#pragma once

#include "api/sorter.hpp"

namespace clsort {

void call_enqueue(clsort_sorter& sorter, const Method& method, const Request& request, const DeviceData& data);
void call_sort_host(clsort_sorter& sorter, const Method& method, const Request& request, const HostPointers& data);

}  // namespace clsort
