#pragma once

#include "files/kinds/kind.hpp"

namespace clsort {

/// Reads the plain decimal that a cell starts with, whatever follows it, as GNU's sort -n does.
Reading number_prefix_reading();

}  // namespace clsort
