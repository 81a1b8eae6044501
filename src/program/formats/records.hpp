// Cuts text into records and cells, as RFC 4180 does. Lines end in LF, CRLF or CR.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/host_array.hpp"
#include "formats/byte_search.hpp"
#include "formats/progress.hpp"

namespace clsort {

// Characters that stand for something other than themselves. None can be part of a line.
inline constexpr char no_delimiter = '\n';  ///< Each line is one cell, which may be in quotes.
inline constexpr char blanks = '\r';        ///< Any run of spaces and tabs.
inline constexpr char no_quote = '\n';

/// How a text is cut into records and cells.
struct Dialect {
    char delimiter = no_delimiter;
    char quote = '"';
    bool long_quotes = true;              ///< A quoted cell may run over several lines.
    std::vector<std::string> comments{};  ///< What starts a line that is no row.
    bool hash_comments = false;           ///< So do "# ", "##name", and #s alone. "#1" and "#ff0" may be data.

    [[nodiscard]] bool is_comment(std::string_view line) const;

    [[nodiscard]] Dialect cut_at(char other) const {
        Dialect changed = *this;
        changed.delimiter = other;
        return changed;
    }
};

/// Where the record at `at` ends, after its line end; npos if it opens a quote that is never closed.
std::size_t record_end(std::string_view text, std::size_t at, const Dialect& dialect);

/// The start of the line after the one that holds `at`, or else the end.
std::size_t next_line(std::string_view text, std::size_t at);

/// The start of the first line from `at` on that is not blank, or else the end. `at` starts a line.
std::size_t skip_blank_lines(std::string_view text, std::size_t at, char delimiter);

inline std::size_t line_end_size(std::string_view text) {
    return text.ends_with('\n') ? (text.ends_with("\r\n") ? 2 : 1) : (text.ends_with('\r') ? 1 : 0);
}

/// The CRLF, LF or CR that the text ends in, if any.
inline std::string_view line_end(std::string_view text) {
    return text.substr(text.size() - line_end_size(text));
}

/// The number, from 1, of the line that holds this position.
std::uint64_t line_at(std::string_view text, std::size_t position);

/// The text of a quoted cell, with each doubled quote made one.
std::string undouble(std::string_view cell, char quote);

struct CellText {
    std::string_view text;
    bool quoted = false;
};

/// The cells of one whole record, without their quotes. A quote inside a quoted cell is still doubled.
class Cells {
public:
    Cells(std::string_view record, const Dialect& dialect);

    [[nodiscard]] bool more() const { return at_ <= text_.size(); }
    std::string_view next();

    /// Where the next cell starts, with its padding.
    [[nodiscard]] std::size_t position() const { return at_; }

    /// Whether the latest cell was in quotes.
    [[nodiscard]] bool quoted() const { return quoted_; }

    /// Whether it had text after a closing quote, which makes the quotes part of it.
    [[nodiscard]] bool misquoted() const { return misquoted_; }

    /// Passes all that are left, and returns how many those were.
    std::size_t count();

private:
    [[nodiscard]] std::size_t cell_end(std::size_t from) const;

    std::string_view text_;
    char delimiter_;
    char quote_;
    bool quoted_ = false;
    bool misquoted_ = false;
    std::size_t at_ = 0;
};

/// What finding records shows besides where they start. Positions are in the text.
struct RecordSigns {
    std::vector<std::string_view> comments;
    std::vector<std::size_t> long_records;  ///< Those of several lines: the first hundred of each chunk.
    std::optional<std::size_t> open_quote;  ///< A record whose quote is never closed. It is the last that was found.
    std::optional<std::size_t> hash_row;    ///< The first that starts with #, though it is no comment.
    bool has_gaps = false;                  ///< Blank lines or comments lie between records.
    bool has_quotes = false;

    void add(const RecordSigns& later);
};

struct RecordIndex {
    HostArray starts;  ///< Of each record, and then of whatever follows them.
    RecordSigns signs{};
};

/// Finds the records that start in [begin, limit), on all cores, in chunks of about `grain` bytes.
RecordIndex index_records(std::string_view text, std::size_t begin, std::size_t limit, const Dialect& dialect,
                          Progress& progress, std::size_t grain = 1 << 20);

}  // namespace clsort
