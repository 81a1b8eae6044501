#pragma once

#include <compare>
#include <functional>
#include <string>
#include <vector>

#include "formats/table.hpp"

namespace clsort {

/// Orders two cells that have the same key.
using TieBreaker = std::function<std::strong_ordering(std::string_view, std::string_view)>;

/// One column of a table, as a key for each row.
struct Column {
    KeyType type = i32;
    HostArray keys;
    std::vector<std::uint64_t> missing;  ///< A bit for each row whose cell is empty or NA.
    std::uint64_t missing_count = 0;
    TieBreaker tie_breaker;  ///< Set if some cells say more than their keys can.
    std::vector<std::string> notes;

    [[nodiscard]] bool is_missing(std::uint64_t row) const { return (missing[row / 64] >> row % 64 & 1) != 0; }
};

/// Reads numbers, or dates and times, as the first cell has them. Errors name the line and quote the cell.
Column read_column(const Table& table, std::size_t column, const TableOptions& options, Progress& progress);

}  // namespace clsort
