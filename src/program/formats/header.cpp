#include "formats/header.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "formats/dates.hpp"
#include "formats/numbers.hpp"

namespace clsort {
namespace {

bool is_year(std::string_view cell) {
    const std::uint64_t year = parse_unsigned(cell).value_or(0);
    return cell.size() == 4 && year >= 1800 && year <= 2100;
}

/// Whether a record's values are two or more years in equal steps, as above the columns of a time series.
bool counts_years(const SampledRecord& record) {
    std::vector<std::int64_t> steps;
    std::int64_t last = 0;
    for (const std::string_view cell : record.cells) {
        if (is_year(cell)) {
            const auto year = static_cast<std::int64_t>(parse_unsigned(cell).value_or(0));
            steps.push_back(year - std::exchange(last, year));
        } else if (is_value(cell)) {
            return false;
        }
    }
    return steps.size() > 1 && steps[1] != 0 && std::abs(steps[1]) <= 10 &&
           std::all_of(steps.begin() + 1, steps.end(), [&](std::int64_t step) { return step == steps[1]; });
}

/// Whether a record is 0, 1, 2, .., which pandas writes for columns that have no names.
bool counts_columns(const SampledRecord& record) {
    const std::size_t first = record.cell(0).empty() ? 1 : 0;
    for (std::size_t column = first; column < record.cells.size(); ++column) {
        if (record.cells[column] != std::to_string(column - first)) {
            return false;
        }
    }
    return record.cells.size() > first + 1;
}

/// For a record that has values above values, and so is a row unless they are labels.
FirstRecord judge_numbers(Sample::Place first, Sample::Place end) {
    const auto has_year = [](const SampledRecord& record) { return std::ranges::any_of(record.cells, is_year); };
    if (counts_years(*first)) {
        const auto years_below = std::count_if(first + 1, end, has_year);
        return 2 * years_below < end - first - 1 ? FirstRecord::likely_header : FirstRecord::row;
    }
    if (counts_columns(*first)) {
        return first->cell(0).empty() ? FirstRecord::likely_header : FirstRecord::likely_row;
    }
    const bool only_years =
        std::ranges::all_of(first->cells, [](auto cell) { return is_year(cell) || !is_value(cell); });
    return only_years && std::none_of(first + 1, end, has_year) ? FirstRecord::likely_row : FirstRecord::row;
}

bool is_usual_name(std::string_view cell) {
    constexpr std::array<std::string_view, 20> names{
        "id",   "name",  "key",  "value",    "title",       "word",  "text",   "label", "type",    "category",
        "city", "email", "code", "username", "description", "state", "status", "url",   "country", "address"};
    const std::string word = lower(cell.substr(cell.find_last_of(" _") + 1));
    return std::ranges::find(names, word) != names.end();
}

/// For a record of words above words. A name is not among its column's cells, nor shaped like all of them.
FirstRecord judge_words(Sample::Place first, Sample::Place end) {
    const auto has_digit = [](std::string_view cell) { return std::ranges::any_of(cell, is_digit); };
    int lean = 0;
    for (std::size_t column = 0; column < first->cells.size(); ++column) {
        const std::string_view cell = first->cells[column];
        const auto all_below = [&](auto test) {
            return std::all_of(first + 1, end, [&](const SampledRecord& row) { return test(row.cell(column)); });
        };
        if (!cell.empty() && !all_below([&](std::string_view other) { return other != cell; })) {
            return FirstRecord::row;
        }
        const std::size_t size = first[1].cell(column).size();
        if (is_usual_name(cell)) {
            ++lean;
        } else if (all_below(has_digit)) {
            lean += has_digit(cell) ? -1 : 1;
        } else if (all_below([&](std::string_view other) { return other.size() == size; })) {
            lean += cell.size() == size ? -1 : (end - first > 4 ? 1 : 0);
        }
    }
    return lean == 0 ? FirstRecord::unknown : (lean > 0 ? FirstRecord::likely_header : FirstRecord::likely_row);
}

/// How the first record's cells compare with those below them.
struct Signs {
    bool has_values = false;
    bool names_key = false;
    bool names_values = false;
    bool is_like_values = false;
};

Signs read_signs(Sample::Place first, Sample::Place end, const std::vector<std::size_t>& keys, bool keys_are_values) {
    Signs signs;
    for (std::size_t column = 0; column < first->cells.size(); ++column) {
        const std::string_view cell = first->cells[column];
        const Tally below{first + 1, end, column};
        const bool key = std::ranges::find(keys, column) != keys.end();
        signs.has_values = signs.has_values || below.mostly_values();
        if (is_missing(cell) || (!below.mostly_values() && !(key && below.words == 0))) {
            continue;
        }
        // Cells such as "12 Monkeys" may pass for values, so they count only where nothing else does.
        const std::string_view next = first + 1 != end ? first[1].cell(column) : "";
        if (!key && !is_number(next) &&
            (below.words > 0 || (!parse_moment(next) && (keys_are_values || below.values == 1)))) {
            continue;
        }
        const bool odd = is_word(cell) || (is_number(next) && !is_number(cell) && !parse_size_cell(cell, '.'));
        signs.names_key = signs.names_key || (key && is_word(cell));
        signs.names_values = signs.names_values || odd;
        signs.is_like_values = signs.is_like_values || (!odd && below.values > 0);
    }
    return signs;
}

}  // namespace

FirstRecord judge_first(Sample::Place first, Sample::Place end, const std::vector<std::size_t>& keys) {
    const bool keys_are_values = std::ranges::any_of(keys, [&](std::size_t key) {
        return Tally{first, end, key}.mostly_values();
    });
    const auto [has_values, names_key, names_values, is_like_values] = read_signs(first, end, keys, keys_are_values);
    if (!std::ranges::any_of(first->cells, is_value)) {
        if (names_values) {
            return FirstRecord::header;
        }
        const bool blank = std::ranges::all_of(first->cells, is_missing);
        return first + 1 == end || blank || (has_values && keys_are_values) ? FirstRecord::row
                                                                            : judge_words(first, end);
    }
    if (names_values) {
        // A row that starts as the others do is one, though a later cell be odd.
        const bool starts_alike = is_number(first->cell(0)) && !is_year(first->cell(0));
        return names_key || !starts_alike ? FirstRecord::likely_header : FirstRecord::likely_row;
    }
    return is_like_values ? judge_numbers(first, end) : FirstRecord::row;
}

}  // namespace clsort
