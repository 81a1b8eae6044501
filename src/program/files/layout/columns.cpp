// Reads a text as a table: finds its header, and the wanted columns.
#include <limits>

#include "files/cells/letters.hpp"
#include "files/layout/survey.hpp"

namespace clsort {
namespace {

class TableReader {
public:
    explicit TableReader(Survey& survey)
        : survey_{survey}, options_{survey.options}, layout_{survey.layout}, sample_{sample_table()} {}

    void read() {
        layout_.dialect = sample_.dialect;
        if (sample_.records.empty() || (sample_.first_row() == end() && !has_columns(sample_, names_))) {
            return;
        }
        const auto [model, is_header] = find_header();
        if (names_.empty() && model->cells.size() > 1) {
            if (!layout_.columns.front().names_kind()) {
                survey_.refuse_without_column(*model);
            }
            layout_.columns.front().index = whole_row;
        }
        auto rows = model + (is_header ? 1 : 0);
        if (is_header) {
            layout_.header = survey_.text.substr(model->begin, model->end - model->begin);
            layout_.padded = model->underlined;
            rows += !options_.header_lines && holds_units(rows, end()) ? 1 : 0;
            shift_past_row_names(*model, rows);
        }
        const std::string_view heading = is_header ? layout_.header : without_mark(last_lines(layout_.head, 1));
        if (const SampledRecord names = sample_record(heading, 0, heading.size(), layout_.dialect);
            names.filled() > 1 && next_line(heading, 0) == heading.size() &&
            std::ranges::any_of(names.cells, is_word)) {
            layout_.dialect.header = without_line_end(heading, layout_.dialect);
        }
        if (!options_.header_lines) {
            check_first_rows(rows);
            keep_head(model, rows);
        }
        limit_cells(*model, rows);
        if (!options_.footer_lines && !layout_.chromosomes) {
            keep_notes(survey_, rows, end());
        }
    }

private:
    [[nodiscard]] Sample::Place end() const { return sample_.records.end(); }

    /// Samples the rows, and what is just above them.
    Sample sample_table() {
        for (const ColumnChoice& column : layout_.columns) {
            if (!column.name.empty()) {
                names_.push_back(column.name);
            }
        }
        const Wanted wanted{names_, options_.values.decimal_mark.has_value(), options_.convention == Convention::table};
        const bool numbered = wanted.is_numbered();
        std::size_t begin = numbered ? survey_.fixed_head : survey_.begin;
        if (options_.header_lines && !numbered) {
            // The header is among the last lines that stay.
            const std::string_view staying = survey_.text.substr(survey_.begin, survey_.fixed_head - survey_.begin);
            const std::size_t first = survey_.fixed_head - last_lines(staying, 20).size();
            begin = has_columns(sample_from(first, wanted), names_) ? first : begin;
        }
        return sample_from(begin, wanted).with_shape(survey_.text);
    }

    [[nodiscard]] Sample sample_from(std::size_t begin, const Wanted& wanted) const {
        const auto named = options_.delimiter ? options_.delimiter : survey_.named_delimiter;
        const auto delimiter = named ? named : options_.likely_delimiter;
        if (!delimiter) {
            return sample_best(survey_.text, begin, layout_.dialect, wanted);
        }
        Sample sample = sample_cut_at(survey_.text, begin, layout_.dialect.cut_at(*delimiter));
        if (has_columns(sample, names_)) {
            return sample;
        }
        // The header may lie below a long run of titles, or the file's name may mislead.
        Sample other = sample_best(survey_.text, begin, layout_.dialect, wanted);
        return other.dialect.delimiter == *delimiter || (!named && sample.width == 1) ? other : sample;
    }

