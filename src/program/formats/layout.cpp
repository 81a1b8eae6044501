#include "formats/layout.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "formats/delimiter.hpp"
#include "formats/header.hpp"
#include "formats/list.hpp"
#include "formats/numbers.hpp"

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

bool is_genomic(std::string_view first_line, const TableOptions& options) {
    return options.convention == Convention::genomic || first_line.starts_with("##fileformat=VCF") ||
           first_line.starts_with("##gff-version");
}

/// All of a dialect but its delimiter.
Dialect known_dialect(const TableOptions& options, bool genomic, bool long_quotes) {
    const std::vector<std::string> genomic_comments{"#", "track ", "browser "};
    return {no_delimiter, options.quote.value_or(genomic ? no_quote : '"'), long_quotes && options.delimited,
            options.comments.value_or(genomic ? genomic_comments : std::vector<std::string>{}),
            !options.comments && !genomic};
}

/// Reads the top of a text into a Layout.
class Surveyor {
public:
    Surveyor(std::string_view text, const TableOptions& options, std::vector<ColumnChoice> columns, bool long_quotes)
        : options_{options} {
        layout_.text = text;
        for (const ColumnChoice& column : options.delimited ? columns : std::vector<ColumnChoice>{}) {
            names_.push_back(column.name);
        }
        layout_.columns = std::move(columns);
        layout_.columns.resize(std::max<std::size_t>(names_.size(), 1));
        begin_ = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        const std::string_view first_line = text.substr(begin_, next_line(text, begin_) - begin_);
        layout_.newline = line_end(first_line).empty() ? "\n" : line_end(first_line);
        fixed_head_ = after_lines(text, begin_, options.header_lines.value_or(0));
        layout_.tail = last_lines(text.substr(fixed_head_), options.footer_lines.value_or(0));
        layout_.genomic = is_genomic(first_line, options);
        layout_.dialect = known_dialect(options, layout_.genomic, long_quotes);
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
        if (!names_.empty() || layout_.columns.front().text || !read_as_list()) {
            options_.delimited ? read_as_table() : read_as_lines();
        }
        return layout_;
    }

private:
    [[nodiscard]] Sample sample_at(std::size_t begin, char delimiter) const {
        return {text_, begin, layout_.dialect.cut_at(delimiter)};
    }

    void keep_first(std::size_t bytes) { layout_.head = text_.substr(0, bytes); }

    void note_head() {
        const std::string_view last = trim(last_lines(layout_.head.substr(std::min(begin_, layout_.head.size())), 1));
        const std::uint64_t line = line_at(text_, last.data() - text_.data());
        layout_.notes.push_back(
            fmt::format("Line {}, {}, stays first as a heading{}; --header-lines sets how many lines do.", line,
                        quote(last), line > 1 ? ", with those above it" : ""));
    }

    /// The end of the comments, and of any lines of words above lines of values. "12x" is a bad number, not a word.
    [[nodiscard]] Sample::Place end_of_titles(const Sample& lines, bool may_be_list = false) const {
        const auto first = std::find_if_not(lines.first_row(), lines.records.end(), [](const SampledRecord& line) {
            const std::string_view cell = line.cell(0);
            const std::size_t start = cell.find_first_not_of("+-.,[(<>~= ");
            return is_word(cell) && (start == npos || !is_digit(cell[start]));
        });
        const Tally rest{first, lines.records.end(), 0};
        const bool above_values =
            first != lines.records.end() && (rest.words <= 1 || rest.mostly_values()) &&
            (rest.values > 0 || rest.words == 0 || (may_be_list && first + 1 == lines.records.end()));
        if (options_.header_lines) {
            return lines.records.begin();
        }
        return above_values && !layout_.columns.front().text ? first : lines.first_row();
    }

    /// Whether a line may be the header of a table with one row.
    [[nodiscard]] bool heads_columns(const SampledRecord& line) const {
        return line.cell(0).find_first_of(",;\t|") != npos || sample_at(line.begin, blanks).agreeing > 1;
    }

