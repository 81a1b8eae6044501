#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/records.hpp"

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
    bool comment = false;                 ///< One above the rows, which may still name their columns.

    [[nodiscard]] std::string_view cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }

    /// How many of the cells are not empty.
    [[nodiscard]] std::size_t filled() const;

    /// The column with this name: as written if there is one, and otherwise in any letter case.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
};

/// The first records of a text, as one dialect cuts them. Comments have no say in its width.
struct Sample {
    Sample(std::string_view text, std::size_t begin, Dialect cut_by);

    using Place = std::vector<SampledRecord>::const_iterator;

    /// The first record that is no comment.
    [[nodiscard]] Place first_row() const;

    Dialect dialect;
    std::vector<SampledRecord> records;
    std::size_t width = 0;     ///< The commonest number of cells.
    std::size_t agreeing = 0;  ///< How many records have that many.
};

/// What a column holds in some sampled records.
struct Tally {
    Tally(Sample::Place first, Sample::Place end, std::size_t column);

    [[nodiscard]] bool mostly_values() const { return values > 0 && values >= words; }

    std::size_t values = 0;
    std::size_t words = 0;
};

}  // namespace clsort