    /// Sets the columns, if the record has them all. A number within its width is a position.
    bool find_columns(const SampledRecord& record) {
        std::optional<ColumnNames> names;
        // A bar at the start of a line is a border.
        const std::size_t border = sample_.dialect.delimiter == '|' && survey_.text[record.begin] == '|' &&
                                           record.cells.size() > 2 && record.cells.back().empty()
                                       ? 1
                                       : 0;
        by_name_.assign(names_.size(), false);
        for (std::size_t i = 0; i < names_.size(); ++i) {
            const auto number = parse_unsigned(names_[i]);
            by_name_[i] = !number || *number < 1 || *number > std::max(record.cells.size(), sample_.width) - 2 * border;
            if (by_name_[i] && !names) {
                names.emplace(record);
            }
            const auto column = by_name_[i] ? names->find(names_[i]) : *number - 1 + border;
            if (!column) {
                absent_ = i;
                return false;
            }
            layout_.columns[i].index = *column;
        }
        return true;
    }

    [[nodiscard]] bool is_named() const { return std::ranges::find(by_name_, true) != by_name_.end(); }

    [[nodiscard]] bool is_full(const SampledRecord& record) const {
        return 2 * record.filled() > sample_.width && record.cells.size() >= sample_.width;
    }

    /// A wanted name proves a header in the first line that has the rows' shape, and above it. Further down it may be
    /// a cell, unless the line stands above values as none before it does, or stands apart from those.
    [[nodiscard]] bool may_be_header(Sample::Place record, Sample::Place first_full) const {
        if (options_.header_lines || record <= first_full) {
            return !options_.header_lines || record->begin < survey_.fixed_head;
        }
        const auto is_remark = [&](const SampledRecord& each) {
            return !is_full(each) || survey_.text[each.begin] == '#';
        };
        if (std::ranges::any_of(record->cells, is_value) && judge_first(record, end(), {}) != FirstRecord::header) {
            return false;
        }
        return std::all_of(first_full, record, is_remark) || record[-1].end < record->begin ||
               record[-1].filled() == 0 ||
               (judge_first(record, end(), {}) == FirstRecord::header &&
                std::none_of(first_full, record,
                             [&](const auto& above) { return is_like_rows(above, record + 1, end()); }));
    }

    /// The header, or else the first row, and which of the two it is.
    std::pair<Sample::Place, bool> find_header() {
        const auto first_full =
            std::ranges::find_if(sample_.records, [&](const auto& each) { return is_full(each) && !each.comment; });
        // A title may hold a column's name too, so full records go first.
        for (const bool full : {true, false}) {
            for (auto record = sample_.records.begin(); record != end(); ++record) {
                if ((!full || is_full(*record)) && find_columns(*record) && is_named() &&
                    may_be_header(record, first_full)) {
                    return {record, true};
                }
            }
        }
        const auto model = first_below_titles(first_full);
        if (!find_columns(*model) || is_named()) {
            refuse_column(names_[absent_], *model);
        }
        const FirstRecord judged = options_.header_lines ? FirstRecord::row : judge(model);
        const bool has_key = !names_.empty() || model->cells.size() == 1 || layout_.columns.front().names_kind();
        if (judged == FirstRecord::unsure && has_key) {
            survey_.refuse_header_or_row(*model, model->begin);
        }
        in_doubt_ = judged == FirstRecord::header && recurrences(model, end()) > 0;
        return {model, judged == FirstRecord::header};
    }

    /// Where the name stands may show the header's line, or its delimiter.
    [[noreturn]] void refuse_column(const std::string& name, const SampledRecord& model) const {
        const std::string_view top = survey_.text.substr(0, sample_.records.back().end);
        if (!is_utf8(top) && std::ranges::any_of(name, [](char c) { return (c & 0x80) != 0; })) {
            throw Failure{Fault::usage, "there is no column {} in a text that {}", quote(name), not_utf8};
        }
        std::vector<Advice> advice;
        if (const std::size_t at = is_word(name) ? lower(top).find(lower(name)) : npos; at != npos) {
            const char beside = at > 0 && top[at - 1] > '\r' ? top[at - 1] : Cursor{top}.peek(at + name.size());
            advice = {
                {"header-lines", std::to_string(line_at(top, at)), "makes the line that has this name the header"},
                {"comment", "", "takes no line for a comment"}};
            advice.insert(advice.end(), std::ispunct(beside & 0xFF) != 0 ? 1 : 0,
                          {"delimiter", {beside}, "parts it from its neighbours"});
        }
        throw Doubt(advice, "there is no column {}; numbers run from 1 to {}, and line {} has {}", quote(name),
                    model.cells.size(), line_at(top, model.begin), model.listed());
    }

