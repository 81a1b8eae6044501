#include "formats/layout.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "data/text.hpp"
#include "formats/list.hpp"
#include "formats/numbers.hpp"
#include "formats/sample.hpp"

namespace clsort {
namespace {

using Records = std::vector<SampledRecord>;

std::size_t after_lines(std::string_view text, std::size_t at, std::uint64_t lines) {
    for (; lines > 0 && at < text.size(); --lines) {
        at = next_line(text, at);
    }
    return at;
}

/// The last lines of a text, not counting blank ones at its very end.
std::string_view last_lines(std::string_view text, std::uint64_t lines) {
    std::string_view rest = lines > 0 ? text.substr(0, text.find_last_not_of(" \t\r\n") + 1) : text;
    for (; lines > 0 && !rest.empty(); --lines) {
        rest.remove_suffix(line_end(rest).size());
        rest = rest.substr(0, rest.find_last_of("\r\n") + 1);
    }
    return text.substr(rest.size());
}

std::string list_cells(const SampledRecord& record) {
    constexpr std::size_t most = 40;
    std::string cells;
    for (std::size_t i = 0; i < std::min(record.cells.size(), most); ++i) {
        cells += fmt::format("{}{}", i > 0 ? ", " : "", quote(record.cells[i]));
    }
    return cells + (record.cells.size() > most ? ", ..." : "");
}

/// Reads the top of a text into a Layout.
class Surveyor {
public:
    Surveyor(std::string_view text, const TableOptions& options) : options_{options} {
        layout_.text = text;
        begin_ = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        const std::string_view first_line = text.substr(begin_, next_line(text, begin_) - begin_);
        layout_.newline = line_end(first_line).empty() ? "\n" : line_end(first_line);
        fixed_head_ = after_lines(text, begin_, options.header_lines.value_or(0));
        layout_.tail = last_lines(text.substr(fixed_head_), options.footer_lines.value_or(0));
        text_ = text.substr(0, text.size() - layout_.tail.size());
        // Excel takes the delimiter from such a line.
        if (lower(first_line.substr(0, 4)) == "sep=" && first_line.size() == 5 + line_end(first_line).size() &&
            first_line[4] != '"' && begin_ + first_line.size() <= text_.size()) {
            named_delimiter_ = first_line[4];
            begin_ += first_line.size();
            fixed_head_ = std::max(fixed_head_, begin_);
        }
        keep_first(fixed_head_);
    }

    Layout survey() {
        if (!options_.columns.empty() || !read_as_list()) {
            options_.delimited ? read_as_table() : read_as_lines();
        }
        return layout_;
    }

private:
    void keep_first(std::size_t bytes) { layout_.head = text_.substr(0, bytes); }

    void note_head() {
        const std::string_view last = trim(last_lines(layout_.head.substr(std::min(begin_, layout_.head.size())), 1));
        const std::uint64_t line = line_at(text_, last.data() - text_.data());
        layout_.notes.push_back(
            fmt::format("Line {}, {}, stays first as a heading{}; --header-lines sets how many lines do.", line,
                        quote(last), line > 1 ? ", with those above it" : ""));
    }

    /// The lines of words above the first value, if there is one. "12x" and "(5)" are bad numbers, not words.
    [[nodiscard]] Records::const_iterator end_of_titles(const Records& lines) const {
        const auto first = std::ranges::find_if_not(lines, [](const SampledRecord& line) {
            const std::string_view cell = line.cell(0);
            const std::size_t start = cell.find_first_not_of("+-.,[(<>~= ");
            return is_word(cell) && (start == npos || !is_digit(cell[start]));
        });
        return options_.header_lines || first == lines.end() ? lines.begin() : first;
    }

    /// Whether a line may be the header of a table with one row.
    [[nodiscard]] bool heads_columns(const SampledRecord& line) const {
        return line.cell(0).find_first_of(",;\t|") != npos || Sample{text_, line.begin, blanks}.agreeing > 1;
    }

    /// Recognises one line of many numbers.
    bool read_as_list() {
        const Sample sample{text_, fixed_head_, no_delimiter};
        const auto only = end_of_titles(sample.records);
        if (sample.records.end() - only != 1 || skip_blank_lines(text_, only->end, no_delimiter) < text_.size() ||
            (only != sample.records.begin() && heads_columns(only[-1]))) {
            return false;
        }
        std::string_view line = trim(text_.substr(only->begin));
        if (line.starts_with('[') && line.ends_with(']')) {
            line = trim(line.substr(1, line.size() - 2));
        }
        const std::string_view separators = find_list_separators(text_, line, options_);
        if (separators.empty()) {
            return false;
        }
        layout_.list_separators = separators;
        keep_first(only->begin);
        if (only != sample.records.begin()) {
            note_head();
        }
        keep_first(line.data() - text_.data());
        layout_.tail = layout_.text.substr(layout_.head.size() + line.size());
        return true;
    }

