// Finds what parts a table's cells, from its rows and not from what stands above them.
#pragma once

#include "files/layout/aligned.hpp"

namespace clsort {

/// What a delimiter is chosen for.
struct Wanted {
    std::vector<std::string> columns;  ///< Names or numbers.
    bool decimal_comma = false;        ///< A comma may well lie inside a number.
    bool named_table = false;          ///< The file's name says CSV or TSV.

    [[nodiscard]] bool is_numbered() const;
};

/// Samples with the delimiter that suits the rows best, and gives them the wanted columns if any does. The sample
/// starts later than `begin` if the lines there are metadata with a delimiter of their own. Throws if two suit about as
/// well, and give other keys.
Sample sample_best(std::string_view text, std::size_t begin, const Dialect& dialect, const Wanted& wanted);

/// Whether each wanted column is within the sample's width, or is named in it.
bool has_columns(const Sample& sample, const std::vector<std::string>& columns);

}  // namespace clsort
