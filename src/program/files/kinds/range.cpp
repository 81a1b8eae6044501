// Numbers among ranges and bounds: 5-9, 10 to 14, 65+, <0.001, the season 2011-12 and the ZIP code 02134-1234. They
// sort by their first number.
#include "files/cells/missing.hpp"
#include "files/kinds/numeric.hpp"

namespace clsort {
namespace {

struct Range {
    /// In the order of those that share a first number.
    enum class Shape : char { below, exact, between, above };

    Shape shape;
    Number first;
    std::string_view last{};
    std::string_view unit{};
};

std::optional<Number> parse_bound(std::string_view text, char mark, std::string_view& unit) {
    const std::string_view own = find_unit(text);
    const bool agrees = own.empty() || unit.empty() || own == unit;
    unit = own.empty() ? unit : own;
    return agrees && has_digit(text) ? parse_number(text, {mark, own}) : std::nullopt;
}

/// Two numbers that are neither a falling pair nor the parts of a date.
std::optional<Range> parse_between(std::string_view from, std::string_view to, char mark) {
    std::string_view unit;
    const auto first = parse_bound(from, mark, unit);
    const auto last = first ? parse_bound(to, mark, unit) : std::nullopt;
    if (!last || (from.size() == 2 && from.front() == '0') ||
        (from.size() <= 2 && to.size() == 4 && last->value >= 1900 && last->value < 2100)) {
        return std::nullopt;
    }
    const bool shortened = from.size() >= 4 && first->integer && last->integer && unit.empty();
    return last->value >= first->value || shortened ? std::optional{Range{Range::Shape::between, *first, to, unit}}
                                                    : std::nullopt;
}

std::optional<Range> parse_range(std::string_view cell, char mark) {
    Cursor cursor{cell};
    Range::Shape shape = Range::Shape::exact;
    if (cursor.take("<=") || cursor.take("<") || cursor.take("≤") || cursor.take("under ") ||
        cursor.take("less than ")) {
        shape = Range::Shape::below;
    } else if (cursor.take(">=") || cursor.take(">") || cursor.take("≥") || cursor.take("over ") ||
               cursor.take("more than ")) {
        shape = Range::Shape::above;
    }
    std::string_view text = unpadded(cursor.rest());
    for (const std::string_view ending : {"+", " and over", " or more", " and up"}) {
        if (shape == Range::Shape::exact && text.ends_with(ending)) {
            shape = Range::Shape::above;
            text = unpadded(text.substr(0, text.size() - ending.size()));
        }
    }
    for (const std::string_view dash : {"-", "\u2013", " to "}) {
        if (const std::size_t at = text.find(dash, 1); at != npos && shape == Range::Shape::exact && !is_number(text)) {
            if (auto range =
                    parse_between(unpadded(text.substr(0, at)), unpadded(text.substr(at + dash.size())), mark)) {
                return range;
            }
        }
    }
    std::string_view unit;
    const auto first = parse_bound(text, mark, unit);
    return first ? std::optional{Range{shape, *first, {}, unit}} : std::nullopt;
}

bool recognises_range(std::string_view cell) {
    const auto is_range = [&](char mark) {
        const auto range = parse_range(cell, mark);
        return range && range->shape != Range::Shape::exact;
    };
    return is_range('.') || is_range(',');
}

std::vector<Reading> range_readings(const Clues& clues) {
    std::vector<Reading> readings;
    if (!clues.named && std::ranges::none_of(clues.cells, recognises_range)) {
        return readings;
    }
    for (const char mark : decimal_marks(clues.options)) {
        std::string unit;
        for (const std::string_view cell : clues.cells) {
            unit = unit.empty() ? parse_range(cell, mark).value_or(Range{}).unit : unit;
        }
        const auto key = [=](std::string_view cell) -> std::optional<CellKey> {
            const auto range = parse_range(cell, mark);
            if (!range || (!range->unit.empty() && range->unit != unit)) {
                return std::nullopt;
            }
            return float_key_of(range->first).note(inexact);
        };
        readings.emplace_back(reading_with_mark(mark, clues.options, key)).break_tie = [=](auto cell, auto& bytes) {
            const Range range = parse_range(cell, mark).value_or(Range{});
            bytes += static_cast<char>(range.shape);
            if (!range.last.empty()) {
                append_exact(range.last, {mark, find_unit(range.last)}, bytes);
            }
        };
    }
    return readings;
}

}  // namespace

const Kind range_kind{"range", "a number or a range", "ranges", 1, recognises_range, range_readings};

}  // namespace clsort