    /// Recognises one line of many numbers.
    bool read_as_list() {
        const Sample sample = sample_at(fixed_head_, no_delimiter);
        const auto only = end_of_titles(sample, true);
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
        const Sample lines = sample_at(fixed_head_, no_delimiter);
        const auto first = end_of_titles(lines);
        if (first == lines.records.begin()) {
            refuse_columns_of_values(lines);
            return;
        }
        if (const Sample cut = sample_at(first[-1].begin, ','); cut.width > 1 && cut.agreeing == cut.records.size()) {
            refuse_without_column(cut.records.front());
        }
        keep_first(first[-1].end);
        layout_.header = first[-1].comment ? "" : text_.substr(first[-1].begin, first[-1].end - first[-1].begin);
        note_head();
    }

    /// A table with a header would pass for lines of text, and its header would be sorted among them.
    void refuse_columns_of_values(const Sample& lines) const {
        if (layout_.columns.front().text || options_.header_lines || lines.records.size() < 2 ||
            Tally{lines.records.begin(), lines.records.end(), 0}.mostly_values()) {
            return;
        }
        for (const char delimiter : {'\t', ';', ',', '|', blanks}) {
            const Sample cut = sample_at(fixed_head_, delimiter);
            if (cut.width > 1 && cut.agreeing == cut.records.size() &&
                judge_first(cut.records.begin(), cut.records.end(), {}) == FirstRecord::header) {
                refuse_without_column(cut.records.front());
            }
        }
    }

    [[noreturn]] void refuse_without_column(const SampledRecord& record) const {
        throw Error{
            Fault::usage,
            "choose a column with --column, by name or number, or whole lines with --column :text; line {} has {}",
            line_at(text_, record.begin), list_cells(record)};
    }

    /// Samples the rows, and what is just above them.
    [[nodiscard]] Sample sample_table() const {
        auto delimiter = options_.delimiter ? options_.delimiter : named_delimiter_;
        const Wanted wanted{names_, options_.decimal_mark.has_value()};
        const bool numbered =
            std::ranges::all_of(names_, [](const auto& name) { return parse_unsigned(name).has_value(); });
        std::size_t begin = numbered ? fixed_head_ : begin_;
        if (options_.header_lines && !numbered) {
            // The header is among the last lines that stay.
            const std::size_t first = fixed_head_ - last_lines(text_.substr(begin_, fixed_head_ - begin_), 20).size();
            const auto named = [&](std::size_t at) {
                return has_columns(
                    delimiter ? sample_at(at, *delimiter) : sample_best(text_, at, layout_.dialect, wanted), names_);
            };
            begin = named(first) ? first : begin;
        }
        if (!delimiter) {
            return sample_best(text_, begin, layout_.dialect, wanted);
        }
        Sample sample = sample_at(begin, *delimiter);
        if (!has_columns(sample, names_)) {
            // The header may lie below a long run of titles.
            Sample later = sample_best(text_, begin, layout_.dialect, wanted);
            return later.dialect.delimiter == *delimiter ? later : sample;
        }
        return sample;
    }

    void read_as_table() {
        const Sample sample = sample_table();
        layout_.dialect = sample.dialect;
        if (sample.records.empty() || (sample.first_row() == sample.records.end() && !has_columns(sample, names_))) {
            return;
        }
        const auto [model, is_header] = find_header(sample);
        if (names_.empty() && model->cells.size() > 1) {
            refuse_without_column(*model);
        }
        layout_.header = is_header ? text_.substr(model->begin, model->end - model->begin) : "";
        if (!options_.header_lines) {
            keep_head(sample, model, is_header);
        }
        limit_cells(sample, model);
    }

    void keep_head(const Sample& sample, Sample::Place model, bool is_header) {
        const bool titled = model != sample.records.begin() ||
                            skip_blank_lines(text_, fixed_head_, sample.dialect.delimiter) < model->begin;
        const std::size_t titles = model != sample.records.begin() ? model[-1].end : model->begin;
        keep_first(is_header ? model->end : (titled ? titles : fixed_head_));
        if (!layout_.genomic && (titled || judged_ == FirstRecord::likely_header)) {
            note_head();
        }
        if (judged_ == FirstRecord::likely_row) {
            layout_.notes.push_back(
                fmt::format("Line {} is sorted as a row; --header-lines {} keeps it first as a header.",
                            line_at(text_, model->begin), line_at(text_, model->begin)));
        }
    }