    [[nodiscard]] FirstRecord judge(Sample::Place first) const {
        std::vector<std::size_t> keys(layout_.columns.size());
        std::ranges::transform(layout_.columns, keys.begin(), &ColumnChoice::index);
        const FirstRecord judged = judge_first(first, end(), keys);
        const char delimiter = sample_.dialect.delimiter;
        // Plain words with no delimiter between them have no header unless values show it.
        const bool prose = (delimiter == blanks || delimiter == no_delimiter) &&
                           options_.convention != Convention::table && !sample_.aligned &&
                           std::ranges::none_of(first->cells, is_value) && !stands_above_values(first, end());
        return (prose && !first->underlined) || (layout_.chromosomes && judged != FirstRecord::header)
                   ? FirstRecord::row
                   : judged;
    }

    /// Sparse records are titles if a header follows them. Without one they could be rows, unless they are one cell of
    /// words.
    Sample::Place first_below_titles(Sample::Place first_full) {
        const auto rows = sample_.first_row() == end() ? end() - 1 : sample_.first_row();
        if (options_.header_lines) {
            const auto is_row = [&](const SampledRecord& each) { return each.begin >= survey_.fixed_head; };
            return std::min(std::find_if(rows, end(), is_row), end() - 1);
        }
        if (sample_.width == 1) {
            return std::max(end_of_titles(survey_, sample_), rows + 1) - 1;
        }
        if (heads_row_names(rows, end(), survey_.text, sample_.dialect)) {
            return rows;
        }
        if (first_full != end() && std::ranges::none_of(first_full->cells, is_value) &&
            (!find_columns(*first_full) || judge(first_full) != FirstRecord::row)) {
            return first_full;
        }
        const bool lone_words_are_rows = sample_.dialect.delimiter == blanks &&
                                         !Tally{rows, end(), 0}.mostly_values() &&
                                         std::ranges::find(names_, "1") != names_.end();
        const auto first = std::find_if_not(rows, end(), [&](const SampledRecord& record) {
            // ls -l starts with the size of all.
            const bool total =
                &record == &*rows && record.cell(0) == "total" && record.cells.size() == 2 && sample_.width > 3;
            return total || (!lone_words_are_rows && record.cells.size() == 1 && is_word(record.cell(0)));
        });
        return first == end() ? rows : first;
    }

    void shift_past_row_names(const SampledRecord& header, Sample::Place rows) {
        if (&header == &rows[-1] && heads_row_names(rows - 1, end(), survey_.text, sample_.dialect)) {
            layout_.unnamed = 1;
            for (std::size_t i = 0; i < by_name_.size(); ++i) {
                layout_.columns[i].index += by_name_[i] ? 1 : 0;
            }
        }
    }

    /// A header may have several lines, of which only one has been found.
    void check_first_rows(Sample::Place rows) const {
        constexpr std::ptrdiff_t near = 5;
        for (auto line = rows + std::clamp<std::ptrdiff_t>(end() - rows - 2, 0, near);
             line != rows && !layout_.chromosomes;) {
            if (--line; labels_values(line, end()) && !layout_.dialect.is_comment(survey_.text.substr(line->begin))) {
                survey_.refuse_header_or_row(*line, rows->begin);
            }
        }
    }

