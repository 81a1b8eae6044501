// Dates and times of day, such as 9am and a timetable's 25:10:00. A key is microseconds since 1970 in UTC.
#include <set>

#include "files/kinds/kind.hpp"

namespace clsort {
namespace {

/// A cell, as one reading takes it.
struct Instant {
    Moment moment;
    std::int32_t day;
    bool contested = false;  ///< Another reading may take it otherwise.
};

enum InstantSign : unsigned {
    contested = first_own_sign,
    zoned,
    zoneless,
    short_year,
    yearless,
    american_zone,
    other_zone,
    central_zone,
    /// From here on, two signs for each bit of an unknown zone's name. A column with both has two such names.
    first_unknown_zone,
};

constexpr unsigned zone_name_bits = 20;

void note_zone(const std::optional<Zone>& zone, CellKey& key) {
    key.note(zone ? zoned : zoneless);
    if (!zone) {
        return;
    }
    if (zone->american || zone->unsure.empty()) {
        key.note(zone->american ? american_zone : other_zone).note(central_zone, !zone->unsure.empty());
        return;
    }
    std::uint64_t letters = 0;
    for (const char letter : zone->unsure.substr(0, zone->unsure.size() - 1)) {
        letters = letters << 5 | static_cast<unsigned>(letter - 'A' + 1);
    }
    for (unsigned bit = 0; bit < zone_name_bits; ++bit) {
        key.note(first_unknown_zone + 2 * bit + (letters >> bit & 1));
    }
}

/// A name that is unknown, or shared, is no doubt as long as its offset cannot matter.
void check_zones(const DateOptions& options, const Findings& found) {
    const auto refuse = [&](unsigned unsure, unsigned other) {
        if (found.has(unsure) && found.has(other)) {
            throw Doubt({}, "the zones' names do not tell their offsets, as +05:30 would: {}, and {}",
                        found.cite(unsure), found.cite(other));
        }
    };
    refuse(central_zone, other_zone);
    for (unsigned sign = first_unknown_zone; sign < first_unknown_zone + 2 * zone_name_bits; sign += 2) {
        refuse(sign, sign + 1);
        for (const unsigned other : {other_zone, american_zone, zoneless}) {
            refuse(sign, other);
        }
    }
    if (found.has(zoned) && found.has(zoneless) && !options.zone) {
        throw Doubt({{"zone", "UTC", "or an offset such as +02:00 gives that of the latter"}},
                    "some times name a zone and some do not: {}, and {}", found.cite(zoned), found.cite(zoneless));
    }
}

Fit judge_instants(const DateOptions& options, Findings& found) {
    check_zones(options, found);
    // Any other century changes the order only by making the dates span more, as long as they span under 50 years.
    if (found.has(short_year) && !options.first_year && found.span() > 50 * 365 * microseconds_a_day) {
        throw Doubt({{"first-year", "1930", "or another year gives the earliest that two digits can mean"}},
                    "{}, whose century is in doubt, because the dates span more than 50 years", found.cite(short_year));
    }
    if (found.has(yearless) && !options.first_month && found.span() > 186 * microseconds_a_day) {
        throw Doubt({{"first-month", "1", "or another number gives the earliest month"}},
                    "{}, and dates without a year may run over New Year", found.cite(yearless));
    }
    return found.has(contested) && !options.order ? Fit::possible : Fit::sure;
}

Reading instant_reading(std::string manner, std::string choice, const DateOptions& options,
                        const std::function<std::optional<Instant>(std::string_view)>& read) {
    const auto key = [=](std::string_view cell) -> std::optional<CellKey> {
        const auto instant = read(cell);
        if (!instant) {
            return std::nullopt;
        }
        const Moment& moment = instant->moment;
        CellKey result{static_cast<std::uint64_t>(moment.instant(instant->day, options))};
        note_zone(moment.zone, result);
        return result.note(inexact, !moment.finer.empty())
            .note(contested, instant->contested)
            .note(short_year, moment.short_year)
            .note(yearless, moment.yearless);
    };
    return {std::move(manner),
            std::move(choice),
            i64,
            key,
            [read](std::string_view cell, std::string& bytes) { bytes += read(cell).value_or(Instant{}).moment.finer; },
            [options](Findings& found) { return judge_instants(options, found); }};
}

bool recognises_date(std::string_view cell) {
    return parse_moment(cell).value_or(Moment{}).dated;
}

Reading reading_in_order(DateOrderName order, bool yearless, const DateOptions& options) {
    const auto read = [=](std::string_view cell) -> std::optional<Instant> {
        const auto moment = parse_moment(cell, options);
        const Days days = moment ? moment->days[static_cast<std::size_t>(order.order)] : std::nullopt;
        if (!days || !moment->dated || moment->yearless != yearless) {
            return std::nullopt;
        }
        const auto differs = [&](const Days& other) { return other && other != days; };
        return Instant{*moment, *days,
                       moment->short_year || moment->month_of_year || std::ranges::any_of(moment->days, differs)};
    };
    return yearless ? instant_reading("without a year", "", options, read)
                    : instant_reading(fmt::format("in the order {}", order.name),
                                      fmt::format("--date-order {}", order.name), options, read);
}

/// Reads Jan-24 as a month of 2024.
Reading reading_of_months(const DateOptions& options) {
    return instant_reading("of a month and a year", "", options, [=](auto cell) -> std::optional<Instant> {
        auto moment = parse_moment(cell, options);
        if (!moment || !moment->month_of_year) {
            return std::nullopt;
        }
        moment->yearless = false;
        moment->short_year = true;
        return Instant{*moment, *moment->month_of_year};
    });
}

/// Whether cells such as Jan-24 are a fair share of all the months from the first to the last.
bool form_a_series_of_months(const Clues& clues) {
    std::set<std::int32_t> months;
    for (const std::string_view cell : clues.cells) {
        if (const Days days = parse_moment(cell).value_or(Moment{}).month_of_year) {
            months.insert(*days);
        }
    }
    return months.size() > 1 && *months.rbegin() - *months.begin() <= 6 * 31 * std::ssize(months);
}

/// Whether the first numbers of dates such as 17/06/09 run through a month's days, as years would not.
bool start_with_days(const Clues& clues) {
    std::set<int> firsts;
    for (const std::string_view cell : clues.cells) {
        firsts.insert(Cursor{cell}.number().value);
    }
    return firsts.size() >= 12 && *firsts.begin() <= 3 && *firsts.rbegin() >= 28 && *firsts.rbegin() <= 31;
}

Reading reading_by_format(std::string_view text, const DateOptions& options) {
    const auto read = [=, format = DateFormat{text}](std::string_view cell) -> std::optional<Instant> {
        Cursor cursor{cell};
        const auto moment = format.take(cursor, options);
        // More words may follow, as in a line of a log.
        const bool ends = cursor.done() || cursor.peek() == ' ' || cursor.peek() == '\t';
        return moment && ends ? std::optional{Instant{*moment, moment->days.front().value_or(0)}} : std::nullopt;
    };
    return instant_reading(fmt::format("in the format {}", quote(text)), "", options, read);
}

std::vector<Reading> date_readings(const Clues& clues) {
    const DateOptions& options = clues.options.dates;
    if (!clues.argument.empty()) {
        return {reading_by_format(clues.argument, options)};
    }
    std::optional<Moment> first;
    for (auto cell = clues.cells.begin(); cell != clues.cells.end() && !first; ++cell) {
        first = parse_moment(*cell, options);
    }
    if (first && first->yearless) {
        const std::string_view cell = clues.cells.front().substr(Cursor{clues.cells.front()}.word().size());
        const std::string start = fmt::format(":date=%b{}", lead_of(cell));
        std::vector readings{reading_in_order(date_orders.front(), true, options), reading_of_months(options)};
        readings[0].choice = start + "%d";
        readings[1].choice = start + "%y";
        readings.erase(readings.begin(), readings.begin() + (form_a_series_of_months(clues) ? 1 : 0));
        return readings;
    }
    std::vector<Reading> readings;
    for (const DateOrderName& order : date_orders) {
        if (options.order ? order.order == options.order : order.order != DateOrder::ymd || !start_with_days(clues)) {
            readings.push_back(reading_in_order(order, false, options));
        }
    }
    return readings;
}

bool recognises_time(std::string_view cell) {
    const auto moment = parse_moment(cell);
    return moment && !moment->dated;
}

std::vector<Reading> time_readings(const Clues& clues) {
    const DateOptions& options = clues.options.dates;
    const auto read = [=, named = clues.named](std::string_view cell) -> std::optional<Instant> {
        const auto moment = parse_moment(cell, options);
        // 59:10 is minutes and seconds.
        if (!moment || moment->dated || is_weekday(Cursor{cell}.word()) ||
            (!named && !moment->has_seconds && moment->microseconds > microseconds_a_day)) {
            return std::nullopt;
        }
        return Instant{*moment, 0, !moment->has_seconds};
    };
    return {instant_reading("", "", options, read)};
}

}  // namespace

const Kind time_kind{"time", "a time", "times", 3, recognises_time, time_readings};
const Kind date_kind{"date", "a date", "dates", 7, recognises_date, date_readings};

}  // namespace clsort
