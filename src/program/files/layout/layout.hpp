// Decides how a text is read: its dialect, titles, header and columns. A line is a row unless it is shown not to be.
#pragma once

#include "files/layout/table_options.hpp"
#include "files/records/records.hpp"

namespace clsort {

/// The index of a key that is a whole row, with its delimiters and quotes.
inline constexpr std::size_t whole_row = ~std::size_t{0};

/// Where some of a text came from, if several files make it up.
struct Origin {
    std::size_t begin;
    std::string file;
    std::uint64_t line;  ///< Of `begin`, in that file.
};

/// The parts of a text. It refers to the text, which must outlive it.
struct Layout {
    std::string_view text;
    std::string_view head;      ///< What stays first: a byte-order mark, titles, the header.
    std::string_view header{};  ///< The record of the head that names the columns, if any does.
    std::string_view tail{};    ///< What stays last.
    std::string newline;        ///< For a last row that lacks one.
    Dialect dialect;
    std::size_t width = 1;  ///< The cells of a full row.
    std::size_t least_cells = 0;
    std::size_t most_cells = 1;                ///< Without proof that the further ones are optional.
    std::size_t unnamed = 0;                   ///< The columns before the header's first name: 1 for R's row names.
    bool padded = false;                       ///< Spaces around a cell only align it.
    std::optional<std::size_t> chromosomes{};  ///< Their column, in a genomic file.
    std::vector<ColumnChoice> columns;
    /// If the rows are the items of one line, the characters that can part them.
    std::string_view list_separators{};
    std::vector<Origin> origins{};
    std::vector<std::string> notes{};  ///< What the user should hear of.

    [[nodiscard]] std::string_view body() const { return text.substr(0, text.size() - tail.size()); }

    /// "line 12", for a message about a position in the text.
    [[nodiscard]] std::string line(std::size_t position) const;
};

/// Finds the layout from the first records.
Layout find_layout(std::string_view text, const TableOptions& options);

}  // namespace clsort
