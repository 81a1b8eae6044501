#pragma once

#include "files/kinds/kind.hpp"

namespace clsort {

/// The plain decimal that a text starts with: digits, with any sign before them, and any more after a point.
std::string_view number_prefix(std::string_view text);

/// Reads that, whatever follows it, as GNU's sort -n does.
Reading number_prefix_reading();

}  // namespace clsort
