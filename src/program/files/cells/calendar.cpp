#include <array>
#include <chrono>

#include "files/cells/dates.hpp"

namespace clsort {
namespace {

/// Each month's names, English first, and then the short forms that do not start any of them.
constexpr std::array<std::string_view, 12> month_names{
    " january januar janvier enero gennaio janeiro januari jänner ",
    " february februar février fevrier febrero febbraio fevereiro februari ",
    " march märz mars marzo março maart mrz mrt ",
    " april avril abril aprile ",
    " may mai mayo maggio maio mei ",
    " june juni juin junio giugno junho ",
    " july juli juillet julio luglio julho ",
    " august août aout agosto augustus ",
    " september septembre septiembre settembre setembro ",
    " october oktober octobre octubre ottobre outubro ",
    " november novembre noviembre novembro ",
    " december dezember décembre decembre diciembre dicembre dezembro "};

/// Each name, and its minutes ahead of UTC. Those behind it are North America's.
constexpr std::string_view named_zones =
    " z=0 ut=0 utc=0 gmt=0 wet=0 west=60 bst=60 cet=60 cest=120 mez=60 mesz=120 eet=120 eest=180 msk=180 sast=120 "
    "hkt=480 sgt=480 awst=480 jst=540 kst=540 acst=570 acdt=630 aest=600 aedt=660 nzst=720 nzdt=780 est=-300 edt=-240 "
    "cst=-360 cdt=-300 mst=-420 mdt=-360 pst=-480 pdt=-420 akst=-540 akdt=-480 hst=-600 ";

std::optional<Zone> take_zone_name(Cursor& from) {
    Cursor cursor = from;
    const std::string_view word = cursor.take_while(is_letter);
    if (word.empty() || word.size() > 5) {
        return std::nullopt;
    }
    const std::string name = lower(word);
    const std::size_t known = named_zones.find(' ' + name + '=');
    const bool like_a_zone = word.size() >= 3 && word.back() == 'T' && find_month(word) == 0 && !is_weekday(word) &&
                             std::ranges::all_of(word, [](char c) { return c <= 'Z'; });
    if (known == npos && !like_a_zone) {
        return std::nullopt;
    }
    from = cursor;
    Cursor offset{known == npos ? "" : named_zones.substr(known + name.size() + 2)};
    const bool behind = offset.take("-");
    // CST is also China's.
    return Zone{(behind ? -60 : 60) * offset.number().value, known == npos || name == "cst" ? word : "", behind};
}

}  // namespace

Days days_of(int year, int month, int day) {
    using namespace std::chrono;
    const year_month_day date = std::chrono::year{year} / month / day;
    return month <= 12 && day <= 31 && date.ok() ? Days{sys_days{date}.time_since_epoch().count()} : std::nullopt;
}

Days day_of_year(int year, int days) {
    const int day = days_of(year, 1, 1).value_or(0) + days;
    return days >= 0 && day < days_of(year + 1, 1, 1) ? Days{day} : std::nullopt;
}

int find_english_month(std::string_view word) {
    const std::string start = ' ' + lower(word);
    const auto* const found = std::ranges::find_if(month_names, [&](auto names) { return names.starts_with(start); });
    return word.size() >= 3 && found != month_names.end() ? static_cast<int>(found - month_names.begin()) + 1 : 0;
}

int find_month(std::string_view word) {
    if (word.size() < 3 || word.size() > 10) {
        return 0;
    }
    int month = find_english_month(word);
    const std::string start = ' ' + lower(word);
    for (int other = 1; month == 0 && other <= 12 && start != " jui"; ++other) {
        month = month_names.at(other - 1).find(start) != npos ? other : 0;
    }
    return month;
}

bool is_weekday(std::string_view word) {
    constexpr std::string_view names = " monday tuesday wednesday thursday friday saturday sunday";
    return word.size() >= 3 && names.find(' ' + lower(word)) != npos;
}

std::optional<Zone> take_zone(Cursor& from) {
    Cursor cursor = from;
    cursor.skip_spaces();
    std::optional<Zone> zone = take_zone_name(cursor);
    const bool behind = cursor.take("-");
    if (behind || cursor.take("+")) {
        const Field hours = cursor.number(2);
        const bool colon = cursor.take(":");
        const Field minutes = cursor.number(2);
        if (hours.digits < (zone ? 1 : 2) || hours.value > 23 || minutes.value > 59 || is_digit(minutes.after) ||
            (minutes.digits != 2 && (colon || minutes.digits != 0))) {
            return std::nullopt;
        }
        zone = Zone{(behind ? -60 : 60) * (60 * hours.value + minutes.value)};
        // Go writes the zone's name after its offset.
        if (Cursor named = cursor; named.skip_spaces() && take_zone_name(named)) {
            cursor = named;
        }
    }
    from = zone ? cursor : from;
    return zone;
}

std::int64_t parse_zone(std::string_view text) {
    Cursor cursor{text};
    const auto zone = take_zone(cursor);
    if (!zone || !cursor.done() || !zone->unsure.empty()) {
        throw Failure{Fault::usage, "--zone takes UTC or an offset from it, such as +02:00, not {}", quote(text)};
    }
    return zone->seconds;
}

}  // namespace clsort
