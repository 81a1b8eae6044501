#include <tuple>
#include <unordered_set>

#include "files/cells/numbers.hpp"
#include "files/layout/survey.hpp"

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

/// Whether whole lines are values of one unit, but for a few words, under no heading that has a comma. Their own commas
/// and blanks are then no delimiters.
bool is_one_column(const Sample& lines, bool commas_may_be_decimal) {
    const auto first = std::ranges::find_if(lines.records, [](const auto& record) { return is_value(record.cell(0)); });
    std::ptrdiff_t words = 0;
    for (auto line = first; line != lines.records.end(); ++line) {
        const std::string_view cell = line->cell(0);
        const bool has_own_unit = number_kind.recognises(cell) && !size_kind.recognises(cell) &&
                                  !duration_kind.recognises(cell) && !parse_moment(cell) &&
                                  find_unit(cell) != find_unit(first->cell(0));
        if (has_own_unit) {
            return false;
        }
        words += is_word(cell) ? 1 : 0;
    }
    const auto is_odd = [](const SampledRecord& line) {
        return starts_like_a_number(line.cell(0)) && is_word(line.cell(0));
    };
    if (2 * words >= lines.records.end() - first || std::ranges::any_of(lines.records, is_odd)) {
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
           is_word(wanted.columns.front()) && ColumnNames{*first}.find(wanted.columns.front()) &&
           (wanted.named_table || first->cell(0).find(' ') == npos || !has_values(cut));
}

struct Cut {
    Sample sample;
    bool steady;
    bool served;  ///< It has the wanted columns.

    [[nodiscard]] auto score() const { return std::tuple{steady, served, sample.agreeing}; }
};

/// Of equals the earlier is taken. Commas also sit inside numbers, so they come after tabs and semicolons.
std::vector<Cut> cut_in_each_way(std::string_view text, std::size_t begin, const Dialect& dialect,
                                 const Wanted& wanted) {
    std::vector<Cut> cuts;
    for (const char delimiter : {'\t', ';', ',', '|', blanks, ':'}) {
        Sample sample = sample_cut_at(text, begin, dialect.cut_at(delimiter));
        if (sample.width > 1 && (delimiter != ':' || starts_with_colons(text, sample)) &&
            (delimiter == blanks || delimiter == '\t' || sample.agreeing == 0 || !lies_in_quotes(text, sample))) {
            const bool steady = is_steady(sample) && delimiter != ':';
            const bool served = has_columns(sample, wanted.columns);
            cuts.push_back({std::move(sample), steady, served});
        }
    }
    return cuts;
}

bool cuts_most_rows(const Sample& sample) {
    const auto is_cut = [](const SampledRecord& record) { return record.cells.size() > 1; };
    return 2 * std::count_if(sample.first_row(), sample.records.end(), is_cut) >
           sample.records.end() - sample.first_row();
}

/// Where columns have only numbers, another delimiter may give them too.
const Cut& weigh_rivals(std::string_view text, const std::vector<Cut>& cuts, const Wanted& wanted) {
    const auto is_colon = [](const Cut& cut) { return cut.sample.dialect.delimiter == ':'; };
    const auto others = cuts.end() - (cuts.size() > 1 && is_colon(cuts.back()) ? 1 : 0);
    const Cut* best = &*std::ranges::max_element(cuts.begin(), others, {}, &Cut::score);
    for (const Cut& rival : cuts) {
        const char held = best->sample.dialect.delimiter;
        if (&rival == best || !rival.served || (best->steady && held == '\t') ||
            (wanted.named_table && !rival.steady && best->steady)) {
            continue;
        }
        const bool competes =
            is_colon(rival) || rival.score() == best->score() ||
            (rival.sample.dialect.delimiter == blanks && best->steady && cuts_most_rows(rival.sample));
        const bool open = wanted.is_numbered() && !wanted.columns.empty();
        if (!best->served ? is_colon(rival)
                          : competes && open && prefers_rival(text, best->sample, rival.sample, wanted)) {
            best = &rival;
        }
    }
    return *best;
}

Sample sample_top(std::string_view text, std::size_t begin, const Dialect& dialect, const Wanted& wanted) {
    const std::vector<Cut> cuts = cut_in_each_way(text, begin, dialect, wanted);
    Sample lines{text, begin, dialect.cut_at(no_delimiter)};
    if (cuts.empty()) {
        return lines;
    }
    const Cut& best = weigh_rivals(text, cuts, wanted);
    if (best.steady && best.sample.dialect.delimiter != ',') {
        return best.sample;
    }
    const bool whole =
        heads_one_column(lines, best.sample, wanted) ||
        (has_columns(lines, wanted.columns) && (!best.served || is_one_column(lines, wanted.decimal_comma)));
    return whole ? lines : best.sample;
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

bool Wanted::is_numbered() const {
    return std::ranges::all_of(columns, [](const std::string& name) { return parse_unsigned(name).has_value(); });
}

bool has_columns(const Sample& sample, const std::vector<std::string>& columns) {
    std::unordered_set<std::string> names;
    for (const std::string& column : columns) {
        if (const auto number = parse_unsigned(column); !number) {
            names.insert(folded_name(column));
        } else if (*number > sample.width) {
            return false;
        }
    }
    for (auto record = sample.records.begin(); record != sample.records.end() && !names.empty(); ++record) {
        for (const std::string_view cell : record->cells) {
            names.erase(folded_name(cell));
        }
    }
    return names.empty();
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
        const std::uint64_t line = line_at(text, body);
        throw Doubt({{"header-lines", std::to_string(line - 1), "keeps the former first"},
                     {"footer-lines", std::to_string(count_lines(text) - line + 1), "keeps the latter last"}},
                    "the cells are parted by {} above line {}, and by {} from there on",
                    describe_delimiter(top.dialect.delimiter), line, describe_delimiter(rest.dialect.delimiter));
    }
    return rest;
}

}  // namespace clsort
