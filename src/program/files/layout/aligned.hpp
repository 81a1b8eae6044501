#pragma once

#include "files/layout/sample.hpp"

namespace clsort {

/// Samples in this dialect. Among blanks, if the cells stand in columns below their headings, as df and docker print
/// them, they are cut by those columns, and may then hold blanks or be empty.
Sample sample_cut_at(std::string_view text, std::size_t begin, const Dialect& dialect);

}  // namespace clsort
