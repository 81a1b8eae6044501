// The rule for a column of values. Its candidates are the readings that read all its cells, and it is sorted only if
// they all give the same order.
#pragma once

#include "files/columns/scan.hpp"

namespace clsort {

/// Nothing if no reading is a candidate; the scan's sample then has a cell that rules out each. Throws if two differ.
std::optional<Column> read_values(ColumnScan& scan);

}  // namespace clsort
