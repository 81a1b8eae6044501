#include "files/kinds/instants.hpp"

namespace clsort {
namespace {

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
            throw Doubt{{},
                        "the zones' names do not tell their offsets, as +05:30 would: {}, and {}",
                        found.cite(unsure),
                        found.cite(other)};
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
        throw Doubt{{{"zone", "UTC", "or an offset such as +02:00 gives that of the latter"}},
                    "some times name a zone and some do not: {}, and {}",
                    found.cite(zoned),
                    found.cite(zoneless)};
    }
}

Fit judge_instants(const DateOptions& options, Findings& found) {
    check_zones(options, found);
    // Any other century changes the order only by making the dates span more, as long as they span under 50 years.
    if (found.has(short_year) && !options.first_year && found.span() > 50 * 365 * microseconds_a_day) {
        throw Doubt{{{"first-year", "1930", "or another year gives the earliest that two digits can mean"}},
                    "{}, whose century is in doubt, because the dates span more than 50 years",
                    found.cite(short_year)};
    }
    if (found.has(yearless) && !options.first_month && found.span() > 186 * microseconds_a_day) {
        throw Doubt{{{"first-month", "1", "or another number gives the earliest month"}},
                    "{}, and dates without a year may run over New Year",
                    found.cite(yearless)};
    }
    return found.has(contested) && !options.order ? Fit::possible : Fit::sure;
}

}  // namespace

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

}  // namespace clsort
