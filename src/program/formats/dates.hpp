#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace clsort {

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
};

/// A date, a time of day, or both.
struct Moment {
    /// For each DateOrder, the days since 1970 if the date can be read that way. Most spellings are the same in all.
    std::array<std::optional<std::int32_t>, date_orders.size()> days{};
    std::int64_t microseconds = 0;  ///< After that day's start in UTC.
    std::string_view finer;         ///< The second's decimals after the sixth, without final zeros.
    bool dated = false;
    bool zoned = false;
    bool short_year = false;
    bool yearless = false;
    bool overlong = false;  ///< A time after 24:00, as in a timetable.
    bool has_seconds = false;
};

inline constexpr std::int64_t microseconds_a_day = 86'400'000'000;

/// Reads ISO 8601, and the usual other spellings, with English names of months. The text is unpadded.
std::optional<Moment> parse_moment(std::string_view text, const DateOptions& options = {});

/// Reads Z, UTC, GMT, +02, -0530 or UTC+02:00, as seconds ahead of UTC.
std::optional<std::int64_t> parse_zone(std::string_view text);

}  // namespace clsort
