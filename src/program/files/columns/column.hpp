#pragma once

#include "files/columns/row_bytes.hpp"
#include "files/parts/parts.hpp"

namespace clsort {

/// One column of one part of a table, as a key for each row.
struct Keys {
    HostArray keys;
    std::vector<std::uint64_t> missing;  ///< A bit for each row that has no key.
    std::uint64_t missing_count = 0;
    RowBytes texts{};  ///< Of a column of text, whose keys hold only their first bytes.

    [[nodiscard]] bool is_missing(std::uint64_t row) const { return (missing[row / 64] >> row % 64 & 1) != 0; }
};

/// How a column is read. That depends on all its cells, in every part.
struct Column {
    std::size_t key = 0;  ///< Its place among the layout's columns.
    KeyType type = i32;
    bool is_text = false;
    std::string description{};
    std::uint64_t missing_count = 0;
    /// Set if some cells say more than their keys can. It appends bytes that order the cells that have one key.
    std::function<void(std::string_view, std::string&)> break_tie{};
    /// Set if cells with one key may differ in a way that --unique must keep. It says whether a cell is such.
    std::function<bool(std::string_view)> spelling_counts{};

    std::function<Keys(const Table&)> read{};
    std::optional<Keys> only_part{};  ///< If there is one part, finding out how to read it has read it.

    /// The keys of a part.
    Keys take(const Table& part) { return only_part ? *std::exchange(only_part, {}) : read(part); }

    /// The same without using them up. They may be made in `room`.
    const Keys& look(const Table& part, Keys& room) const { return only_part ? *only_part : room = read(part); }
};

/// Finds each column's kind, and how its cells are spelt. Throws if that is in doubt.
std::vector<Column> read_columns(Parts& parts, const TableOptions& options, Progress& progress);

/// A further column, which tells apart the cells whose spelling counts.
Column read_spellings(Parts& parts, const Column& column, const TableOptions& options, Progress& progress);

}  // namespace clsort
