// Numbers, with any one unit or currency sign. The key has the narrowest type that holds them all.
#include "files/cells/missing.hpp"
#include "files/kinds/numeric.hpp"

namespace clsort {
namespace {

/// These tell 3.10 beside 3.9, which may be versions, from plain decimals.
enum DecimalSign : unsigned { one_decimal = first_number_sign, two_decimals, two_end_in_zero, three_end_in_zero };

void note_decimals(std::string_view cell, CellKey& key) {
    const auto has_decimals = [&](std::size_t count) {
        return cell.size() > count && cell[cell.size() - 1 - count] == '.';
    };
    key.note(one_decimal, has_decimals(1)).note(two_decimals, has_decimals(2));
    if (cell.back() == '0') {
        key.note(two_end_in_zero, has_decimals(2)).note(three_end_in_zero, has_decimals(3));
    }
}

bool may_be_versions(const Findings& found) {
    return (found.has(two_end_in_zero) && found.has(one_decimal)) ||
           (found.has(three_end_in_zero) && (found.has(one_decimal) || found.has(two_decimals)));
}

/// The commonest cell: up to 15 digits and perhaps a minus.
[[gnu::always_inline]] inline std::optional<std::int64_t> short_integer(std::string_view cell) {
    const std::string_view digits = cell.substr(cell.starts_with('-') ? 1 : 0);
    std::uint64_t size = 0;
    for (const char c : digits.substr(0, 16)) {
        if (!is_digit(c)) {
            return std::nullopt;
        }
        size = 10 * size + static_cast<unsigned>(c - '0');
    }
    const auto number = static_cast<std::int64_t>(digits.size() < cell.size() ? 0 - size : size);
    return digits.empty() || digits.size() > 15 ? std::nullopt : std::optional{number};
}

/// "1 item" goes with "2 items", and "1st" with "2nd".
bool are_alike(std::string_view unit, std::string_view other) {
    const auto stem = [](std::string_view word) {
        const bool ordinal = word == "st" || word == "nd" || word == "rd";
        return ordinal ? "th" : word.substr(0, word.size() - (word.size() > 3 && word.ends_with('s') ? 1 : 0));
    };
    return stem(unit) == stem(other);
}

struct NumberReader {
    char mark;
    std::string unit;
    KeyType type;
    bool type_named;
    std::int64_t integer_limit = !unit.empty() ? 0 : (type == i32 ? 1LL << 31 : (type == i64 ? 1LL << 62 : 0));

    std::optional<CellKey> operator()(std::string_view cell) const {
        if (const auto integer = integer_limit > 0 ? short_integer(cell) : std::nullopt;
            integer && std::abs(*integer) < integer_limit) {
            const bool padded = cell.size() > 1 && cell[cell.front() == '-' ? 1 : 0] == '0';
            return CellKey{static_cast<std::uint64_t>(*integer), 1 << no_mark}.note(other_spelling, padded);
        }
        const NumberStyle style = style_of(cell);
        const auto number = parse_number(cell, style);
        if (!number || (!type_named && !number->integer && !type.is_float()) ||
            (style.unit.empty() && !unit.empty() && number->value != 0)) {
            return std::nullopt;
        }
        const auto bits = number->key(type);
        if (!bits) {
            return std::nullopt;
        }
        CellKey key = marked_key(*bits, *number).note(inexact, number->rounded && type == f64 && !type_named);
        note_decimals(cell, key);
        return key;
    }

    void break_tie(std::string_view cell, std::string& bytes) const { append_exact(cell, style_of(cell), bytes); }

    /// A zero needs no unit.
    [[nodiscard]] NumberStyle style_of(std::string_view cell) const {
        const std::string_view own = unit.empty() ? "" : find_unit(cell);
        return {mark, are_alike(own, unit) ? own : (cell.find(unit) != npos ? unit : own.substr(0, 0))};
    }
};

bool recognises_number(std::string_view cell) {
    if (is_number(cell)) {
        return true;
    }
    const std::string_view unit = find_unit(cell);
    return !unit.empty() && (parse_number(cell, {'.', unit}) || parse_number(cell, {',', unit}));
}

std::vector<Reading> number_readings(const Clues& clues) {
    const ValueOptions& options = clues.options;
    const auto model = std::ranges::find_if(clues.cells, [](std::string_view cell) {
        return cell.find_first_of("123456789") != npos && recognises_number(cell);
    });
    const std::string_view unit =
        model != clues.cells.end() ? find_unit(*model) : (clues.named ? common_lead(clues.cells) : "");
    std::vector<Reading> readings;
    for (const char mark : decimal_marks(options)) {
        for (const KeyType type : options.type ? std::vector{*options.type} : std::vector{i32, i64, u64, f64}) {
            const NumberReader reader{mark, std::string{unit}, type, options.type.has_value()};
            Reading& reading = readings.emplace_back(reading_with_mark(mark, options, reader));
            reading.type = type;
            reading.break_tie = [reader](std::string_view cell, std::string& bytes) { reader.break_tie(cell, bytes); };
            reading.judge = [=, named = clues.named || options.decimal_mark || options.type](Findings& found) {
                const Fit fit = judge_mark(mark, options, found);
                return mark == '.' && !named && may_be_versions(found) ? std::min(fit, Fit::possible) : fit;
            };
        }
    }
    return readings;
}

}  // namespace

std::string_view common_lead(std::span<const std::string_view> cells) {
    std::optional<std::string_view> common;
    for (const std::string_view cell : cells) {
        std::string_view lead = lead_of(cell);
        // After a letter it is a hyphen.
        lead.remove_suffix(lead.ends_with('-') && (lead.size() < 2 || !is_letter(lead.end()[-2])) ? 1 : 0);
        if (has_digit(cell) && *(common = common.value_or(unpadded(lead))) != unpadded(lead)) {
            return "";
        }
    }
    return common.value_or("");
}

const Kind number_kind{"num", "a number", "numbers", 1, recognises_number, number_readings};

}  // namespace clsort
