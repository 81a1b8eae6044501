// A cell is read in two steps: the time and zone are taken out as they are met, and the numbers and the month's name
// that remain are then matched to the spellings of a date.
#include "formats/dates.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/text.hpp"

namespace clsort {
namespace {

using Days = std::optional<std::int32_t>;

struct Field {
    int value = 0;
    int digits = 0;
    char after = 0;  ///< The character that follows it.
};

class Cursor {
public:
    explicit Cursor(std::string_view text) : text_{text} {}

    [[nodiscard]] bool done() const { return text_.empty(); }
    [[nodiscard]] char peek(std::size_t ahead = 0) const { return ahead < text_.size() ? text_[ahead] : '\0'; }

    /// In any letter case.
    bool take(std::string_view word) {
        if (word.size() > text_.size() ||
            !std::equal(word.begin(), word.end(), text_.begin(), [](char a, char b) { return a == lower(b); })) {
            return false;
        }
        text_.remove_prefix(word.size());
        return true;
    }

    void skip_spaces() {
        while (peek() == ' ' ? take(" ") : (peek() & 0x80) != 0 && (take("\u00A0") || take("\u202F") || take("\xA0"))) {
        }
    }

    template <class Test>
    std::string_view take_while(Test test) {
        const std::string_view taken = text_.substr(0, std::ranges::find_if_not(text_, test) - text_.begin());
        text_.remove_prefix(taken.size());
        return taken;
    }