    /// An unquoted delimiter inside a cell would shift the key's column unnoticed, so no row may be wider than the
    /// first.
    void limit_cells(const Sample& sample, Sample::Place model) {
        const auto ends_in_delimiter = [&](const SampledRecord& record) {
            return record.cells.size() == model->cells.size() + 1 && record.cells.back().empty();
        };
        constexpr std::size_t any = std::numeric_limits<std::size_t>::max();
        layout_.width = model->cells.size();
        layout_.most_cells = layout_.width + (std::all_of(model + 1, sample.records.end(), ends_in_delimiter) ? 1 : 0);
        if (sample.dialect.delimiter == blanks) {
            // Here an empty cell vanishes, and the last may be a text with spaces.
            layout_.open_ended = named_ && ends_in_text(model, sample.records.end());
            layout_.least_cells = named_ ? layout_.width : 0;
            layout_.most_cells = named_ && !layout_.open_ended ? layout_.width : any;
        }
    }

    /// Whether the last column is words, and a column of values shows that no spaces before it have shifted a key.
    [[nodiscard]] bool ends_in_text(Sample::Place header, Sample::Place end) const {
        const std::size_t last = layout_.width - 1;
        const std::size_t latest_key = std::ranges::max(layout_.columns, {}, &ColumnChoice::index).index;
        if (last == 0 || Tally{header + 1, end, last}.mostly_values()) {
            return false;
        }
        for (std::size_t column = std::min(latest_key, last - 1); column < last; ++column) {
            if (const Tally tally{header + 1, end, column}; tally.values > 0 && tally.words == 0) {
                return true;
            }
        }
        return false;
    }

    /// Sets the columns, if the record has them all. A number within its width is a position.
    bool find_columns(const SampledRecord& record) {
        named_ = false;
        for (std::size_t i = 0; i < names_.size(); ++i) {
            const auto number = parse_unsigned(names_[i]);
            const bool position = number && *number >= 1 && *number <= record.cells.size();
            const auto column = position ? *number - 1 : record.find(names_[i]);
            if (!column) {
                missing_ = i;
                return false;
            }
            named_ = named_ || !position;
            layout_.columns[i].index = *column;
        }
        return true;
    }

