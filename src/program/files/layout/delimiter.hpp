// Finds what parts a table's cells, from its rows and not from what stands above them.
#pragma once

#include "files/layout/sample.hpp"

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

/// Samples in this dialect. Among blanks, if the cells stand in columns below their headings, as df and docker print
/// them, they are cut by those columns, and may then hold blanks or be empty.
Sample sample_cut_at(std::string_view text, std::size_t begin, const Dialect& dialect);

/// Whether each row starts as those of /etc/passwd do, with a colon that is no part of a time or an address.
bool starts_with_colons(std::string_view text, const Sample& sample);

/// Whether `rival` is shown to be right, and not `best`. Throws if neither is, and their keys differ.
bool prefers_rival(std::string_view text, const Sample& best, const Sample& rival, const Wanted& wanted);

}  // namespace clsort