    Field number(int most_digits = 9) {
        Field field;
        for (; field.digits < most_digits && is_digit(peek()); ++field.digits, text_.remove_prefix(1)) {
            field.value = 10 * field.value + (peek() - '0');
        }
        field.after = peek();
        return field;
    }

private:
    std::string_view text_;
};

/// Leaves the cursor where it was if there is no zone.
std::optional<std::int64_t> take_zone(Cursor& from) {
    Cursor cursor = from;
    cursor.skip_spaces();
    const bool named = cursor.take("z") || cursor.take("utc") || cursor.take("gmt");
    const bool behind = cursor.take("-");
    std::int64_t seconds = 0;
    if (behind || cursor.take("+")) {
        const Field hours = cursor.number(2);
        const bool colon = cursor.take(":");
        const Field minutes = cursor.number(2);
        if (hours.digits < (named ? 1 : 2) || hours.value > 23 || minutes.value > 59 || is_digit(minutes.after) ||
            (minutes.digits != 2 && (colon || minutes.digits != 0))) {
            return std::nullopt;
        }
        seconds = (behind ? -60 : 60) * (60 * hours.value + minutes.value);
    } else if (!named) {
        return std::nullopt;
    }
    from = cursor;
    return seconds;
}

/// Turns the hour of a 12-hour clock into that of a 24-hour one, if AM or PM follows.
bool take_half_of_day(Cursor& from, int& hour) {
    Cursor cursor = from;
    cursor.skip_spaces();
    const bool morning = cursor.take("am") || cursor.take("a.m.");
    if (!morning && !cursor.take("pm") && !cursor.take("p.m.")) {
        return true;
    }
    from = cursor;
    const bool valid = hour >= 1 && hour <= 12;
    hour = hour % 12 + (morning ? 0 : 12);
    return valid;
}

/// Reads 9:05, 09:05:30.25 PM or 090530, and any zone after it.
bool take_time(Cursor& cursor, const DateOptions& options, Moment& moment) {
    Field hour = cursor.number(cursor.peek(3) == ':' && is_digit(cursor.peek(2)) ? 3 : 2);
    const bool colons = cursor.take(":");
    const Field minute = cursor.number(2);
    const bool has_seconds = colons ? cursor.take(":") : is_digit(cursor.peek());
    const Field second = has_seconds ? cursor.number(2) : Field{0, 2};
    std::int64_t fraction = 0;
    if (has_seconds && is_digit(cursor.peek(1)) && (cursor.take(".") || cursor.take(","))) {
        const Field six = cursor.number(6);
        constexpr std::array scales{0, 100000, 10000, 1000, 100, 10, 1};
        fraction = six.value * scales[six.digits];
        moment.finer = cursor.take_while(is_digit);
        moment.finer = moment.finer.substr(0, moment.finer.find_last_not_of('0') + 1);
    }
    if (is_digit(cursor.peek()) || !take_half_of_day(cursor, hour.value) || minute.value > 59 || second.value > 60 ||
        second.digits != 2 || (minute.digits != 2 && (colons || minute.digits != 0 || hour.digits != 2))) {
        return false;
    }
    // A leap second counts as the last instant of its minute.
    const std::int64_t time = (hour.value * 60 + minute.value) * 60'000'000LL +
                              std::min<std::int64_t>(second.value * 1'000'000LL + fraction, 59'999'999);
    const auto zone = cursor.done() ? std::nullopt : take_zone(cursor);
    moment.zoned = zone.has_value();
    moment.microseconds = time - zone.value_or(options.zone.value_or(0)) * 1'000'000;
    moment.overlong = time > microseconds_a_day;
    moment.has_seconds = has_seconds;
    return !moment.overlong || !zone;
}

/// The place, from 1, of the name that starts with these three small letters or more; 0 for none.
template <class Names>
int find_name(const Names& names, std::string_view word) {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
    return word.size() >= 3 && found != names.end() ? static_cast<int>(found - names.begin()) + 1 : 0;
}

constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                  "may",       "june",     "july",     "august",
                                                  "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};

/// What is left of a cell without its time.
struct DateParts {
    std::array<Field, 3> fields{};
    std::size_t count = 0;
    int month = 0;      ///< From its name.
    bool week = false;  ///< ISO's W.
    bool timed = false;
};

bool take_word(Cursor& cursor, const DateOptions& options, DateParts& parts, Moment& moment) {
    const std::string word = lower(cursor.take_while([](char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }));
    if (word == "t" && is_digit(cursor.peek())) {
        return !std::exchange(parts.timed, true) && take_time(cursor, options, moment);
    }
    if (word == "w") {
        return parts.count == 1 && !std::exchange(parts.week, true);
    }
    if (const int month = find_name(months, word); month > 0) {
        return std::exchange(parts.month, month) == 0;
    }
    constexpr std::array<std::string_view, 6> fillers{"st", "nd", "rd", "th", "of", "at"};
    return find_name(weekdays, word) > 0 || (parts.count > 0 && std::ranges::find(fillers, word) != fillers.end());
}

bool starts_time(const Cursor& cursor, std::size_t most_digits) {
    std::size_t digits = 0;
    while (digits < most_digits && is_digit(cursor.peek(digits))) {
        ++digits;
    }
    return digits > 0 && cursor.peek(digits) == ':';
}

bool take_parts(Cursor cursor, const DateOptions& options, DateParts& parts, Moment& moment) {
    if (cursor.peek() == '-') {
        return false;
    }
    while (!cursor.done()) {
        const char next = cursor.peek();
        if (starts_time(cursor, parts.count == 0 && parts.month == 0 ? 3 : 2)) {
            if (std::exchange(parts.timed, true) || !take_time(cursor, options, moment)) {
                return false;
            }
        } else if (is_digit(next)) {
            if (parts.count == parts.fields.size()) {
                return false;
            }
            parts.fields[parts.count++] = cursor.number();
        } else if (next == '-' || next == '/' || next == '.' || next == ',' || next == ':' || next == ' ') {
            cursor.take({&next, 1});
        } else if (!take_word(cursor, options, parts, moment)) {
            return false;
        }
    }
    return true;
}

Days days_of(int year, int month, int day) {
    using namespace std::chrono;
    const year_month_day date = std::chrono::year{year} / month / day;
    return month <= 12 && day <= 31 && date.ok() ? Days{sys_days{date}.time_since_epoch().count()} : std::nullopt;
}

/// The day `days` after the year's first, if it is in that year.
Days day_of_year(int year, int days) {
    const int day = days_of(year, 1, 1).value_or(0) + days;
    return days >= 0 && day < days_of(year + 1, 1, 1) ? Days{day} : std::nullopt;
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
    const bool fits = year.digits == 4 && day.digits <= 2 && parts.count <= 2;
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
        if (a.digits == 4 && b.digits >= 2 && b.digits <= 3) {
            return b.digits == 2 ? days_of(a.value, b.value, 1) : day_of_year(a.value, b.value - 1);
        }
        return a.digits <= 2 && b.digits == 4 ? days_of(b.value, a.value, 1) : std::nullopt;
    }
    const bool year_first = parts.count == 3 && a.digits == 4 && b.digits <= 2 && c.digits <= 2;
    return year_first ? days_of(a.value, b.value, c.value) : std::nullopt;
}

/// Those with a year of two digits, or with the day and month as numbers before the year.
void read_doubtful_date(const DateParts& parts, const DateOptions& options, Moment& moment) {
    const int first_year = options.first_year.value_or(1969);
    const auto year_of = [&](const Field& field) {
        return field.digits == 2 ? first_year + (field.value + 100 - first_year % 100) % 100 : field.value;
    };
    const auto& [a, b, c] = parts.fields;
    auto& [dmy, mdy, ymd] = moment.days;
    const bool year_first = options.order == DateOrder::ymd;
    if (parts.month > 0 && parts.count == 2 && a.digits <= 2 && b.digits == 2) {
        moment.short_year = true;
        dmy = mdy = days_of(year_of(b), parts.month, a.value);
        ymd = year_first ? days_of(year_of(a), parts.month, b.value) : std::nullopt;
    } else if (parts.month == 0 && parts.count == 3 && a.digits <= 2 && b.digits <= 2) {
        moment.short_year = c.digits <= 2;
        if (c.digits == 2 || c.digits == 4) {
            dmy = days_of(year_of(c), b.value, a.value);
            mdy = days_of(year_of(c), a.value, b.value);
        }
        // Unless the user says so, a short year comes first only between hyphens.
        if (a.digits == 2 && c.digits <= 2 && (year_first || a.after == '-')) {
            ymd = days_of(year_of(a), b.value, c.value);
        }
    }
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view text, const DateOptions& options) {
    // Logs put their times in brackets, and a blank may part the closing one from the cell.
    if (text.starts_with('[')) {
        text = text.substr(1, text.size() - (text.ends_with(']') ? 2 : 1));
    }
    Moment moment;
    moment.microseconds = -options.zone.value_or(0) * 1'000'000;
    DateParts parts;
    if (!take_parts(Cursor{text}, options, parts, moment)) {
        return std::nullopt;
    }
    const auto& [a, b, c] = parts.fields;
    if (parts.count == 3 && parts.month == 0 && !parts.week &&
        (a.after != b.after || (a.after != '-' && a.after != '/' && a.after != '.'))) {
        return std::nullopt;
    }
    moment.dated = parts.count > 0 || parts.month > 0;
    // 09:00-11:00 is far more often a span than a time in a zone.
    if (moment.dated ? moment.overlong : text.find('-') != std::string_view::npos) {
        return std::nullopt;
    }
    moment.yearless = parts.timed && parts.month > 0 && parts.count == 1 && a.digits <= 2;
    if (moment.yearless) {
        constexpr int leap_year = 2000;
        moment.days.fill(days_of(leap_year, parts.month, a.value));
    } else if (const Days days = moment.dated ? read_plain_date(parts) : (parts.timed ? Days{0} : std::nullopt)) {
        moment.days.fill(days);
    } else if (!parts.week) {
        read_doubtful_date(parts, options, moment);
    }
    const bool readable = std::ranges::any_of(moment.days, [](const Days& days) { return days.has_value(); });
    return readable ? std::optional{moment} : std::nullopt;
}

std::optional<std::int64_t> parse_zone(std::string_view text) {
    Cursor cursor{text};
    const auto zone = take_zone(cursor);
    return cursor.done() ? zone : std::nullopt;
}

}  // namespace clsort
