#include "formats/sample.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "data/text.hpp"
#include "formats/dates.hpp"
#include "formats/encoding.hpp"
#include "formats/numbers.hpp"
#include "formats/records.hpp"

namespace clsort {
namespace {

constexpr std::size_t most_records = 200;
constexpr std::size_t enough_bytes = 1 << 20;
constexpr std::size_t most_cells = 1 << 20;

bool has_columns(const Sample& sample, const std::vector<std::string>& columns) {
    return std::ranges::all_of(columns, [&](const std::string& column) {
        const std::wstring name = fold_case(column);
        const auto named = [&](const SampledRecord& record) {
            return std::ranges::any_of(record.cells,
                                       [&](auto cell) { return is_word(cell) && fold_case(cell) == name; });
        };
        const auto number = parse_unsigned(column);
        return number ? *number <= sample.width : std::ranges::any_of(sample.records, named);
    });
}

/// Whether the delimiter cuts most records alike, from the first that it does, and more than a stray few.
bool is_steady(const Sample& sample) {
    const auto first =
        std::ranges::find(sample.records, sample.width, [](const auto& record) { return record.cells.size(); });
    const auto after_titles = static_cast<std::size_t>(sample.records.end() - first);
    return 2 * sample.agreeing >= after_titles && 4 * sample.agreeing >= sample.records.size() &&
           (sample.agreeing > 1 || first == sample.records.begin());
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
    const auto has_comma = [](const SampledRecord& record) {
        return record.cell(0).find(',') != std::string_view::npos;
    };
    return first != lines.records.begin() ? !has_comma(first[-1])
                                          : commas_may_be_decimal || std::ranges::none_of(lines.records, has_comma);
}

}  // namespace

bool is_number(std::string_view cell) {
    return parse_number(cell, {'.'}) || parse_number(cell, {','});
}

bool is_value(std::string_view cell) {
    const std::string_view unit = find_unit(cell);
    return parse_number(cell, {'.', unit}) || parse_number(cell, {',', unit}) || parse_moment(cell);
}

bool is_word(std::string_view cell) {
    return !is_missing(cell) && !is_value(cell);
}

std::size_t SampledRecord::filled() const {
    return cells.size() - std::ranges::count(cells, "");
}

std::optional<std::size_t> SampledRecord::find(std::string_view name) const {
    const std::wstring folded = fold_case(trim(name));
    for (const bool exact : {true, false}) {
        const auto matches = [&](std::string_view cell) {
            // NumPy and gnuplot write the header as a comment.
            const std::string_view bare = cell.starts_with('#') && !name.starts_with('#') ? trim(cell.substr(1)) : cell;
            return exact ? cell == trim(name) : fold_case(bare) == folded;
        };
        if (const auto found = std::ranges::find_if(cells, matches); found != cells.end()) {
            if (std::any_of(found + 1, cells.end(), matches)) {
                throw Error{Fault::usage, "several columns are named {}; choose one by its number", quote(name)};
            }
            return found - cells.begin();
        }
    }
    return std::nullopt;
}

Sample::Sample(std::string_view text, std::size_t begin, char cut_at) : delimiter{cut_at} {
    std::map<std::size_t, std::size_t> widths;
    for (std::size_t at = skip_blank_lines(text, begin, delimiter);
         at < text.size() && records.size() < most_records && (records.size() < 3 || at - begin < enough_bytes);
         at = skip_blank_lines(text, records.back().end, delimiter)) {
        // A quote may only look unclosed with this delimiter. If it is, the real reading says so.
        const std::size_t end = record_end(text, at, delimiter);
        if (end == std::string_view::npos) {
            break;
        }
        std::vector<std::string_view>& cells = records.emplace_back(SampledRecord{at, end, {}}).cells;
        for (Cells each{text.substr(at, end - at), delimiter}; each.more() && cells.size() < most_cells;) {
            cells.push_back(unpadded(each.next()));
        }
        if (delimiter == blanks && cells.size() > 1 && cells.front() == "#") {
            cells.erase(cells.begin());
        }
        const std::size_t votes = ++widths[cells.size()];
        // Titles and notes are narrow, so any width above one beats one.
        if (std::pair{cells.size() > 1, votes} >= std::pair{width > 1, agreeing}) {
            width = cells.size();
            agreeing = votes;
        }
    }
}

Sample sample_best(std::string_view text, std::size_t begin, const std::vector<std::string>& columns,
                   bool decimal_comma) {
    std::optional<Sample> best;
    std::tuple<bool, bool, std::size_t> best_score{};
    // Commas also sit inside numbers, so they must agree on more rows than a tab or a semicolon does.
    for (const char delimiter : {'\t', ';', ',', '|', blanks}) {
        Sample sample{text, begin, delimiter};
        if (sample.width <= 1) {
            continue;
        }
        const bool steady = is_steady(sample) && delimiter != blanks;
        const std::tuple score{steady, has_columns(sample, columns), sample.agreeing};
        if (!best || score > best_score) {
            best = std::move(sample);
            best_score = score;
        }
    }
    if (best && std::get<0>(best_score) && best->delimiter != ',') {
        return *best;
    }
    Sample lines{text, begin, no_delimiter};
    const bool whole = has_columns(lines, columns) && (!std::get<1>(best_score) || is_one_column(lines, decimal_comma));
    return !best || whole ? lines : *best;
}

}  // namespace clsort
