// What a cell seems meant as, where no kind reads it. This only ever raises a doubt, or withholds advice.
#include "files/cells/letters.hpp"
#include "files/cells/numbers.hpp"
#include "files/kinds/kind.hpp"

namespace clsort {
namespace {

bool is_recent_year(std::string_view word) {
    const Field year = Cursor{word}.number();
    return year.digits == 4 && year.value >= 1900 && year.value < 2100 && pattern_of(word).rfind('0') == 0;
}

/// A part of a year, as in "Spring 2021", "KW 05/2021", "H1 FY21" and "1Q21", or of a week, as in "Di 9:05".
bool is_period(std::string_view cell, const std::vector<std::string>& words) {
    if (words.size() < 2) {
        return pattern_of(cell) == "0Q0";
    }
    const bool has_year = is_recent_year(words[1].substr(words[1].find('/') + 1)) || pattern_of(words[1]) == "FY0";
    return (words.size() == 2 && (!has_digit(words[0]) || words[0].size() == 2) && has_year &&
            cell.ends_with(words[1])) ||
           (!has_digit(words[0]) && (words[0].size() <= 3 || is_weekday(words[0])) &&
            (time_kind.recognises(words[1]) || (may_be_short_date(words[1]) && words[1].ends_with('.'))));
}

}  // namespace

std::string pattern_of(std::string_view cell) {
    std::string pattern;
    for (const char c : cell) {
        if (!is_digit(c) || !pattern.ends_with('0')) {
            pattern += is_digit(c) ? '0' : c;
        }
    }
    return pattern;
}

bool starts_like_a_number(std::string_view cell) {
    // A slash starts a path.
    for (int signs = 0;
         signs < 3 && !cell.empty() && !is_digit(cell[0]) && cell[0] != '/' && first_if_in(cell, "L").empty();
         ++signs) {
        cell.remove_prefix(first_if_in(cell, "").size());
    }
    return !cell.empty() && is_digit(cell[0]);
}

bool holds_date(std::string_view cell) {
    std::vector<std::string> words = split(cell.substr(0, 100), " ,()[]'\"=");
    std::erase(words, "");
    bool found = is_period(cell, words);
    // A day and a year have at most one long word between them, which is the month.
    bool near_day = false;
    bool near_year = false;
    int between = 0;
    for (const std::string& word : words) {
        const Field number = Cursor{word}.number();
        const bool day =
            number.digits <= 2 && number.value >= 1 && number.value <= 31 && pattern_of(word).rfind('0') == 0;
        const Moment whole = number.digits > 0 ? parse_moment(word).value_or(Moment{}) : Moment{};
        const bool dated = whole.dated && (between <= 1 || number.digits < 4) &&
                           word.size() > 7 - (whole.short_year ? 2U : 0U) &&
                           (!whole.short_year || number.after != '.' || word.size() == 8);
        found = found || dated || (between <= 1 && ((day && near_year) || (is_recent_year(word) && near_day))) ||
                (between == 0 && near_day && find_month(word) > 0);
        between = has_digit(word) ? 0 : between + static_cast<int>(word.size() > 2);
        near_day = has_digit(word) ? day : near_day;
        near_year = has_digit(word) ? is_recent_year(word) : near_year;
    }
    const auto names =
        std::ranges::count_if(words, [](const std::string& word) { return word.size() > 2 && !has_digit(word); });
    const auto is_month = [](std::string_view word) { return find_english_month(Cursor{word}.word()) > 0; };
    const bool english =
        !words.empty() && (is_month(words[0]) || (is_weekday(words[0]) && std::ranges::any_of(words, is_month)));
    return (found || (english && has_digit(cell))) && names <= 3;
}

bool may_be_short_date(std::string_view cell) {
    Cursor cursor{cell};
    const Field first = cursor.number();
    cursor.take({&first.after, 1});
    const Field second = cursor.number();
    const auto is_month = [](const Field& field) { return field.value >= 1 && field.value <= 12; };
    // A score has no leading zeros, and a date with dashes has.
    const int least = first.after == '/' || first.after == '.' ? 1 : 2;
    return std::min(first.digits, second.digits) >= least && std::max(first.digits, second.digits) <= 2 &&
           first.after != ':' && (is_month(first) || is_month(second));
}

bool is_like_a_value(std::string_view cell) {
    if (!has_digit(cell)) {
        // Other scripts have digits of their own.
        const bool numeral = !first_if_in(cell, "Nd").empty();
        while (numeral && !cell.empty() && first_if_in(cell, "L").empty()) {
            cell.remove_prefix(first_if_in(cell, "").size());
        }
        return numeral && cell.empty();
    }
    if (const bool dated = holds_date(cell); dated || !starts_like_a_number(cell)) {
        return dated || is_value(cell);
    }
    std::size_t words = 0;
    bool are_short = true;
    for (Cursor cursor{cell.substr(0, 60)}; !cursor.done();) {
        cursor.take_while([](char c) { return !is_letter(c) && (c & 0x80) == 0; });
        const std::string_view word = cursor.word();
        words += word.empty() ? 0 : 1;
        are_short = are_short && (word.size() <= 3 || find_month(word) > 0);
    }
    if (words > 1 && find_unit(cell).find(' ') != npos) {
        return duration_kind.recognises(cell) || amount_kind.recognises(cell) || range_kind.recognises(cell);
    }
    return is_value(cell) || (cell.size() <= 40 && words <= 2 && are_short);
}

}  // namespace clsort
