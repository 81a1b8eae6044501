// Finds what parts a table's cells, from its rows and not from what stands above them.
#pragma once

#include "formats/sample.hpp"

namespace clsort {

/// What a delimiter is chosen for.
struct Wanted {
    std::vector<std::string> columns;  ///< Names or numbers.
    bool decimal_comma = false;        ///< A comma may well lie inside a number.
};

/// Samples with the delimiter that suits the rows best, and gives them the wanted columns if any does. The sample
/// starts later than `begin` if the lines there are metadata with a delimiter of their own. Throws if two suit equally.
Sample sample_best(std::string_view text, std::size_t begin, const Dialect& dialect, const Wanted& wanted);

/// Whether each wanted column is within the sample's width, or is named in it.
bool has_columns(const Sample& sample, const std::vector<std::string>& columns);

/// For a message.
std::string describe_delimiter(char delimiter);

}  // namespace clsort
