// The state that the steps of find_layout() share.
#pragma once

#include "files/layout/layout.hpp"
#include "files/layout/sample.hpp"

namespace clsort {

struct Survey {
    /// Reads what needs no sample: a byte-order mark, a line that names the delimiter, and the user's flags.
    Survey(std::string_view whole, const TableOptions& user, std::vector<ColumnChoice> columns);

    [[nodiscard]] Sample sample_at(std::size_t at, char delimiter) const {
        return {text, at, layout.dialect.cut_at(delimiter)};
    }

    void keep_first(std::size_t bytes) { layout.head = text.substr(0, bytes); }

    /// Tells the user that the head stays first.
    void note_head();

    [[noreturn]] void refuse_without_column(const SampledRecord& record) const;
    /// If it is a row, they start at `rows`.
    [[noreturn]] void refuse_header_or_row(const SampledRecord& record, std::size_t rows) const;

    const TableOptions& options;
    Layout layout;
    std::string_view text;       ///< Without the lines that --footer-lines keeps last.
    std::size_t begin = 0;       ///< After a byte-order mark and a line that names the delimiter.
    std::size_t fixed_head = 0;  ///< After those and --header-lines.
    std::optional<char> named_delimiter;
};

/// The last lines of a text, not counting blank ones at its very end.
std::string_view last_lines(std::string_view text, std::uint64_t lines);

// In lines.cpp.

/// Recognises one line of many numbers.
bool read_as_list(Survey& survey, const Sample& lines);
void read_as_lines(Survey& survey, Sample sampled);

/// The first of these lines that is neither a comment nor a heading above values.
Sample::Place end_of_titles(const Survey& survey, const Sample& lines);

// In columns.cpp.
void read_as_table(Survey& survey);

// In notes.cpp.

/// Keeps last the rules and notes below a table's rows, of which these are the first.
void keep_notes(Survey& survey, Sample::Place rows, Sample::Place end);

}  // namespace clsort
