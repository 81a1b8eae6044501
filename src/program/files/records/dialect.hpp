#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clsort {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Characters that stand for something other than themselves. None can be part of a line.
inline constexpr char no_delimiter = '\n';  ///< Each line is one cell, which may be in quotes.
inline constexpr char blanks = '\r';        ///< Any run of spaces and tabs.
inline constexpr char no_quote = '\n';

inline std::string_view without_mark(std::string_view text) {
    return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// What a table's rows have in common.
struct RowShape {
    std::size_t cells = 1;
    std::vector<bool> holds_values{};  ///< For each column.
};

/// The blank space between two aligned columns, in characters from the start of a line.
struct Gutter {
    std::size_t begin;
    std::size_t end;
};

/// How a text is cut into records and cells.
struct Dialect {
    char delimiter = no_delimiter;
    char quote = '"';
    bool long_quotes = true;              ///< A quoted cell may run over several lines.
    std::vector<std::string> comments{};  ///< What starts a line that is no row.
    bool hash_comments = false;           ///< So does #, unless the line has the rows' shape.
    std::optional<RowShape> shape{};      ///< Until it is known, only "# " and "##name" start such a comment.
    bool blank_rows = false;              ///< A blank line is a row.
    bool only_line_feeds = false;         ///< A carriage return ends no line.

    bool escapes = false;  ///< A backslash makes the next character plain.
    std::string header{};  ///< A line like it is no row. Owned, since reading it in the file would map 2 MB more.
    // Among blanks.
    std::vector<Gutter> gutters{};            ///< If there are any, they alone part the cells.
    std::size_t last_cell = ~std::size_t{0};  ///< The one that takes the rest of the line, from 0.

    /// `rest` is the text from the start of a line on.
    [[nodiscard]] bool is_comment(std::string_view rest) const;

    [[nodiscard]] Dialect cut_at(char other) const {
        Dialect changed = *this;
        changed.delimiter = other;
        return changed;
    }
};

/// As --delimiter takes it.
std::string name_of_delimiter(char delimiter);

/// For a message.
std::string describe_delimiter(char delimiter);

}  // namespace clsort
