#pragma once

#include "model/request.hpp"

namespace clsort {

/// The networks of BitonicSort.cl and OddEvenSort.cl, one comparator at a time on one thread.
void host_bitonic_sort(const Request& request, std::byte* keys);
void host_odd_even_sort(const Request& request, std::byte* keys);

}  // namespace clsort
