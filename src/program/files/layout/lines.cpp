// Reads a text that has one value or one piece of text on each line, or one line of numbers.
#include "files/cells/numbers.hpp"
#include "files/layout/survey.hpp"

namespace clsort {
namespace {

/// The characters that part the items of `line`, which lies in `text`. Empty if it is not a list.
std::string_view find_list_separators(std::string_view text, std::string_view line, const TableOptions& options) {
    const bool spaced = line.find_first_of(" \t") != npos;
    const bool semicolons = line.find(';') != npos;
    const std::string_view first = line.substr(0, line.find_first_of(" \t,;"));
    if (first.size() == line.size() || (!first.empty() && is_word(first)) || parse_moment(line) ||
        (is_value(line) && !is_number(line))) {
        return {};
    }
    if (options.delimiter == ',' || semicolons) {
        return options.delimiter == ',' ? " \t," : " \t;";
    }
    if (options.values.decimal_mark && parse_number(line, {*options.values.decimal_mark})) {
        return {};
    }
    const bool inner = std::ranges::adjacent_find(
                           line, [](char a, char b) { return a == ',' && b != ' ' && b != '\t'; }) != line.end();
    if (spaced && (!inner || options.values.decimal_mark || options.delimiter)) {
        return " \t";
    }
    if (spaced || is_number(line)) {
        throw Doubt({{"delimiter", ",", "says that they part them"},
                     {"decimal", "comma", "makes them decimal marks"},
                     {"decimal", "point", "lets them group digits"}},
                    "line {}: the commas in {} may part numbers or lie inside them",
                    line_at(text, line.data() - text.data()), quote(line));
    }
    return " \t,";
}

/// "12x" is a bad number, and no heading.
bool may_be_heading(const SampledRecord& line) {
    return is_word(line.cell(0)) && !starts_like_a_number(line.cell(0));
}

/// Whether a line above a heading is plainly a title, and not one more word of a list.
bool is_title(const SampledRecord& line, const SampledRecord& next) {
    return line.comment || line.end < next.begin || line.cell(0).find_first_of(" :=") != npos;
}

Sample::Place first_below_words(const Sample& lines) {
    return std::find_if_not(lines.first_row(), lines.records.end(), may_be_heading);
}

/// Whether a line may be the header of a table with one row.
bool heads_columns(const Survey& survey, const SampledRecord& line) {
    return line.cell(0).find_first_of(",;\t|") != npos || survey.sample_at(line.begin, blanks).agreeing > 1;
}

/// The header of a table that was not named as one. It would otherwise be sorted among the lines.
std::optional<SampledRecord> find_table_header(const Survey& survey) {
    for (const char delimiter : {'\t', ';', ',', '|', blanks}) {
        const Sample cut = survey.sample_at(survey.fixed_head, delimiter);
        const auto first = cut.first_row();
        if (cut.width > 1 && cut.records.end() - first > 1 && std::cmp_equal(cut.agreeing, cut.records.end() - first) &&
            judge_first(first, cut.records.end(), {}) == FirstRecord::header) {
            return *first;
        }
    }
    return std::nullopt;
}

}  // namespace

Sample::Place end_of_titles(const Survey& survey, const Sample& lines) {
    const auto top = lines.first_row();
    const auto end = lines.records.end();
    if (survey.options.header_lines || top == end) {
        return survey.options.header_lines ? lines.records.begin() : top;
    }
    if (top->underlined) {
        return top + 1;
    }
    const auto below = first_below_words(lines);
    const Tally rest{below, end, 0};
    const bool above_values = below != end && (rest.words <= 1 || rest.mostly_values()) && rest.values > 0;
    if (below == top || !above_values || survey.layout.columns.front().text) {
        return top;
    }
    const auto is_listed = [](const SampledRecord& line, const SampledRecord& next) { return !is_title(line, next); };
    return std::adjacent_find(top, below, is_listed) == below ? below : top;
}

bool read_as_list(Survey& survey, const Sample& lines) {
    const auto only = survey.options.header_lines ? lines.records.begin() : first_below_words(lines);
    if (lines.records.end() - only != 1 ||
        skip_blank_lines(survey.text, only->end, no_delimiter) < survey.text.size() ||
        (only != lines.records.begin() && heads_columns(survey, only[-1]))) {
        return false;
    }
    std::string_view line = trim(survey.text.substr(only->begin));
    if (line.starts_with('[') && line.ends_with(']')) {
        line = trim(line.substr(1, line.size() - 2));
    }
    Layout& layout = survey.layout;
    layout.list_separators = find_list_separators(survey.text, line, survey.options);
    if (layout.list_separators.empty()) {
        return false;
    }
    survey.keep_first(only->begin);
    if (only != lines.records.begin()) {
        survey.note_head();
    }
    survey.keep_first(line.data() - survey.text.data());
    layout.tail = layout.text.substr(layout.head.size() + line.size());
    return true;
}

void read_as_lines(Survey& survey, Sample sampled) {
    Layout& layout = survey.layout;
    const Sample lines = std::move(sampled).with_shape(survey.text);
    layout.dialect = lines.dialect;
    layout.dialect.blank_rows = true;
    const auto first = end_of_titles(survey, lines);
    const bool sorts_rows = layout.columns.front().names_kind();
    std::optional<SampledRecord> header;
    if (first != lines.first_row() && first != lines.records.begin()) {
        header = first[-1];
        const Sample cut = survey.sample_at(header->begin, ',');
        if (cut.width > 1 && cut.agreeing == cut.records.size() && !sorts_rows) {
            survey.refuse_without_column(cut.records.front());
        }
    } else if (!survey.options.header_lines && !Tally{first, lines.records.end(), 0}.mostly_values()) {
        header = find_table_header(survey);
        if (header && !sorts_rows) {
            survey.refuse_without_column(*header);
        }
    }
    if (header) {
        layout.header = survey.text.substr(header->begin, header->end - header->begin);
    }
    if (header || first != lines.records.begin()) {
        survey.keep_first(after_rules(survey.text, header ? header->end : first[-1].end));
        survey.note_head();
    }
}

}  // namespace clsort
