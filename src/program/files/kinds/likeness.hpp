// What a cell seems meant as, where no kind reads it. This only ever raises a doubt, or withholds advice.
#pragma once

#include <string>
#include <string_view>

namespace clsort {

/// With each run of digits as one 0.
std::string pattern_of(std::string_view cell);

/// Whether a digit comes first, after a few signs or brackets.
bool starts_like_a_number(std::string_view cell);

/// Whether it is a date in any language, with a few words such as a weekday or a zone.
bool holds_date(std::string_view cell);

/// Whether it could be a day and a month, or a month and a year, as 31/12 and 03-24 could.
bool may_be_short_date(std::string_view cell);

/// Whether it is a value, or seems meant as one, as 5'11" and Feb 30 2020 do. "12 Main Street" is words.
bool is_like_a_value(std::string_view cell);

/// Such a cell goes last in a column whose kind is named. One that is only meant as a value still stops the sort.
inline bool is_plain_word(std::string_view cell) {
    return !starts_like_a_number(cell) && !is_like_a_value(cell);
}

}  // namespace clsort
