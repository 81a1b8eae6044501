#include "files/cells/dates.hpp"

namespace clsort {
namespace {

struct DateFields {
    std::optional<int> year;
    int month = 1;
    int day = 1;
    std::optional<int> year_day;
    int hour = 0;
    int minute = 0;
    int second = 0;
    std::int64_t fraction = 0;
};

bool take_between(Cursor& cursor, int digits, int least, int most, int& value) {
    cursor.skip_spaces();
    const Field field = cursor.number(digits);
    value = field.value;
    return field.digits > 0 && value >= least && value <= most;
}

bool take_conversion(char letter, Cursor& cursor, const DateOptions& options, DateFields& fields, Moment& moment) {
    switch (letter) {
        case 'Y': return take_between(cursor, 4, 0, 9999, fields.year.emplace());
        case 'y': {
            const Field year = cursor.number(2);
            fields.year = options.full_year(year.value);
            moment.short_year = true;
            return year.digits == 2;
        }
        case 'm': return take_between(cursor, 2, 1, 12, fields.month);
        case 'b':
        case 'B': fields.month = find_month(cursor.word()); return fields.month > 0;
        case 'd':
        case 'e': return take_between(cursor, 2, 1, 31, fields.day);
        case 'j': return take_between(cursor, 3, 1, 366, fields.year_day.emplace());
        case 'a':
        case 'A': return !cursor.word().empty();
        case 'H': return take_between(cursor, 2, 0, 24, fields.hour);
        case 'I': return take_between(cursor, 2, 1, 12, fields.hour);
        case 'p': return take_half_of_day(cursor, fields.hour, moment) && moment.twelve_hours;
        case 'M': return take_between(cursor, 2, 0, 59, fields.minute);
        case 'S': return take_between(cursor, 2, 0, 60, fields.second);
        case 'f': return is_digit(cursor.peek()) && (fields.fraction = take_fraction(cursor, moment)) >= 0;
        case 'z':
        case 'Z': return (moment.zone = take_zone(cursor)).has_value();
        default: return cursor.take("%");
    }
}

}  // namespace

DateFormat::DateFormat(std::string_view format) {
    constexpr std::string_view conversions = "YymbBdejaAHIpMSfzZ%";
    constexpr std::array<std::pair<char, std::string_view>, 4> short_forms{
        {{'F', "%Y-%m-%d"}, {'D', "%m/%d/%y"}, {'T', "%H:%M:%S"}, {'R', "%H:%M"}}};
    for (std::size_t at = 0; at < format.size(); ++at) {
        if (format[at] != '%') {
            format_ += lower(format[at]);
            continue;
        }
        // %-d is %d without a leading zero, which is never needed here.
        at += format.substr(at).starts_with("%-") ? 2 : 1;
        const char letter = at < format.size() ? format[at] : ' ';
        if (const auto* const form = std::ranges::find(short_forms, letter, [](auto each) { return each.first; });
            form != short_forms.end()) {
            format_ += form->second;
        } else if (conversions.find(letter) != npos) {
            format_ += {'%', letter};
        } else {
            throw Failure{Fault::usage, "the date format {} has an unknown {}; after % may come one of {}FDTR",
                          quote(format), quote(std::string{'%', letter}), conversions};
        }
    }
    if (format_.find('%') == npos) {
        throw Failure{Fault::usage, ":date= takes a format such as %d/%m/%Y, not {}", quote(format)};
    }
}

std::optional<Moment> DateFormat::take(Cursor& cursor, const DateOptions& options) const {
    DateFields fields;
    Moment moment;
    for (std::size_t at = 0; at < format_.size(); ++at) {
        if (format_[at] == ' ') {
            cursor.skip_spaces();
        } else if (format_[at] == '%' ? !take_conversion(format_[++at], cursor, options, fields, moment)
                                      : !cursor.take({&format_[at], 1})) {
            return std::nullopt;
        }
    }
    const Days days = fields.year_day ? day_of_year(fields.year.value_or(2000), *fields.year_day - 1)
                      : fields.year   ? days_of(*fields.year, fields.month, fields.day)
                                      : options.yearless_days(fields.month, fields.day);
    moment.days.fill(days);
    moment.dated = true;
    moment.microseconds = (fields.hour * 60 + fields.minute) * 60'000'000LL +
                          std::min<std::int64_t>(fields.second * 1'000'000LL + fields.fraction, 59'999'999);
    return days ? std::optional{moment} : std::nullopt;
}

}  // namespace clsort
