// A cell is read in two steps: the time and zone are taken out as they are met, and the numbers and the month's name
// that remain are then matched to the spellings of a date.
#include "files/cells/dates.hpp"

namespace clsort {
namespace {

/// Reads 9:05, 09:05:30.25 PM, 9am or 090530, and any zone after it.
bool take_time(Cursor& cursor, Moment& moment) {
    Field hour = cursor.number(cursor.peek(3) == ':' && is_digit(cursor.peek(2)) ? 3 : 2);
    const bool colons = cursor.take(":");
    const Field minute = cursor.number(2);
    moment.has_seconds = colons ? cursor.take(":") : is_digit(cursor.peek());
    const Field second = moment.has_seconds ? cursor.number(2) : Field{0, 2};
    const bool has_fraction = moment.has_seconds && is_digit(cursor.peek(1)) && (cursor.take(".") || cursor.take(","));
    const std::int64_t fraction = has_fraction ? take_fraction(cursor, moment) : 0;
    if (is_digit(cursor.peek()) || !take_half_of_day(cursor, hour.value, moment) || minute.value > 59 ||
        second.value > 60 || second.digits != 2 ||
        (minute.digits != 2 && (colons || minute.digits != 0 || (hour.digits != 2 && !moment.twelve_hours)))) {
        return false;
    }
    // A leap second counts as the last instant of its minute.
    moment.microseconds = (hour.value * 60 + minute.value) * 60'000'000LL +
                          std::min<std::int64_t>(second.value * 1'000'000LL + fraction, 59'999'999);
    moment.zone = cursor.done() ? std::nullopt : take_zone(cursor);
    return true;
}

/// What is left of a cell without its time.
struct DateParts {
    std::array<Field, 3> fields{};
    std::size_t count = 0;
    int month = 0;  ///< From its name, or a quarter's first.
    bool month_first = false;
    bool has_no_day = false;  ///< As in Q1 24 and Jan '24.
    bool week = false;        ///< ISO's W.
    bool timed = false;
};

bool take_word(Cursor& cursor, DateParts& parts, Moment& moment) {
    const std::string word = lower(cursor.word());
    if (word == "t" && is_digit(cursor.peek())) {
        return !std::exchange(parts.timed, true) && take_time(cursor, moment);
    }
    if (word == "w") {
        return parts.count == 1 && !std::exchange(parts.week, true);
    }
    const bool quarter = word == "q" && cursor.peek() >= '1' && cursor.peek() <= '4' && !is_digit(cursor.peek(1));
    if (const int month = quarter ? 3 * cursor.number(1).value - 2 : find_month(word); month > 0) {
        parts.month_first = parts.count == 0;
        parts.has_no_day = quarter;
        return std::exchange(parts.month, month) == 0;
    }
    if (parts.count > 0 && (word == "年" || word == "月" || word == "日")) {
        parts.fields.at(parts.count - 1).after = '-';
        return true;
    }
    return is_weekday(word) || (parts.count > 0 && is_listed(" st nd rd th of at de ", word));
}

bool starts_time(Cursor cursor, int most_digits) {
    const Field hour = cursor.number(most_digits);
    if (hour.digits == 0 || hour.after == ':' || (hour.after != ' ' && !is_letter(hour.after))) {
        return hour.digits > 0 && hour.after == ':';
    }
    cursor.skip_spaces();
    return (cursor.take("am") || cursor.take("pm")) && !is_letter(cursor.peek());
}

bool take_part(Cursor& cursor, DateParts& parts, Moment& moment) {
    const char next = cursor.peek();
    if (is_digit(next)) {
        if (starts_time(cursor, parts.count == 0 && parts.month == 0 ? 3 : 2)) {
            return !std::exchange(parts.timed, true) && take_time(cursor, moment);
        }
        if (parts.count == parts.fields.size()) {
            return false;
        }
        parts.fields[parts.count++] = cursor.number();
        // git writes the zone after the year.
        if (parts.timed && !moment.zone && cursor.peek() == ' ' && parts.fields[parts.count - 1].digits == 4) {
            moment.zone = take_zone(cursor);
        }
        return true;
    }
    if (next == '-' || next == '/' || next == '.' || next == ',' || next == ':') {
        return cursor.take({&next, 1});
    }
    if (next == '\'' && parts.month > 0 && parts.count == 0) {
        parts.has_no_day = true;
        return cursor.take("'");
    }
    // JavaScript and Java add the zone's long name.
    if (moment.zone && (next == '(' || next == '[')) {
        cursor.take_while([](char c) { return c != ')' && c != ']'; });
        return (cursor.take(")") || cursor.take("]")) && cursor.done();
    }
    return cursor.skip_spaces() || take_word(cursor, parts, moment);
}

/// A week belongs to the year that has its Thursday.
Days week_date(int year, int week, int weekday) {
    const int first_thursday = (7 - days_of(year, 1, 1).value_or(0) % 7) % 7;
    const Days thursday = day_of_year(year, first_thursday + 7 * (week - 1));
    return thursday && weekday >= 1 && weekday <= 7 ? Days{*thursday + weekday - 4} : std::nullopt;
}

Days read_week_date(const DateParts& parts) {
    const auto& [year, week, day] = parts.fields;
    if (year.digits != 4 || parts.month > 0 || week.digits < 2 || week.digits + day.digits > 3) {
        return std::nullopt;
    }
    return week.digits == 3 ? week_date(year.value, week.value / 10, week.value % 10)
                            : week_date(year.value, week.value, day.digits > 0 ? day.value : 1);
}

Days read_named_date(const DateParts& parts) {
    const bool year_first = parts.fields[0].digits == 4;
    const Field& year = parts.fields[year_first ? 0 : 1];
    const Field& day = parts.fields[year_first ? 1 : 0];
    const bool fits = year.digits == 4 && day.digits <= 2 && parts.count <= (parts.has_no_day ? 1U : 2U);
    return fits ? days_of(year.value, parts.month, day.digits > 0 ? day.value : 1) : std::nullopt;
}

/// The spellings that can be read only one way.
Days read_plain_date(const DateParts& parts) {
    if (parts.week || parts.month > 0) {
        return parts.week ? read_week_date(parts) : read_named_date(parts);
    }
    const auto& [a, b, c] = parts.fields;
    if (parts.count == 1 && a.digits == 8 && parts.timed) {
        return days_of(a.value / 10000, a.value / 100 % 100, a.value % 100);
    }
    if (parts.count == 2 && (a.after == '-' || a.after == '/')) {
        if (a.digits == 4 && b.digits >= 1 && b.digits <= 3) {
            return b.digits <= 2 ? days_of(a.value, b.value, 1) : day_of_year(a.value, b.value - 1);
        }
        return a.digits <= 2 && b.digits == 4 ? days_of(b.value, a.value, 1) : std::nullopt;
    }
    const bool year_first = parts.count == 3 && a.digits == 4 && b.digits <= 2 && c.digits <= 2;
    return year_first ? days_of(a.value, b.value, c.value) : std::nullopt;
}

/// A month's name and one short number, which is a day or a year.
void read_month_and_number(const DateParts& parts, const DateOptions& options, Moment& moment) {
    const Field& number = parts.fields[0];
    moment.yearless = true;
    moment.days.fill(parts.has_no_day ? std::nullopt : options.yearless_days(parts.month, number.value));
    if (parts.month_first && !parts.timed && number.digits == 2 && number.after == 0) {
        moment.month_of_year = days_of(options.full_year(number.value), parts.month, 1);
    }
}

/// Those with a year of two digits, or with the day and month as numbers before the year.
void read_doubtful_date(const DateParts& parts, const DateOptions& options, Moment& moment) {
    const auto year_of = [&](const Field& year) {
        return year.digits == 2 ? options.full_year(year.value) : year.value;
    };
    const auto& [a, b, c] = parts.fields;
    auto& [dmy, mdy, ymd] = moment.days;
    const bool year_first = options.order == DateOrder::ymd;
    if (parts.month > 0 && parts.count == 2 && a.digits <= 2 && b.digits == 2 && !parts.has_no_day) {
        moment.short_year = true;
        dmy = mdy = days_of(year_of(b), parts.month, a.value);
        ymd = year_first ? days_of(year_of(a), parts.month, b.value) : std::nullopt;
    } else if (parts.month == 0 && parts.count == 3 && a.digits <= 2 && b.digits <= 2) {
        moment.short_year = c.digits <= 2;
        if (c.digits == 2 || c.digits == 4) {
            dmy = days_of(year_of(c), b.value, a.value);
            mdy = days_of(year_of(c), a.value, b.value);
        }
        // Between points a short year comes last, unless the user says otherwise.
        if (a.digits == 2 && c.digits <= 2 && (year_first || a.after != '.')) {
            ymd = days_of(year_of(a), b.value, c.value);
        }
    }
}

}  // namespace

std::int64_t take_fraction(Cursor& cursor, Moment& moment) {
    constexpr std::array scales{0, 100000, 10000, 1000, 100, 10, 1};
    const Field six = cursor.number(6);
    moment.finer = cursor.take_while(is_digit);
    moment.finer = moment.finer.substr(0, moment.finer.find_last_not_of('0') + 1);
    return six.value * scales[six.digits];
}

bool take_half_of_day(Cursor& from, int& hour, Moment& moment) {
    Cursor cursor = from;
    cursor.skip_spaces();
    const bool morning = cursor.take("am") || cursor.take("a.m.");
    if ((!morning && !cursor.take("pm") && !cursor.take("p.m.")) || is_letter(cursor.peek())) {
        return true;
    }
    from = cursor;
    moment.twelve_hours = true;
    const bool valid = hour >= 1 && hour <= 12;
    hour = hour % 12 + (morning ? 0 : 12);
    return valid;
}

std::optional<Moment> parse_moment(std::string_view text, const DateOptions& options) {
    // Logs put their times in brackets, and a blank may part the closing one from the cell.
    if (text.starts_with('[')) {
        text = text.substr(1, text.size() - (text.ends_with(']') ? 2 : 1));
    }
    Moment moment;
    DateParts parts;
    for (Cursor cursor{text}; !cursor.done();) {
        if (text.front() == '-' || !take_part(cursor, parts, moment)) {
            return std::nullopt;
        }
    }
    const auto& [a, b, c] = parts.fields;
    if (parts.count == 3 && parts.month == 0 && !parts.week &&
        (a.after != b.after || (a.after != '-' && a.after != '/' && a.after != '.'))) {
        return std::nullopt;
    }
    moment.dated = parts.count > 0 || parts.month > 0;
    // A time after 24:00 belongs in a timetable. 09:00-11:00 is far more often a span than a time in a zone.
    if ((moment.microseconds > microseconds_a_day && (moment.dated || moment.zone)) ||
        (!moment.dated && text.find('-') != npos)) {
        return std::nullopt;
    }
    if (parts.month > 0 && parts.count == 1 && a.digits <= 2) {
        read_month_and_number(parts, options, moment);
    } else if (const Days days = moment.dated ? read_plain_date(parts) : (parts.timed ? Days{0} : std::nullopt)) {
        moment.days.fill(days);
    } else if (!parts.week) {
        read_doubtful_date(parts, options, moment);
    }
    const bool readable = std::ranges::any_of(moment.days, [](const Days& days) { return days.has_value(); });
    return readable || moment.month_of_year ? std::optional{moment} : std::nullopt;
}

}  // namespace clsort
