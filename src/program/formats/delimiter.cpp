#include "formats/delimiter.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "formats/dates.hpp"
#include "formats/encoding.hpp"
#include "formats/numbers.hpp"

namespace clsort {
namespace {

/// How far into a text its metadata may reach, unless that is comments.
constexpr std::size_t metadata_bytes = 1 << 20;

/// Whether the delimiter cuts most rows alike, from the first that it does, and more than a stray few.
bool is_steady(const Sample& sample) {
    const auto rows = sample.first_row();
    const auto first = std::ranges::find(rows, sample.records.end(), sample.width,
                                         [](const auto& record) { return record.cells.size(); });
    const auto after_titles = static_cast<std::size_t>(sample.records.end() - first);
    return sample.width > 1 && sample.dialect.delimiter != blanks && 2 * sample.agreeing >= after_titles &&
           4 * sample.agreeing >= static_cast<std::size_t>(sample.records.end() - rows) &&
           (sample.agreeing > 1 || first == rows);
}

/// Whether any row of the sample's width has a value.
bool has_values(const Sample& sample) {
    return std::any_of(sample.first_row(), sample.records.end(), [&](const SampledRecord& record) {
        return record.cells.size() == sample.width && std::ranges::any_of(record.cells, is_value);
    });
}

/// Whether blanks and quotes leave the delimiter nowhere but inside quoted cells, as in a web server's log.
bool lies_in_quotes(std::string_view text, const Sample& sample) {
    const Dialect by_blanks = sample.dialect.cut_at(blanks);
    return std::all_of(sample.first_row(), sample.records.end(), [&](const SampledRecord& record) {
        for (Cells cells{text.substr(record.begin, record.end - record.begin), by_blanks}; cells.more();) {
            if (cells.next().find(sample.dialect.delimiter) != npos && !cells.quoted()) {
                return false;
            }
        }
        return true;
    });
}

/// Whether whole lines are mostly values of one unit, under no heading that has a comma. Their own commas are then no
/// delimiters.
bool is_one_column(const Sample& lines, bool commas_may_be_decimal) {
    const auto first = std::ranges::find_if(lines.records, [](const auto& record) { return is_value(record.cell(0)); });
    std::ptrdiff_t words = 0;
    for (auto line = first; line != lines.records.end(); ++line) {
        const std::string_view cell = line->cell(0);
        if (is_value(cell) && !parse_moment(cell) && find_unit(cell) != find_unit(first->cell(0))) {
            return false;
        }
        words += is_word(cell) ? 1 : 0;
    }
    if (2 * words >= lines.records.end() - first) {
        return false;
    }
    const auto has_comma = [](const SampledRecord& record) { return record.cell(0).find(',') != npos; };
    return first != lines.records.begin() ? !has_comma(first[-1])
                                          : commas_may_be_decimal || std::ranges::none_of(lines.records, has_comma);
}

/// Whether the first line is the one wanted name. The blanks in the lines below are then part of their text.
bool heads_one_column(const Sample& lines, const Sample& cut, const Wanted& wanted) {
    const auto first = lines.first_row();
    return cut.dialect.delimiter == blanks && wanted.columns.size() == 1 && first != lines.records.end() &&
           is_word(wanted.columns.front()) && first->find(wanted.columns.front()) && !has_values(cut);
}

Sample sample_top(std::string_view text, std::size_t begin, const Dialect& dialect, const Wanted& wanted) {
    std::optional<Sample> best;
    std::tuple<bool, bool, std::size_t> best_score{};
    // Commas also sit inside numbers, so they must agree on more rows than a tab or a semicolon does.
    for (const char delimiter : {'\t', ';', ',', '|', blanks}) {
        Sample sample{text, begin, dialect.cut_at(delimiter)};
        if (sample.width <= 1 ||
            (delimiter != blanks && delimiter != '\t' && sample.agreeing > 0 && lies_in_quotes(text, sample))) {
            continue;
        }
        const bool steady = is_steady(sample);
        const std::tuple score{steady, has_columns(sample, wanted.columns), sample.agreeing};
        // Lists inside cells, as in a;b or a|b, also cut every row alike, but leave no value whole.
        const bool mere_lists = best && steady && score == best_score && best->dialect.delimiter != '\t' &&
                                !has_values(*best) && has_values(sample);
        if (!best || score > best_score || mere_lists) {
            best = std::move(sample);
            best_score = score;
        }
    }
    if (best && std::get<0>(best_score) && best->dialect.delimiter != ',') {
        return *best;
    }
    Sample lines{text, begin, dialect.cut_at(no_delimiter)};
    if (!best || heads_one_column(lines, *best, wanted)) {
        return lines;
    }
    const bool whole =
        has_columns(lines, wanted.columns) && (!std::get<1>(best_score) || is_one_column(lines, wanted.decimal_comma));
    return whole ? lines : *best;
}

/// Where the lines that have the delimiter end.
std::size_t end_of_block(std::string_view near, const Sample& sample) {
    const std::size_t last = near.rfind(sample.dialect.delimiter);
    return last == npos ? near.size() : next_line(near, last);
}

/// The first line that has the name of a wanted column, in any letter case.
std::size_t line_naming(std::string_view near, std::size_t begin, const Wanted& wanted) {
    const auto name = std::ranges::find_if(wanted.columns, is_word);
    const std::size_t at = name == wanted.columns.end() ? npos : lower(near).find(lower(*name), begin);
    return at == npos ? near.size() : std::max(near.find_last_of("\r\n", at) + 1, begin);
}

}  // namespace

bool has_columns(const Sample& sample, const std::vector<std::string>& columns) {
    return std::ranges::all_of(columns, [&](const std::string& column) {
        const std::string name = fold_case(column);
        const auto is_name = [&](std::string_view cell) {
            cell = cell.starts_with('#') && !column.starts_with('#') ? trim(cell.substr(1)) : cell;
            return is_word(cell) && fold_case(undouble(cell, sample.dialect.quote)) == name;
        };
        const auto named = [&](const SampledRecord& record) { return std::ranges::any_of(record.cells, is_name); };
        const auto number = parse_unsigned(column);
        return number ? *number <= sample.width : std::ranges::any_of(sample.records, named);
    });
}

Sample sample_best(std::string_view text, std::size_t begin, const Dialect& dialect, const Wanted& wanted) {
    Sample top = sample_top(text, begin, dialect, wanted);
    const std::string_view near = text.substr(0, begin + metadata_bytes);
    const bool served = has_columns(top, wanted.columns);
    const std::size_t body =
        served ? (is_steady(top) ? end_of_block(near, top) : near.size()) : line_naming(near, begin, wanted);
    if (body <= begin || next_line(near, body) >= near.size()) {
        return top;
    }
    Sample rest = sample_top(text, body, dialect, wanted);
    if (!has_columns(rest, wanted.columns) ||
        (served && (!is_steady(rest) || rest.agreeing < 2 || !has_values(rest)))) {
        return top;
    }
    if (served && has_values(top)) {
        throw Error{Fault::usage,
                    "the cells are parted by {} above line {}, and by {} from there on; --header-lines or "
                    "--footer-lines says which lines are not rows",
                    describe_delimiter(top.dialect.delimiter), line_at(text, body),
                    describe_delimiter(rest.dialect.delimiter)};
    }
    return rest;
}

std::string describe_delimiter(char delimiter) {
    switch (delimiter) {
        case no_delimiter: return "none";
        case blanks: return "blanks";
        case '\t': return "tab";
        default: return quote({&delimiter, 1});
    }
}

}  // namespace clsort
