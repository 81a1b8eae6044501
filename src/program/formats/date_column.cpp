// Finds the order of a column's days and months. A key is microseconds since 1970 in UTC.
#include <algorithm>

#include "base/text.hpp"
#include "formats/column_scan.hpp"

namespace clsort {
namespace {

/// The first three are the cells that rule out each DateOrder, and the next three those that read differently in it.
enum DateTrait : unsigned {
    rules_out = 0,
    differs = 3,
    zoned = 6,
    local,
    short_year,
    finer,
    with_seconds,
    long_without_seconds
};

bool is_like(const std::optional<Moment>& moment, const Moment& first) {
    return moment && moment->dated == first.dated && moment->yearless == first.yearless;
}

bool pass_with(ColumnScan& scan, std::size_t order, const Moment& first) {
    return scan.pass_values(
        i64, [=, dates = scan.options.dates](std::string_view cell, auto see) -> std::optional<std::uint64_t> {
            const auto moment = parse_moment(cell, dates);
            if (!moment || !is_like(moment, first) || !moment->days[order]) {
                return std::nullopt;
            }
            const std::optional<std::int32_t> days = moment->days[order];
            for (unsigned other = 0; other < moment->days.size(); ++other) {
                if (moment->days[other] != days) {
                    see((moment->days[other] ? differs : rules_out) + other);
                }
            }
            see(moment->zoned ? zoned : local);
            if (moment->short_year) {
                see(short_year);
            }
            if (!moment->finer.empty()) {
                see(finer);
            }
            if (moment->has_seconds || moment->overlong) {
                see(moment->has_seconds ? with_seconds : long_without_seconds);
            }
            return days.value_or(0) * microseconds_a_day + moment->microseconds;
        });
}

/// Reads in the first order that suits every cell, and refuses if a second does too and reads any differently.
void read_in_some_order(ColumnScan& scan) {
    const DateOptions& options = scan.options.dates;
    const Moment first = parse_moment(scan.first_cell(), options).value_or(Moment{});
    std::vector<std::uint64_t> stops;
    for (std::size_t order = options.order ? static_cast<std::size_t>(*options.order) : 0;
         !pass_with(scan, order, first); ++order) {
        if (!is_like(parse_moment(scan.cell(scan.stop), options), first)) {
            scan.refuse(scan.stop, scan.like_first(first.dated ? "date" : "time"));
        }
        if (options.order) {
            scan.refuse(scan.stop,
                        fmt::format("a date in the order {}, as --date-order says", date_orders[order].name));
        }
        stops.push_back(scan.stop);
        if (stops.size() == date_orders.size()) {
            throw Error{Fault::usage, "the dates do not agree on the order of day and month: {}, and {}",
                        scan.cite(stops[0]), scan.cite(stops[1])};
        }
    }
    const std::size_t chosen = options.order ? static_cast<std::size_t>(*options.order) : stops.size();
    const bool by_order = options.order || chosen > 0 || scan.seen.has(rules_out + 1) || scan.seen.has(rules_out + 2);
    scan.column.kind =
        first.dated ? fmt::format("dates{}", by_order ? fmt::format(", in the order {}", date_orders[chosen].name) : "")
                    : "times";
    if (first.yearless) {
        scan.column.notes.emplace_back("Dates without a year are taken to lie in one, so January is first.");
    }
    for (unsigned other = 0; other < date_orders.size() && !options.order; ++other) {
        if (const std::uint64_t row = scan.seen.first[differs + other];
            row != no_row && !scan.seen.has(rules_out + other)) {
            throw Error{Fault::usage,
                        "{}: the date {} is ambiguous, and no other shows which number is the day; --date-order {} or "
                        "--date-order {} settles it",
                        scan.place(row),
                        quote(scan.cell(row)),
                        date_orders[stops.size()].name,
                        date_orders[other].name};
        }
    }
}

/// Short years are taken to lie from 1969 to 2068. Any other choice changes the order only by making them span more,
/// as long as they span under 50 years.
void check_century(ColumnScan& scan) {
    auto least = std::numeric_limits<std::int64_t>::max();
    auto greatest = std::numeric_limits<std::int64_t>::min();
    const auto widen = [&](const Keys& keys) {
        for (std::uint64_t row = 0; row < keys.keys.size(); ++row) {
            if (!keys.is_missing(row)) {
                least = std::min(least, static_cast<std::int64_t>(keys.keys[row]));
                greatest = std::max(greatest, static_cast<std::int64_t>(keys.keys[row]));
            }
        }
    };
    for (std::size_t which = 0; which < scan.parts.count(); ++which) {
        scan.column.only_part ? widen(*scan.column.only_part) : widen(scan.column.read(scan.parts.part(which)));
    }
    if (const std::uint64_t row = scan.seen.first[short_year]; greatest - least > 50 * 365 * microseconds_a_day) {
        throw Error{Fault::usage,
                    "{}: the century of {} is in doubt, because the dates span more than 50 years; "
                    "--first-year gives the earliest that two digits can mean",
                    scan.place(row), quote(scan.cell(row))};
    }
    scan.column.notes.emplace_back("Years of two digits are read as 1969 to 2068; --first-year moves that range.");
}

}  // namespace

void read_dates(ColumnScan& scan) {
    const DateOptions& options = scan.options.dates;
    if (scan.options.type) {
        scan.refuse(scan.first_row, "a number, and -k is for numbers");
    }
    read_in_some_order(scan);
    if (scan.seen.has(zoned) && scan.seen.has(local) && !options.zone) {
        throw Error{Fault::usage,
                    "some times name a zone and some do not: {}, and {}; --zone gives that of the latter, such as UTC "
                    "or +02:00",
                    scan.cite(scan.seen.first[zoned]), scan.cite(scan.seen.first[local])};
    }
    if (scan.seen.has(with_seconds) && scan.seen.has(long_without_seconds)) {
        throw Error{
            Fault::usage,
            "some times may be minutes and seconds, and not hours and minutes: {}, and {}; write them all alike",
            scan.cite(scan.seen.first[long_without_seconds]), scan.cite(scan.seen.first[with_seconds])};
    }
    if (scan.seen.has(short_year) && !options.first_year) {
        check_century(scan);
    }
    if (scan.seen.has(finer)) {
        scan.column.break_tie = [options](std::string_view cell, std::string& bytes) {
            bytes += parse_moment(cell, options).value_or(Moment{}).finer;
        };
    }
}

}  // namespace clsort
