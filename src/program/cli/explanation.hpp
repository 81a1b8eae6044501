// What `clsort sort --explain` prints: a line for each thing that was decided about a file.
#pragma once

#include <string>

#include "formats/keyed_text.hpp"
#include "formats/npy.hpp"

namespace clsort {

std::string explain_file(std::string_view format, Compression compression);
std::string explain_text(const Text& text, const KeyedText& keyed, const SortOptions& wanted);
std::string explain_array(const ArrayLayout& layout, std::size_t axis);

}  // namespace clsort
