// What `clsort sort --explain` prints: a line for each thing that was decided about a file.
#pragma once

#include "files/arrays/npy.hpp"
#include "files/rows/text_sort.hpp"

namespace clsort {

std::string explain_file(std::string_view format, Compression compression);
std::string explain_text(const Text& text, const TextSort& keyed, const SortOptions& wanted);
std::string explain_array(const ArrayLayout& layout, std::size_t axis);

}  // namespace clsort
