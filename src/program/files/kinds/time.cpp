// Times of day: 9:05, 21:05:30.5, 9am, and a timetable's 25:10:00.
#include "files/kinds/instants.hpp"

namespace clsort {
namespace {

bool recognises_time(std::string_view cell) {
    const auto moment = parse_moment(cell);
    return moment && !moment->dated;
}

std::vector<Reading> time_readings(const Clues& clues) {
    const DateOptions& options = clues.options.dates;
    const auto read = [=, named = clues.named](std::string_view cell) -> std::optional<Instant> {
        const auto moment = parse_moment(cell, options);
        // 59:10 is minutes and seconds.
        if (!moment || moment->dated || (!named && !moment->has_seconds && moment->microseconds > microseconds_a_day)) {
            return std::nullopt;
        }
        return Instant{*moment, 0, !moment->has_seconds};
    };
    return {instant_reading("", "", options, read)};
}

}  // namespace

const Kind time_kind{"time", "a time", "times", 3, recognises_time, time_readings};

}  // namespace clsort