    /// The header, or else the first row, and which of the two it is.
    std::pair<Sample::Place, bool> find_header(const Sample& sample) {
        const Records& records = sample.records;
        const auto is_full = [&](const SampledRecord& record) {
            return 2 * record.filled() > sample.width && record.cells.size() >= sample.width;
        };
        const auto first_full =
            std::ranges::find_if(records, [&](const auto& record) { return is_full(record) && !record.comment; });
        // A title may hold a column's name too, so full records go first. A name such as 2020 could be any cell below.
        const bool words = std::ranges::all_of(names_, is_word);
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
                        quote(names_[missing_]),
                        model->cells.size(),
                        line_at(text_, model->begin),
                        list_cells(*model)};
        }
        judged_ = options_.header_lines ? FirstRecord::row : judge(sample, model);
        if (judged_ == FirstRecord::unknown && (!names_.empty() || model->cells.size() == 1)) {
            throw Error{Fault::usage,
                        "line {0} may be a header or a row: it has {1}; a column's name, --header-lines {0} or "
                        "--header-lines {2} says which",
                        line_at(text_, model->begin), list_cells(*model), line_at(text_, model->begin) - 1};
        }
        return {model, judged_ >= FirstRecord::likely_header};
    }

    [[nodiscard]] FirstRecord judge(const Sample& sample, Sample::Place first) const {
        std::vector<std::size_t> keys;
        keys.reserve(layout_.columns.size());
        for (const ColumnChoice& column : layout_.columns) {
            keys.push_back(column.index);
        }
        const FirstRecord judged = judge_first(first, sample.records.end(), keys);
        const char delimiter = sample.dialect.delimiter;
        // Plain words with no delimiter between them have no header unless values show it.
        const bool prose = (delimiter == blanks || delimiter == no_delimiter) &&
                           options_.convention != Convention::table && std::ranges::none_of(first->cells, is_value);
        const bool headless = prose || layout_.genomic;
        return headless && judged != FirstRecord::header ? FirstRecord::row : judged;
    }

    /// Sparse records are titles if a header follows them. Without one they could be rows, unless they are one cell of
    /// words.
    Sample::Place first_below_titles(const Sample& sample, Sample::Place first_full) {
        const Records& records = sample.records;
        const auto rows = sample.first_row() == records.end() ? records.end() - 1 : sample.first_row();
        if (options_.header_lines) {
            return std::min(
                std::find_if(rows, records.end(), [&](const auto& each) { return each.begin >= fixed_head_; }),
                records.end() - 1);
        }
        if (sample.width == 1) {
            return std::max(end_of_titles(sample), rows + 1) - 1;
        }
        if (first_full != records.end() && std::ranges::none_of(first_full->cells, is_value) &&
            (!find_columns(*first_full) || judge(sample, first_full) >= FirstRecord::unknown)) {
            return first_full;
        }
        const bool lone_words_are_rows = sample.dialect.delimiter == blanks &&
                                         !Tally{rows, records.end(), 0}.mostly_values() &&
                                         std::ranges::find(names_, "1") != names_.end();
        const auto first = std::find_if_not(rows, records.end(), [&](const SampledRecord& record) {
            // ls -l starts with the size of all.
            const bool total =
                &record == &*rows && record.cell(0) == "total" && record.cells.size() == 2 && sample.width > 3;
            return total || (!lone_words_are_rows && record.cells.size() == 1 && is_word(record.cell(0)));
        });
        return first == records.end() ? rows : first;
    }

    const TableOptions& options_;
    Layout layout_;
    std::string_view text_;       ///< Without the tail.
    std::size_t begin_ = 0;       ///< After a byte-order mark and a line that names the delimiter.
    std::size_t fixed_head_ = 0;  ///< After those and --header-lines.
    std::optional<char> named_delimiter_;
    std::vector<std::string> names_;  ///< Of the columns, or their numbers.
    FirstRecord judged_ = FirstRecord::header;
    bool named_ = false;       ///< Some column was found by its name.
    std::size_t missing_ = 0;  ///< The column that find_columns() last failed on.
};

/// A header that has a name such as a:desc wins over reading its end as a suffix.
ColumnChoice choose_column(std::string_view text, const std::string& typed, const TableOptions& options,
                           bool long_quotes) {
    const std::vector<ColumnChoice> choices = read_choices(typed);
    const std::string top = lower(text.substr(0, choices.size() > 1 && options.delimited ? 1 << 20 : 0));
    for (const ColumnChoice& choice : choices) {
        try {
            if (&choice != &choices.back() && top.find(lower(choice.name)) != npos &&
                !Surveyor{text, options, {choice}, long_quotes}.survey().header.empty()) {
                return choice;
            }
        } catch (const Error&) {
            // No column has that name.
        }
    }
    return choices.back();
}

}  // namespace

std::string Layout::line(std::size_t position) const {
    const auto after = std::ranges::upper_bound(origins, position, {}, &Origin::begin);
    if (after == origins.begin()) {
        return fmt::format("line {}", line_at(text, position));
    }
    const auto& [begin, file, first] = after[-1];
    return fmt::format("line {} of {}", first + line_at(text.substr(begin), position - begin) - 1, file);
}

Layout find_layout(std::string_view text, const TableOptions& options, bool long_quotes) {
    std::vector<ColumnChoice> columns;
    columns.reserve(options.columns.size());
    for (const std::string& typed : options.columns) {
        columns.push_back(choose_column(text, typed, options, long_quotes));
    }
    return Surveyor{text, options, std::move(columns), long_quotes}.survey();
}

}  // namespace clsort
