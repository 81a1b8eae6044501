// The names of months, weekdays and time zones, and the count of days.
#pragma once

#include "files/cells/cursor.hpp"

namespace clsort {

/// Since 1970. Nothing for a date that does not exist.
using Days = std::optional<std::int32_t>;

Days days_of(int year, int month, int day);

/// The day that is `days` after the year's first, if it lies in that year.
Days day_of_year(int year, int days);

/// The month from 1, or 0 for none. The name is whole or shortened, in any letter case, and in English, German, French,
/// Spanish, Italian, Portuguese or Dutch.
int find_month(std::string_view word);
int find_english_month(std::string_view word);

/// In English.
bool is_weekday(std::string_view word);

struct Zone {
    std::int64_t seconds = 0;   ///< Ahead of UTC.
    std::string_view unsure{};  ///< A name that is unknown, or that several zones share.
    bool american = false;      ///< It was named, and is one of North America's.
};

/// Reads Z, +02, -0530, UTC+02:00 or a name such as EST. Leaves the cursor where it was if there is none.
std::optional<Zone> take_zone(Cursor& from);

/// The seconds ahead of UTC. Throws unless the whole text is a zone that is in no doubt.
std::int64_t parse_zone(std::string_view text);

}  // namespace clsort
