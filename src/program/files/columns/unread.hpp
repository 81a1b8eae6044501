// A column that no reading of values suits is either text, or values with a cell that is in doubt.
#pragma once

#include "files/columns/scan.hpp"

namespace clsort {

/// Whether a cell is a value, or seems meant as one, as 5'11" and Feb 30 2020 do. "12 Main Street" is words.
bool is_like_a_value(std::string_view cell);

/// Throws, naming a cell and the suffixes that would settle it, unless the column is text.
void check_it_is_text(ColumnScan& scan);

}  // namespace clsort
