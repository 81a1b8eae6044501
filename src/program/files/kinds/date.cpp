// Dates, with or without a time. A key is microseconds since 1970 in UTC.
#include <set>

#include "files/cells/date_format.hpp"
#include "files/kinds/instants.hpp"

namespace clsort {
namespace {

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
    return yearless ? instant_reading("without a year", ":date=%b %d", options, read)
                    : instant_reading(fmt::format("in the order {}", order.name),
                                      fmt::format("--date-order {}", order.name), options, read);
}

/// Reads Jan-24 as a month of 2024.
Reading reading_of_months(const DateOptions& options) {
    return instant_reading("of a month and a year", ":date=%b-%y", options, [=](auto cell) -> std::optional<Instant> {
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
        std::vector readings{reading_of_months(options)};
        if (!form_a_series_of_months(clues)) {
            readings.insert(readings.begin(), reading_in_order(date_orders.front(), true, options));
        }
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

}  // namespace

const Kind date_kind{"date", "a date", "dates", 7, recognises_date, date_readings};

}  // namespace clsort
