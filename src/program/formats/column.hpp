#pragma once

#include <functional>
#include <string>
#include <vector>

#include "formats/parts.hpp"
#include "formats/texts.hpp"

namespace clsort {

/// One column of one part of a table, as a key for each row.
struct Keys {
    HostArray keys;
    std::vector<std::uint64_t> missing;  ///< A bit for each row whose cell is empty or NA.
    std::uint64_t missing_count = 0;
    Texts texts{};  ///< Of a column of text, whose keys hold only their first bytes.

    [[nodiscard]] bool is_missing(std::uint64_t row) const { return (missing[row / 64] >> row % 64 & 1) != 0; }
};

/// How a column is read. That depends on all its cells, in every part.
struct Column {
    ColumnChoice choice;
    KeyType type = i32;
    bool is_text = false;
    std::string kind{};  ///< For --explain.
    /// Set if some cells say more than their keys can. It appends bytes that order the cells that have one key.
    std::function<void(std::string_view, std::string&)> break_tie{};
    std::vector<std::string> notes{};

    std::function<Keys(const Table&)> read{};
    std::optional<Keys> only_part{};  ///< If there is one part, finding out how to read it has read it.

    /// The keys of a part.
    Keys take(const Table& part);
};

/// Finds whether a column holds numbers, dates or text, and in what style. Errors name the line and quote the cell.
Column read_column(Parts& parts, const ColumnChoice& choice, const TableOptions& options, Progress& progress);

}  // namespace clsort