    void keep_head(Sample::Place model, Sample::Place rows) {
        const std::size_t top = skip_blank_lines(survey_.text, survey_.fixed_head, sample_.dialect.delimiter);
        const bool titled = top < model->begin;
        if (titled || rows != model) {
            survey_.keep_first(rows == sample_.records.begin() ? model->begin
                                                               : after_rules(survey_.text, rows[-1].end));
        }
        if (!layout_.chromosomes && (titled || rows > model + 1 || in_doubt_)) {
            survey_.note_head();
        }
    }

    /// An unquoted delimiter inside a cell would shift the key's column unnoticed, so a row that is wider than the
    /// first must show that it has not.
    void limit_cells(const SampledRecord& model, Sample::Place rows) {
        constexpr std::size_t any = std::numeric_limits<std::size_t>::max();
        Dialect& dialect = layout_.dialect;
        layout_.width = model.cells.size() + layout_.unnamed;
        dialect.shape = shape_of(rows, end(), layout_.width);
        const auto ends_in_delimiter = [&](const SampledRecord& record) {
            return record.cells.size() == layout_.width + 1 && record.cells.back().empty();
        };
        layout_.most_cells = layout_.width + (std::all_of(rows, end(), ends_in_delimiter) ? 1 : 0);
        if (dialect.delimiter == '|' && !is_utf8(survey_.text.substr(0, end()[-1].end))) {
            // In East Asia's code pages a bar may be half of a character.
            layout_.least_cells = layout_.width;
        } else if (dialect.delimiter == blanks && sample_.aligned) {
            layout_.least_cells = dialect.gutters.empty() ? layout_.width - 1 : 0;
        } else if (dialect.delimiter == blanks) {
            // Here an empty cell vanishes, and the last may be a text with spaces.
            dialect.last_cell = is_named() && ends_in_text(rows) ? layout_.width - 1 : any;
            layout_.least_cells = is_named() ? layout_.width : 0;
            layout_.most_cells = is_named() ? layout_.width : any;
        } else if (layout_.header.empty() && !options_.header_lines && dialect.delimiter != ',') {
            layout_.most_cells = any;
        }
    }

    /// Whether the last column is words, and a column of values shows that no spaces before it have shifted a key.
    [[nodiscard]] bool ends_in_text(Sample::Place rows) const {
        const std::size_t last = layout_.width - 1;
        const std::size_t latest_key = std::ranges::max(layout_.columns, {}, &ColumnChoice::index).index;
        if (last == 0 || Tally{rows, end(), last}.mostly_values()) {
            return false;
        }
        for (std::size_t column = std::min(latest_key, last - 1); column < last; ++column) {
            if (const Tally tally{rows, end(), column}; tally.values > 0 && tally.words == 0) {
                return true;
            }
        }
        return false;
    }

    Survey& survey_;
    const TableOptions& options_;
    Layout& layout_;
    std::vector<std::string> names_;  ///< Of the columns, or their numbers.
    Sample sample_;
    std::vector<bool> by_name_;  ///< How find_columns() found each.
    std::size_t absent_ = 0;     ///< The one that it last failed on.
    bool in_doubt_ = false;      ///< A word of the header is also a cell below it.
};

}  // namespace

void read_as_table(Survey& survey) {
    TableReader{survey}.read();
    Layout& layout = survey.layout;
    layout.dialect.blank_rows = (layout.dialect.delimiter == blanks || layout.dialect.delimiter == no_delimiter) &&
                                layout.head.empty() && layout.tail.empty();
    // In a table of one column, an empty value makes a blank line. Those at the very end are only space.
    if (layout.dialect.delimiter == no_delimiter && !layout.header.empty() &&
        (survey.options.convention == Convention::table || !layout.columns.front().name.empty())) {
        const std::string_view body = layout.body();
        layout.dialect.blank_rows = true;
        layout.tail =
            layout.text.substr(std::max(next_line(body, body.find_last_not_of(" \t\r\n") + 1), layout.head.size()));
    }
}

}  // namespace clsort
