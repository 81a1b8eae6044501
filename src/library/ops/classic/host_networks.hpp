#pragma once

#include "model/request.hpp"

namespace clsort {

/// The networks of BitonicSort.cl and OddEvenSort.cl, one comparator at a time on one thread.
void host_bitonic_sort(const Request& request, HostArray& keys);
void host_odd_even_sort(const Request& request, HostArray& keys);

}  // namespace clsort
