// Tells a header from a first row, where no column's name gives it away.
#include <set>

#include "files/cells/letters.hpp"
#include "files/cells/missing.hpp"
#include "files/cells/numbers.hpp"
#include "files/layout/sample.hpp"

namespace clsort {
namespace {

bool is_usual_name(std::string_view cell) {
    return is_listed(
        "|id|name|key|value|title|word|text|label|type|category|city|email|code|username|description|state|status|url|"
        "country|address|",
        cell.substr(cell.find_last_of(" _") + 1));
}

/// Such a word stands in for a value more often than it names a column.
bool is_excuse(std::string_view cell) {
    return is_listed(
        "|pending|unknown|tbd|tba|tbc|absent|unavailable|withheld|cancelled|canceled|never|unlimited|nil|not available|"
        "no data|ongoing|present|",
        cell);
}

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

/// Whether a record is 0, 1, 2, .., which pandas writes for columns that have no names, or a name and 1, 2, 3.
bool counts_columns(const SampledRecord& record) {
    const std::size_t first = record.cell(0).empty() ? 1 : 0;
    const std::size_t named = record.cells.size() > 3 && is_word(record.cell(0)) ? 1 : first;
    const auto is_other = [&](std::size_t at, auto cell) { return at >= named && cell != std::to_string(at - first); };
    return record.cells.size() > first + 1 && !record.any_cell(is_other);
}

/// For a record that has values above values, and so is a row unless they are labels.
FirstRecord judge_numbers(Sample::Place first, Sample::Place end) {
    const auto has_year = [](const SampledRecord& record) { return std::ranges::any_of(record.cells, is_year); };
    if (counts_years(*first)) {
        const auto years_below = std::count_if(first + 1, end, has_year);
        return 2 * years_below < end - first - 1 ? FirstRecord::header : FirstRecord::row;
    }
    // One year beside a name may head a column too.
    if (has_year(*first) && std::ranges::count_if(first->cells, is_value) == 1 &&
        std::ranges::any_of(first->cells, is_word) && std::none_of(first + 1, end, has_year)) {
        return FirstRecord::unsure;
    }
    if (!counts_columns(*first) || first->cell(0).empty()) {
        return counts_columns(*first) ? FirstRecord::header : FirstRecord::row;
    }
    // A list of edges or triangles may well start so.
    const auto is_whole = [](const SampledRecord& row) {
        return std::ranges::all_of(row.cells, [](auto cell) { return parse_unsigned(cell).has_value(); });
    };
    return first->cells.size() == 2 && std::all_of(first + 1, end, is_whole) ? FirstRecord::row : FirstRecord::unsure;
}

/// Whether some word of the first record differs from most below it only in its digits.
bool shares_a_pattern(Sample::Place first, Sample::Place end) {
    return first->any_cell([&](std::size_t column, std::string_view cell) {
        const std::string pattern = pattern_of(cell);
        const auto is_alike = [&](const SampledRecord& row) { return pattern_of(row.cell(column)) == pattern; };
        return has_digit(pattern) && 2 * std::count_if(first + 1, end, is_alike) >= end - first;
    });
}

/// For a record of words above words, where only the usual names prove a header.
FirstRecord judge_words(Sample::Place first, Sample::Place end) {
    if (recurrences(first, end) > 0 || shares_a_pattern(first, end)) {
        return FirstRecord::row;
    }
    const auto usual = std::ranges::count_if(first->cells, is_usual_name);
    if (usual >= std::min<std::ptrdiff_t>(std::ssize(first->cells), 2)) {
        return FirstRecord::header;
    }
    // In a column of codes, a heading would differ from them.
    const auto holds_codes = [&](std::size_t column, std::string_view cell) {
        return std::all_of(first, end, [&](auto& row) { return row.cell(column).size() == cell.size(); }) ||
               std::all_of(first, end, [&](auto& row) { return has_digit(row.cell(column)); });
    };
    return usual == 0 && first->any_cell(holds_codes) ? FirstRecord::row : FirstRecord::unsure;
}

/// Whether a value is no number where a number follows it, or the other way round with a date.
bool differs_in_kind(std::string_view cell, std::string_view next) {
    const auto is_quantity = [](std::string_view text) {
        return is_number(text) || size_kind.recognises(text) || amount_kind.recognises(text) ||
               range_kind.recognises(text) || version_kind.recognises(text);
    };
    return is_number(next) ? date_kind.recognises(cell) || !is_quantity(cell)
                           : date_kind.recognises(next) && is_number(cell);
}

/// How the first record's cells compare with those below them.
struct Signs {
    bool has_values = false;
    bool names_key = false;
    bool names_values = false;
    bool only_excuses = true;  ///< Among those names.
    bool is_like_values = false;
    bool has_own_value = false;  ///< It is like those below it, and is no year above other numbers.
};

Signs read_signs(Sample::Place first, Sample::Place end, const std::vector<std::size_t>& keys, bool keys_are_values) {
    const std::set<std::size_t> key_set{keys.begin(), keys.end()};
    Signs signs;
    for (std::size_t column = 0; column < first->cells.size(); ++column) {
        const std::string_view cell = first->cells[column];
        const Tally below{first + 1, end, column};
        const bool key = key_set.contains(column);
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
        const bool odd = is_word(cell) || differs_in_kind(cell, next);
        signs.names_key = signs.names_key || (key && odd);
        signs.names_values = signs.names_values || odd;
        signs.only_excuses = signs.only_excuses && (!odd || is_excuse(cell));
        signs.is_like_values = signs.is_like_values || (!odd && below.values > 0);
        signs.has_own_value = signs.has_own_value || (!odd && below.values > 0 && (!is_year(cell) || is_year(next)));
    }
    return signs;
}

bool is_unit(std::string_view cell) {
    const bool bracketed = cell.size() > 1 && (cell.front() == '(' || cell.front() == '[');
    const bool has_sign = !first_if_in(cell, "S").empty() && (is_utf8(cell) || is_letter(cell.back()));
    return bracketed || (cell.size() <= 12 && std::ranges::count_if(cell, is_digit) < 2 &&
                         (cell.find_first_of("/%^") != npos || has_sign));
}

}  // namespace

FirstRecord judge_first(Sample::Place first, Sample::Place end, const std::vector<std::size_t>& keys) {
    if (first->underlined) {
        return FirstRecord::header;
    }
    // A few rows show as much as many.
    constexpr std::ptrdiff_t enough_rows = 50;
    const auto near = first + std::min(end - first, enough_rows);
    const bool keys_are_values = std::ranges::any_of(keys, [&](std::size_t key) {
        return Tally{first, near, key}.mostly_values();
    });
    const Signs signs = read_signs(first, near, keys, keys_are_values);
    if (std::ranges::none_of(first->cells, is_value)) {
        if (signs.names_values) {
            return signs.only_excuses || recurrences(first, end) > 1 || shares_a_pattern(first, end)
                       ? FirstRecord::unsure
                       : FirstRecord::header;
        }
        const bool blank = std::ranges::all_of(first->cells, is_missing);
        return first + 1 == end || blank || (signs.has_values && keys_are_values) ? FirstRecord::row
                                                                                  : judge_words(first, end);
    }
    if (!signs.names_values) {
        return signs.is_like_values ? judge_numbers(first, near) : FirstRecord::row;
    }
    // Labels such as 2020 may stand beside names. Any other value above its like shows a row with an odd cell.
    if (signs.only_excuses || (signs.has_own_value && !counts_years(*first))) {
        return signs.names_key || !is_number(first->cell(0)) ? FirstRecord::unsure : FirstRecord::row;
    }
    return FirstRecord::header;
}

std::size_t recurrences(Sample::Place first, Sample::Place end) {
    std::size_t count = 0;
    for (std::size_t column = 0; column < first->cells.size(); ++column) {
        const std::string_view cell = first->cells[column];
        const auto has_it = [&](const SampledRecord& row) {
            return row.cell(column) == cell && (row.cells != first->cells || row.cells.size() == 1);
        };
        if (!is_missing(cell) && std::any_of(first + 1, end, has_it)) {
            count += Tally{first + 1, end, column}.mostly_values() ? 2 : 1;
        }
    }
    return count;
}

bool labels_values(Sample::Place first, Sample::Place end) {
    const auto has_label = [&](std::size_t column, std::string_view cell) {
        const bool is_label = is_word(cell) && !is_excuse(cell) && is_plain_word(cell);
        const Tally below{first + 1, is_label ? end : first + 1, column};
        // "5th Avenue" passes for a number with a unit.
        return below.values > 1 && below.words == 0 && find_unit(first[1].cell(column)).size() <= 3;
    };
    if (std::ranges::any_of(first->cells, is_value)) {
        return counts_years(*first) && judge_numbers(first, end) == FirstRecord::header;
    }
    return first->cells.size() > 1 && first->any_cell(has_label) && recurrences(first, end) == 0;
}

bool stands_above_values(Sample::Place first, Sample::Place end) {
    return first->any_cell([&](std::size_t column, std::string_view cell) {
        const Tally below{first + 1, end, column};
        return is_word(cell) && (below.mostly_values() || (below.words == 0 && first + 1 != end));
    });
}

bool is_like_rows(const SampledRecord& record, Sample::Place rows, Sample::Place end) {
    const RowShape shape = shape_of(rows, end, record.cells.size());
    return !record.any_cell([&](std::size_t column, std::string_view cell) {
        return shape.holds_values[column] && (is_word(cell) || differs_in_kind(cell, rows->cell(column)));
    });
}

bool holds_units(Sample::Place first, Sample::Place end) {
    if (end - first < 2 || std::ranges::any_of(first->cells, is_value)) {
        return false;
    }
    const RowShape shape = shape_of(first + 1, end, first->cells.size());
    std::size_t labels = 0;
    std::size_t units = 0;
    std::size_t texts = 0;
    for (std::size_t column = 0; column < shape.cells; ++column) {
        if (const std::string_view cell = first->cells[column]; is_word(cell)) {
            (shape.holds_values[column] ? labels : texts) += is_excuse(cell) ? shape.cells : 1;
            units += shape.holds_values[column] && is_unit(cell) ? 1 : 0;
        }
    }
    // Beside a cell of text it could be a row, so all its labels must then look like units.
    return labels > 0 && labels <= shape.cells && shape.cells > 1 && (units == labels || texts == 0);
}

bool heads_row_names(Sample::Place first, Sample::Place end, std::string_view text, const Dialect& dialect) {
    std::set<std::string_view> names;
    bool quoted = text[first->begin] == dialect.quote;
    bool matrix = dialect.delimiter == '\t' && !is_usual_name(first->cell(0));
    for (auto row = first + 1; row != end; ++row) {
        if (row->cells.size() != first->cells.size() + 1 || !names.insert(row->cell(0)).second) {
            return false;
        }
        quoted = quoted && text[row->begin] == dialect.quote;
        matrix = matrix && std::none_of(row->cells.begin() + 1, row->cells.end(), is_word);
    }
    const auto ends_empty = [](const SampledRecord& row) { return row.cells.back().empty(); };
    return (quoted || matrix) && std::ranges::none_of(first->cells, is_value) &&
           !std::all_of(first + 1, end, ends_empty);
}

}  // namespace clsort
