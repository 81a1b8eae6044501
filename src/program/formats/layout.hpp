// The one place that decides how a text is read: its dialect, titles, header and columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/records.hpp"
#include "formats/table_options.hpp"

namespace clsort {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Where some of a text came from, if several files make it up.
struct Origin {
    std::size_t begin;
    std::string file;
    std::uint64_t line;  ///< Of `begin`, in that file.
};

/// The parts of a text. It refers to the text, which must outlive it.
struct Layout {
    std::string_view text;
    std::string_view head;     ///< What stays first: a byte-order mark, titles, the header.
    std::string_view header;   ///< The record of the head that names the columns, if any does.
    std::string_view tail;     ///< What stays last.
    std::string_view newline;  ///< For a last row that lacks one.
    Dialect dialect;
    std::size_t width = 1;  ///< The cells of a full row.
    std::size_t least_cells = 0;
    std::size_t most_cells = 1;
    bool open_ended = false;  ///< The last column takes the rest of the line.
    bool genomic = false;
    std::vector<ColumnChoice> columns;
    /// If the rows are the items of one line, the characters that can part them.
    std::string_view list_separators;
    std::vector<Origin> origins;
    std::vector<std::string> notes;  ///< Guesses that the user should hear of.

    /// "line 12", for a message about a position in the text.
    [[nodiscard]] std::string line(std::size_t position) const;
};

/// Finds the layout from the first records. `long_quotes` is false once quotes have proved not to run over lines.
Layout find_layout(std::string_view text, const TableOptions& options, bool long_quotes = true);

}  // namespace clsort