    void read_as_lines() {
        const Sample lines{text_, fixed_head_, no_delimiter};
        const auto first = end_of_titles(lines.records);
        if (first == lines.records.begin()) {
            return;
        }
        if (const Sample cut{text_, first[-1].begin, ','}; cut.width > 1 && cut.agreeing == cut.records.size()) {
            refuse_without_column(cut.records.front());
        }
        keep_first(first[-1].end);
        note_head();
    }

    [[noreturn]] void refuse_without_column(const SampledRecord& record) const {
        throw Error{Fault::usage, "choose a column with --column, by name or number; line {} has {}",
                    line_at(text_, record.begin), list_cells(record)};
    }

    void read_as_table() {
        const auto delimiter = options_.delimiter ? options_.delimiter : named_delimiter_;
        const auto sample_from = [&](std::size_t at) {
            return delimiter ? Sample{text_, at, *delimiter}
                             : sample_best(text_, at, options_.columns, options_.decimal_mark.has_value());
        };
        const bool numbered =
            std::ranges::all_of(options_.columns, [](const auto& name) { return parse_unsigned(name).has_value(); });
        const Sample sample = sample_from(numbered ? fixed_head_ : begin_);
        layout_.delimiter = sample.delimiter;
        layout_.columns.resize(std::max<std::size_t>(options_.columns.size(), 1));
        if (sample.records.empty()) {
            return;
        }
        const auto [model, is_header] = find_header(sample);
        if (options_.columns.empty() && model->cells.size() > 1) {
            refuse_without_column(*model);
        }
        if (!options_.header_lines) {
            keep_first(is_header ? model->end : (model != sample.records.begin() ? model[-1].end : fixed_head_));
            if (model != sample.records.begin() ||
                (is_header && !named_ && std::ranges::any_of(model->cells, is_value))) {
                note_head();
            }
        }
        limit_cells(sample, model);
    }

    /// An unquoted delimiter inside a cell would shift the key's column unnoticed, so no row may be wider than the
    /// first.
    void limit_cells(const Sample& sample, Records::const_iterator model) {
        const auto ends_in_delimiter = [&](const SampledRecord& record) {
            return record.cells.size() == model->cells.size() + 1 && record.cells.back().empty();
        };
        layout_.most_cells =
            model->cells.size() + (std::all_of(model + 1, sample.records.end(), ends_in_delimiter) ? 1 : 0);
        if (sample.delimiter == blanks) {
            // Here an empty cell vanishes, and the last may be a text with spaces.
            layout_.least_cells = named_ ? model->cells.size() : 0;
            layout_.most_cells = named_ ? model->cells.size() : std::numeric_limits<std::size_t>::max();
        }
    }

    /// Sets the columns, if the record has them all. A number within its width is a position.
    bool find_columns(const SampledRecord& record) {
        named_ = false;
        for (std::size_t i = 0; i < options_.columns.size(); ++i) {
            const auto number = parse_unsigned(options_.columns[i]);
            const bool position = number && *number >= 1 && *number <= record.cells.size();
            const auto column = position ? *number - 1 : record.find(options_.columns[i]);
            if (!column) {
                missing_ = i;
                return false;
            }
            named_ = named_ || !position;
            layout_.columns[i] = *column;
        }
        return true;
    }

    /// The header, or else the first row, and which of the two it is.
    std::pair<Records::const_iterator, bool> find_header(const Sample& sample) {
        const Records& records = sample.records;
        const auto is_full = [&](const SampledRecord& record) {
            return 2 * record.filled() > sample.width && record.cells.size() >= sample.width;
        };
        const auto first_full =
            std::ranges::find_if(records, [&](const auto& record) { return is_full(record) && !is_comment(record); });
        // A title may hold a column's name too, so full records go first. A name such as 2020 could be any cell below.
        const bool words = std::ranges::all_of(options_.columns, is_word);
        for (const bool full : {true, false}) {
            for (auto record = records.begin(); record != records.end() && (words || record <= first_full); ++record) {
                if ((!full || is_full(*record)) && (!options_.header_lines || record->begin < fixed_head_) &&
                    find_columns(*record) && named_) {
                    return {record, true};
                }
            }
        }
        const auto model = first_below_titles(sample, first_full);
        if (!find_columns(*model) || named_) {
            throw Error{Fault::usage,
                        "there is no column {}; numbers run from 1 to {}, and line {} has {}",
                        quote(options_.columns[missing_]),
                        model->cells.size(),
                        line_at(text_, model->begin),
                        list_cells(*model)};
        }
        return {model, !options_.header_lines && looks_like_header(model, records.end())};
    }

