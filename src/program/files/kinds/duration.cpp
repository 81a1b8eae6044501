// Lengths of time: 77m, 1h30m, 2 weeks ago, PT1H, 3:45, 1:02:10, 2-03:04:05. A key is seconds.
#include <cmath>

#include "files/kinds/numeric.hpp"

namespace clsort {
namespace {

constexpr double seconds_a_day = 86400;

struct TimeUnit {
    std::string_view names;
    double seconds;
};

/// A month and a year have their average lengths.
constexpr std::array<TimeUnit, 10> time_units{{{" ns nanosecond ", 1e-9},
                                               {" us µs μs microsecond ", 1e-6},
                                               {" ms msec millisecond ", 1e-3},
                                               {" s sec second ", 1},
                                               {" m min minute ", 60},
                                               {" h hr hour ", 3600},
                                               {" d day ", seconds_a_day},
                                               {" w wk week ", 7 * seconds_a_day},
                                               {" mo month ", 365.25 * seconds_a_day / 12},
                                               {" y yr year ", 365.25 * seconds_a_day}}};

/// 0 if the word is no unit. A single letter must be small, since M and W stand for much else.
double seconds_in(std::string_view word) {
    const bool plural = word.size() > 2 && word.ends_with('s') && (word.front() & 0x80) == 0;
    const std::string_view stem = word.substr(0, word.size() - (plural ? 1 : 0));
    const auto* const found = std::ranges::find_if(time_units, [&](auto unit) { return is_listed(unit.names, stem); });
    return found == time_units.end() || (word.size() == 1 && word != lower(word)) ? 0 : found->seconds;
}

std::optional<Number> take_count(Cursor& cursor, char mark) {
    const std::string_view digits = cursor.take_while(is_in_number);
    return digits.empty() ? std::nullopt : parse_number(digits, {mark});
}

/// Reads the rest of m:ss or h:mm:ss, after its first number.
std::optional<double> take_clock(Cursor& cursor, double seconds, char mark) {
    for (int fields = 0; fields < 2 && cursor.take(":"); ++fields) {
        const bool two_digits = Cursor{cursor}.number().digits == 2;
        const auto field = take_count(cursor, mark);
        if (!two_digits || !field || field->value >= 60) {
            return std::nullopt;
        }
        seconds = 60 * seconds + field->value;
    }
    return cursor.done() ? std::optional{seconds} : std::nullopt;
}

/// ISO 8601, after its P.
std::optional<Number> parse_period(Cursor cursor, char mark) {
    Number total;
    for (bool timed = cursor.take("t"); !cursor.done(); timed = timed || cursor.take("t")) {
        const auto count = take_count(cursor, mark);
        const char letter = lower(cursor.peek());
        const double unit = seconds_in(letter == 'm' && !timed ? "mo" : std::string{letter});
        if (!count || unit == 0 || timed != (unit < seconds_a_day) || !cursor.take({&letter, 1})) {
            return std::nullopt;
        }
        total.value += count->value * unit;
    }
    return total;
}

/// Numbers with units that fall, and perhaps a clock's reading last.
std::optional<Number> parse_terms(Cursor cursor, char mark) {
    Number total;
    for (double last_unit = HUGE_VAL; !cursor.done() && !(last_unit < HUGE_VAL && cursor.rest() == "ago");) {
        const auto count = cursor.take("an ") || cursor.take("a ") ? Number{1} : take_count(cursor, mark);
        if (!count) {
            return std::nullopt;
        }
        total.marks = std::max(total.marks, count->marks);
        if (cursor.peek() == ':') {
            const auto clock = count->integer ? take_clock(cursor, count->value, mark) : std::nullopt;
            total.value += clock.value_or(0);
            return clock ? std::optional{total} : std::nullopt;
        }
        cursor.skip_spaces();
        // ps writes days so.
        const bool dash = cursor.rest().find(':') != npos && cursor.take("-");
        const double unit = dash ? seconds_a_day : seconds_in(cursor.word());
        if (unit == 0 || unit >= last_unit) {
            return std::nullopt;
        }
        total.value += count->value * unit;
        last_unit = unit;
        cursor.take(",");
        cursor.skip_spaces();
    }
    return total;
}

std::optional<Number> parse_duration(std::string_view cell, char mark) {
    Cursor cursor{cell};
    cursor.take("about ");
    const bool negative = cursor.take("-");
    if (cursor.done() || (negative && cell.find("day") != npos && cell.find(':') != npos)) {
        return std::nullopt;
    }
    auto length = cursor.peek() == 'P' && has_digit(cell) && cursor.take("p") ? parse_period(cursor, mark)
                                                                              : parse_terms(cursor, mark);
    if (length && negative) {
        length->value = 0 - length->value;
    }
    return length;
}

bool recognises_duration(std::string_view cell) {
    return parse_duration(cell, '.') || parse_duration(cell, ',');
}

std::vector<Reading> duration_readings(const Clues& clues) {
    std::vector<Reading> readings;
    for (const char mark : decimal_marks(clues.options)) {
        readings.push_back(reading_with_mark(mark, clues.options, [=](std::string_view cell) -> std::optional<CellKey> {
            const auto length = cell == "0" ? Number{} : parse_duration(cell, mark);
            return length ? std::optional{float_key_of(*length)} : std::nullopt;
        }));
    }
    return readings;
}

}  // namespace

const Kind duration_kind{"duration", "a duration", "durations", 4, recognises_duration, duration_readings};

}  // namespace clsort
