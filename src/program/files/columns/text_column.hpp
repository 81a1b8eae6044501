#pragma once

#include "files/columns/scan.hpp"

namespace clsort {

Column read_texts(ColumnScan& scan, TextOrder order);

/// As text, without their padding, the cells for which counts(cell). The others are missing, and so equal.
Column read_spellings(ColumnScan& scan, const std::function<bool(std::string_view)>& counts);

}  // namespace clsort
