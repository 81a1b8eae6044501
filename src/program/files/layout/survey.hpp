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

// In delimiter.cpp and its helpers. They find what parts a table's cells from its rows, not from what is above them.

/// What a delimiter is chosen for.
struct Wanted {
    std::vector<std::string> columns;  ///< Names or numbers.
    bool decimal_comma = false;        ///< A comma may well lie inside a number.
    bool named_table = false;          ///< The file's name says CSV or TSV.

    [[nodiscard]] bool is_numbered() const;
};

/// Samples with the delimiter that suits the rows best, and gives them the wanted columns if any does. The sample
/// starts later than `begin` if the lines there are metadata with a delimiter of their own. Throws if two suit about as
/// well, and give other keys.
Sample sample_best(std::string_view text, std::size_t begin, const Dialect& dialect, const Wanted& wanted);

/// Whether each wanted column is within the sample's width, or is named in it.
bool has_columns(const Sample& sample, const std::vector<std::string>& columns);

/// Samples in this dialect. Among blanks, if the cells stand in columns below their headings, as df and docker print
/// them, they are cut by those columns, and may then hold blanks or be empty.
Sample sample_cut_at(std::string_view text, std::size_t begin, const Dialect& dialect);

/// Whether each row starts as those of /etc/passwd do, with a colon that is no part of a time or an address.
bool starts_with_colons(std::string_view text, const Sample& sample);

/// Whether `rival` is shown to be right, and not `best`. Throws if neither is, and their keys differ.
bool prefers_rival(std::string_view text, const Sample& best, const Sample& rival, const Wanted& wanted);

}  // namespace clsort
