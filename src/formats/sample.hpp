#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clsort {

// What an unpadded cell is, in any style. A value is a number, a number with a unit, or a date; a word is neither a
// value nor missing.
bool is_number(std::string_view cell);
bool is_value(std::string_view cell);
bool is_word(std::string_view cell);

struct SampledRecord {
    std::size_t begin;
    std::size_t end;
    std::vector<std::string_view> cells;  ///< Unpadded.

    [[nodiscard]] std::string_view cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }

    /// How many of the cells are not empty.
    [[nodiscard]] std::size_t filled() const;

    /// The column with this name: as written if there is one, and otherwise in any letter case.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
};

/// The first records of a text, as one delimiter cuts them.
struct Sample {
    Sample(std::string_view text, std::size_t begin, char cut_at);

    char delimiter;
    std::vector<SampledRecord> records;
    std::size_t width = 0;     ///< The commonest number of cells.
    std::size_t agreeing = 0;  ///< How many records have that many.
};

/// Samples with the delimiter that suits the records best, and gives them the wanted columns if any does.
Sample sample_best(std::string_view text, std::size_t begin, const std::vector<std::string>& columns,
                   bool decimal_comma);

}  // namespace clsort
