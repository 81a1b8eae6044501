// How the console program sorts: through the C interface, like any other caller. These throw its errors.
#pragma once

#include <memory>

#include "api/inspect.hpp"

namespace clsort {

struct DestroySorter {
    void operator()(clsort_sorter* sorter) const { clsort_destroy(sorter); }
};
using OwnedSorter = std::unique_ptr<clsort_sorter, DestroySorter>;

void check_status(clsort_status status);

OwnedSorter call_create(const clsort_setup& setup);

/// Sets the sorter's options.
void use_method(clsort_sorter& sorter, const Method& method);

/// With the options as they are.
void call_enqueue(clsort_sorter& sorter, const Request& request, const OwnedData& data);
void call_sort_host(clsort_sorter& sorter, const Request& request, const HostPointers& data);

/// Sorts keys alone by one call for each row, as a program with many small arrays would.
void call_for_each_row(clsort_sorter& sorter, const Request& request, std::byte* keys);

/// These set them first.
void call_enqueue(clsort_sorter& sorter, const Method& method, const Request& request, const OwnedData& data);
void call_sort_host(clsort_sorter& sorter, const Method& method, const Request& request, const HostPointers& data);

}  // namespace clsort
