#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/host_array.hpp"
#include "data/key_type.hpp"
#include "formats/files.hpp"

namespace clsort {

struct TableOptions {
    bool delimited = false;           ///< CSV or TSV, and not one number a line.
    std::optional<char> delimiter{};  ///< Guessed if not given.
    std::optional<std::string> column{};
    std::optional<KeyType> type{};  ///< If not given, the first of i32, i64, u64 and f64 that holds every number.
};

/// Rows of text, each with a number to sort by. It refers to the text, which must outlive it.
struct Table {
    std::string_view mark;     ///< The byte-order mark, if there is one.
    std::string_view header;   ///< Empty if there is none.
    std::string_view newline;  ///< For a last row that lacks one.
    std::vector<std::string_view> rows;
    std::vector<std::uint64_t> keyed;    ///< For each key, its row.
    std::vector<std::uint64_t> missing;  ///< The rows whose cell is empty or NA.
    KeyType type = i32;
    HostArray keys;
};

/// Errors name the line and quote the cell.
Table read_table(std::string_view text, const TableOptions& options);

/// Writes the header and then these rows, byte for byte.
void write_rows(const Table& table, const std::vector<std::uint64_t>& rows, Output& output);

}  // namespace clsort