    static bool is_comment(const SampledRecord& record) {
        return record.cell(0).starts_with('#') && std::ranges::none_of(record.cells, is_value) &&
               !is_missing(record.cell(0));
    }

    /// Sparse records are titles if a header follows them. Without one they could be rows, unless they are one cell of
    /// words.
    Records::const_iterator first_below_titles(const Sample& sample, Records::const_iterator first_full) {
        const Records& records = sample.records;
        if (options_.header_lines) {
            return records.begin();
        }
        if (sample.width == 1) {
            return records.begin() + std::max<std::ptrdiff_t>(end_of_titles(records) - records.begin() - 1, 0);
        }
        const auto names_column = [&](std::size_t column) { return is_word(first_full->cell(column)); };
        if (first_full != records.end() && std::ranges::none_of(first_full->cells, is_value) &&
            (!find_columns(*first_full) || std::ranges::all_of(layout_.columns, names_column))) {
            return first_full;
        }
        const auto first = std::ranges::find_if_not(records, [](const SampledRecord& record) {
            return is_comment(record) || (record.cells.size() == 1 && is_word(record.cell(0)));
        });
        return first == records.end() ? records.begin() : first;
    }

    /// Whether a record has a word in a key's column or above dates, or any other text above a number.
    [[nodiscard]] bool looks_like_header(Records::const_iterator record, Records::const_iterator end) const {
        for (std::size_t column = 0; column < record->cells.size(); ++column) {
            const bool key = std::ranges::find(layout_.columns, column) != layout_.columns.end();
            const std::string_view cell = record->cells[column];
            const auto is_date = [&](const SampledRecord& row) { return parse_moment(row.cell(column)).has_value(); };
            const bool last = record + 1 == end;
            if ((is_word(cell) && (key || (!last && std::all_of(record + 1, end, is_date)))) ||
                (!last && is_number(record[1].cell(column)) && !is_number(cell) && !is_missing(cell))) {
                return true;
            }
        }
        return false;
    }

    const TableOptions& options_;
    Layout layout_;
    std::string_view text_;       ///< Without the tail.
    std::size_t begin_ = 0;       ///< After a byte-order mark and a line that names the delimiter.
    std::size_t fixed_head_ = 0;  ///< After those and --header-lines.
    std::optional<char> named_delimiter_;
    bool named_ = false;       ///< Some column was found by its name.
    std::size_t missing_ = 0;  ///< The column that find_columns() last failed on.
};

}  // namespace

Layout find_layout(std::string_view text, const TableOptions& options) {
    return Surveyor{text, options}.survey();
}

std::optional<std::uint64_t> find_totals(const Table& table) {
    const auto label = [&](std::uint64_t row) {
        std::string_view first;
        for (Cells cells{table.row(row), table.delimiter}; first.empty() && cells.more();) {
            first = unpadded(cells.next());
        }
        return lower(trim(first.substr(0, std::min<std::size_t>(first.find(':'), 20))));
    };
    constexpr std::array<std::string_view, 4> labels{"total", "totals", "grand total", "sum"};
    std::optional<std::uint64_t> found;
    for (std::uint64_t back = 1; back <= std::min<std::uint64_t>(table.size(), 1000); ++back) {
        const std::string text = label(table.size() - back);
        // A label that other rows have too is a category.
        if (const bool totals = std::ranges::find(labels, text) != labels.end(); totals && !found) {
            found = table.size() - back;
        } else if (found ? totals : !text.empty()) {
            return std::nullopt;
        }
    }
    return found == 0 ? std::nullopt : found;
}

std::string describe_delimiter(char delimiter) {
    switch (delimiter) {
        case blanks: return "blanks";
        case '\t': return "tab";
        default: return quote({&delimiter, 1});
    }
}

}  // namespace clsort
