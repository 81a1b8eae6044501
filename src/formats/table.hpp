#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/key_type.hpp"
#include "formats/dates.hpp"
#include "formats/records.hpp"

namespace clsort {

/// What the user has said about a text. The rest is found from the text itself.
struct TableOptions {
    bool delimited = false;  ///< CSV or TSV, and not one value a line.
    std::optional<char> delimiter{};
    std::vector<std::string> columns{};
    std::optional<KeyType> type{};
    std::optional<char> decimal_mark{};
    DateOptions dates{};
    std::optional<std::uint64_t> header_lines{};
    std::optional<std::uint64_t> footer_lines{};
};

/// The parts of a text. It refers to the text, which must outlive it.
struct Layout {
    std::string_view text;
    std::string_view head;     ///< What stays first: a byte-order mark, titles, the header.
    std::string_view tail;     ///< What stays last.
    std::string_view newline;  ///< For a last row that lacks one.
    char delimiter = no_delimiter;
    std::size_t least_cells = 0;
    std::size_t most_cells = 1;
    std::vector<std::size_t> columns{0};  ///< To sort by, from 0.
    /// If the rows are the items of one line, the characters that can part them.
    std::string_view list_separators;
    std::vector<std::string> notes;  ///< Guesses that the user should hear of.
};

/// A text as rows to be sorted.
struct Table : Layout {
    RecordIndex index;

    [[nodiscard]] std::uint64_t size() const { return index.starts.size() - 1; }

    /// Byte for byte, with its line end if it has one.
    [[nodiscard]] std::string_view row(std::uint64_t number) const;

    /// Unpadded, and empty if the row is too short. Nothing if the row has more cells than it may, or fewer.
    [[nodiscard]] std::optional<std::string_view> cell(std::uint64_t number, std::size_t column) const;

    /// "line 12", for a message.
    [[nodiscard]] std::string place(std::uint64_t number) const;
};

Table read_table(std::string_view text, const TableOptions& options, Progress& progress);

}  // namespace clsort
