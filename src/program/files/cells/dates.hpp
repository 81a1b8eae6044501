#pragma once

#include <array>

#include "files/cells/cursor.hpp"

namespace clsort {

// In calendar.cpp: the names of months, weekdays and time zones, and the count of days.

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

/// Ways to read a date such as 03/04/05.
enum class DateOrder : std::uint8_t { dmy, mdy, ymd };

struct DateOrderName {
    std::string_view name;
    DateOrder order;
};
inline constexpr std::array<DateOrderName, 3> date_orders{
    {{"dmy", DateOrder::dmy}, {"mdy", DateOrder::mdy}, {"ymd", DateOrder::ymd}}};

/// What the user has said about a column's dates.
struct DateOptions {
    std::optional<DateOrder> order{};
    std::optional<int> first_year{};     ///< The earliest that a year of two digits can mean.
    std::optional<std::int64_t> zone{};  ///< Of times that name none: seconds ahead of UTC.
    std::optional<int> first_month{};    ///< The earliest among dates that have no year.

    [[nodiscard]] int full_year(int two_digits) const {
        const int first = first_year.value_or(1969);
        return first + (two_digits + 100 - first % 100) % 100;
    }

    /// A count of days that orders dates without a year.
    [[nodiscard]] Days yearless_days(int month, int day) const {
        constexpr int leap_year = 2000;
        return days_of(leap_year, month, day) ? Days{(month + 12 - first_month.value_or(1)) % 12 * 31 + day}
                                              : std::nullopt;
    }
};

inline constexpr std::int64_t microseconds_a_day = 86'400'000'000;

/// A date, a time of day, or both.
struct Moment {
    /// For each DateOrder, the day if the date can be read that way. Most spellings are the same in all.
    std::array<Days, date_orders.size()> days{};
    Days month_of_year{};           ///< What a date such as Jan-24 is if its number is a year.
    std::int64_t microseconds = 0;  ///< After the day's start, in the cell's own zone.
    std::string_view finer;         ///< The second's decimals after the sixth, without final zeros.
    std::optional<Zone> zone{};
    bool dated = false;
    bool short_year = false;
    bool yearless = false;
    bool has_seconds = false;
    bool twelve_hours = false;

    /// Microseconds since 1970 in UTC.
    [[nodiscard]] std::int64_t instant(std::int32_t day, const DateOptions& options) const {
        return day * microseconds_a_day + microseconds - 1'000'000 * (zone ? zone->seconds : options.zone.value_or(0));
    }
};

/// Reads ISO 8601 and the usual other spellings. The text is unpadded.
std::optional<Moment> parse_moment(std::string_view text, const DateOptions& options = {});

// Pieces of a time, which formats use too.

/// Reads the decimals of a second, and returns them as microseconds.
std::int64_t take_fraction(Cursor& cursor, Moment& moment);

/// If AM or PM follows, turns the hour into that of a 24-hour clock. Returns false if it is not from 1 to 12 then.
bool take_half_of_day(Cursor& from, int& hour, Moment& moment);

/// A spelling of dates in strftime's notation, such as %d/%m/%y %H:%M.
class DateFormat {
public:
    /// Throws for a conversion that it does not know.
    explicit DateFormat(std::string_view format);

    /// Reads a date at the cursor, and passes it. All of the moment's `days` are the same.
    [[nodiscard]] std::optional<Moment> take(Cursor& cursor, const DateOptions& options) const;

private:
    std::string format_;  ///< With %F, %T and the like written out.
};

}  // namespace clsort
