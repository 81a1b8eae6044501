#pragma once

#include <string>
#include <vector>

#include "formats/key_sorter.hpp"
#include "formats/table.hpp"

namespace clsort {

/// The numbers of the table's rows, in the order of its columns. Rows with a missing cell follow the others, and ties
/// keep their order. It adds what the user should hear of to the table's notes.
HostArray order_rows(Table& table, const TableOptions& options, const SortOptions& wanted, KeySorter& sorter,
                     Progress& progress);

}  // namespace clsort
