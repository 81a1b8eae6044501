// Cuts text into records and cells, as RFC 4180 does. Lines end in LF, CRLF or CR.
#pragma once

#include "base/host_array.hpp"
#include "base/progress.hpp"
#include "files/records/byte_search.hpp"
#include "files/records/dialect.hpp"

namespace clsort {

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

inline std::string_view without_line_end(std::string_view row, const Dialect& dialect) {
    return row.substr(0, row.size() - (dialect.only_line_feeds ? (row.ends_with('\n') ? 1 : 0) : line_end_size(row)));
}

/// Whether a byte of UTF-8 is the first of its character.
constexpr bool starts_character(char c) {
    return (c & 0xC0) != 0x80;
}

/// The number, from 1, of the line that holds this position.
std::uint64_t line_at(std::string_view text, std::size_t position, bool only_line_feeds = false);

/// Without blank ones at the very end.
inline std::uint64_t count_lines(std::string_view text) {
    return line_at(text, text.find_last_not_of(" \t\r\n") + 1);
}

/// Whether a backslash stands before a quote, the delimiter, or the end of a line of TSV, as in MySQL's.
bool may_have_escapes(std::string_view record, const Dialect& dialect);

/// The text of a quoted cell, with each doubled quote made one, and without the backslashes of any `escapes`.
std::string undouble(std::string_view cell, char quote, bool escapes = false);

struct CellText {
    std::string_view text;
    bool quoted = false;
};

/// The cells of one whole record, without their quotes. A quote inside a quoted cell is still doubled.
class Cells {
public:
    /// The dialect must outlive it.
    Cells(std::string_view record, const Dialect& dialect);

    [[nodiscard]] bool more() const { return at_ <= text_.size(); }
    std::string_view next();

    /// Where the next cell starts, with its padding.
    [[nodiscard]] std::size_t position() const { return at_; }

    /// Whether the latest cell was in quotes.
    [[nodiscard]] bool quoted() const { return quoted_; }

    /// Whether some cell so far had text after a closing quote, which makes the quotes part of it.
    [[nodiscard]] bool misquoted() const { return misquoted_; }

    /// Whether some cell so far ran across the whole gutter after it.
    [[nodiscard]] bool misaligned() const { return misaligned_; }

    /// Passes all that are left, and returns how many those were.
    std::size_t count();

private:
    [[nodiscard]] std::size_t cell_end(std::size_t from) const;

    std::string_view next_aligned();

    std::string_view text_;
    const Dialect& dialect_;
    char delimiter_;
    char quote_;
    bool quoted_ = false;
    bool misquoted_ = false;
    bool misaligned_ = false;
    std::size_t at_ = 0;
    std::size_t passed_ = 0;      ///< Cells, among blanks.
    std::size_t characters_ = 0;  ///< Before `at_`, between gutters.
};

/// The unpadded cells of a record, up to a million.
std::vector<std::string_view> cut_record(std::string_view record, const Dialect& dialect);

/// What finding records shows besides where they start. Positions are in the text.
struct RecordSigns {
    std::vector<std::string_view> comments;  ///< And copies of the header.
    std::vector<std::size_t> long_records;   ///< Those of several lines: up to a hundred of each chunk.
    std::vector<std::size_t> backslashed;    ///< As many of those that may_have_escapes().
    std::optional<std::size_t> open_quote;   ///< A record whose quote is never closed. It is the last that was found.
    bool has_gaps = false;                   ///< Blank lines or comments lie between records.
    bool has_quotes = false;

    void add(const RecordSigns& later);
};

struct RecordIndex {
    HostArray starts;  ///< Of each record, and then of whatever follows them.
    RecordSigns signs{};
};

/// Finds the records that start in [begin, limit), on all cores, in chunks of about `grain` bytes.
RecordIndex index_records(std::string_view text, std::size_t begin, std::size_t limit, const Dialect& dialect,
                          Progress& progress, std::size_t grain = 1 << 18);

}  // namespace clsort
