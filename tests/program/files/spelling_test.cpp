// Random columns of each kind, in random spellings, give the right order or a stop, and never another order.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

#include "base/text.hpp"
#include "helpers/files.hpp"
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

struct Spelling {
    std::uint64_t values;                             ///< How many it can spell.
    std::function<std::string(std::uint64_t)> spell;  ///< A greater number gives a greater value.
};

std::string grouped(std::uint64_t number, std::string_view separator) {
    std::string digits = std::to_string(number);
    for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) {
        digits.insert(at, separator);
    }
    return digits;
}

/// From 1.0 to 999.9 of each unit in turn.
Spelling scaled(const std::string& format, const std::vector<std::string>& units, char mark = '.') {
    constexpr std::uint64_t each = 9990;
    return {each * units.size(), [=](std::uint64_t n) {
                const std::uint64_t tenths = 10 + n % each;
                return fmt::format(fmt::runtime(format), fmt::format("{}{}{}", tenths / 10, mark, tenths % 10),
                                   units[n / each]);
            }};
}

constexpr std::array<std::string_view, 12> months{"January",   "February", "March",    "April",
                                                  "May",       "June",     "July",     "August",
                                                  "September", "October",  "November", "December"};

/// The arguments are the year, the month, the day, the year's last digits, and the month's name. It spans 40 years.
Spelling dated(const std::string& format) {
    return {14600, [=](std::uint64_t n) {
                using namespace std::chrono;
                const year_month_day date{sys_days{1985y / 1 / 1} + days{n}};
                const unsigned month{date.month()};
                return fmt::format(fmt::runtime(format), int{date.year()}, month, unsigned{date.day()},
                                   int{date.year()} % 100, months.at(month - 1));
            }};
}

std::vector<Spelling> spellings() {
    std::vector<Spelling> all{
        {2'000'000, [](auto n) { return std::to_string(static_cast<std::int64_t>(n) - 1'000'000); }},
        {100'000, [](auto n) { return fmt::format("{}", static_cast<double>(n) / 100); }},
        {100'000,
         [](auto n) { return fmt::format("{:.3e}", static_cast<double>(1000 + n % 9000) * std::pow(10, n / 9000)); }},
        {1000, [](auto n) { return fmt::format("{},{}%", n / 10, n % 10); }},
        scaled("${}{}", {"K", "M", "B"}),
        scaled("{}{}", {"k", "M", "B"}),
        scaled("{} {} €", {"Tsd.", "Mio.", "Mrd."}, ','),
        scaled("{}{}", {"K", "M", "G", "T"}),
        scaled("{} {}", {"kB", "MB", "GB"}),
        scaled("{} {}", {"KiB", "MiB", "GiB"}, ','),
        {12, [](auto n) { return std::string{months.at(n)}; }},
        {12, [](auto n) { return std::string{months.at(n).substr(0, 3)}; }},
        {1440, [](auto n) { return fmt::format("{}:{:02}", n / 60, n % 60); }},
        {1440,
         [](auto n) { return fmt::format("{}:{:02} {}", (n / 60 + 11) % 12 + 1, n % 60, n < 720 ? "AM" : "PM"); }},
        {9000,
         [](auto n) {
             return n < 3600 ? fmt::format("{}:{:02}", n / 60, n % 60)
                             : fmt::format("{}:{:02}:{:02}", n / 3600, n / 60 % 60, n % 60);
         }},
        {9000, [](auto n) { return n < 60 ? fmt::format("{}m", n) : fmt::format("{}h{}m", n / 60, n % 60); }},
        {8000, [](auto n) { return fmt::format("{}.{}.{}", n / 1000, n / 40 % 25, n % 40); }},
        {200, [](auto n) { return fmt::format("v{}.{}", n / 25, n % 25); }},
        {1 << 24, [](auto n) { return fmt::format("{}.{}.100.{}", n >> 16, n >> 8 & 255, n & 255); }},
        {1 << 24, [](auto n) { return fmt::format("2001:db8:{:x}::{:x}", n >> 12, n & 4095); }},
        {40, [](auto n) { return fmt::format("{}-{}", 5 * n, 5 * n + 4); }},
        {480, [](auto n) { return fmt::format("{:.3}-{:02}", months.at(n % 12), (85 + n / 12) % 100); }},
        {160, [](auto n) { return fmt::format("Q{} {}", n % 4 + 1, 1985 + n / 4); }},
    };
    for (const auto& marks : {std::pair{",", '.'}, {".", ','}, {" ", ','}, {"'", '.'}}) {
        all.push_back({3'000'000, [marks](auto n) { return grouped(n, marks.first); }});
        all.push_back({20'000, [marks](auto n) { return grouped(n, marks.first); }});
        all.push_back({3'000'000, [marks](auto n) {
                           return fmt::format("CHF {}{}{:02}", grouped(n / 100, marks.first), marks.second, n % 100);
                       }});
    }
    for (const char* format :
         {"{0}-{1:02}-{2:02}", "{1}/{2}/{0}", "{2:02}/{1:02}/{0}", "{2}.{1}.{0}", "{2:02}.{1:02}.{3:02}",
          "{1:02}/{2:02}/{3:02}", "{2:02}/{1:02}/{3:02}", "{3:02}/{1:02}/{2:02} 10:00:00", "{4} {2}, {0}",
          "{2}-{4:.3}-{3:02}", "{4:.3} {2} 10:00:00 {0} +0100", "{2} {4:.3} {0} 10:00 PST"}) {
        all.push_back(dated(format));
    }
    return all;
}

TEST(Spellings, GiveTheRightOrderOrAStop) {
    const std::vector<Spelling> all = spellings();
    std::mt19937_64 random{1};
    constexpr unsigned rounds = 12000;
    unsigned stops = 0;
    for (unsigned round = 0; round < rounds; ++round) {
        const Spelling& spelling = all[round % all.size()];
        // Values that lie close together leave the most doubt.
        const std::uint64_t spread = std::max<std::uint64_t>(spelling.values >> random() % 8, 2);
        const std::uint64_t least = random() % (spelling.values - spread + 1);
        const char delimiter = std::string_view{",;\t|"}[random() % 4];
        const bool descending = random() % 2 == 0;
        std::vector<std::optional<std::uint64_t>> values(2 + random() % (round % 7 == 0 ? 60 : 6));
        std::string text = fmt::format("name{}key\n", delimiter);
        for (auto& value : values) {
            value = random() % 10 == 0 ? std::nullopt : std::optional{least + random() % spread};
            const std::string cell = value ? spelling.spell(*value) : std::array{"", "NA", "-"}.at(random() % 3);
            text += fmt::format("row{0}{1}{2}{1}\n", delimiter, cell.find(delimiter) != npos ? "\"" : "", cell);
        }
        Bits expected(values.size());
        std::iota(expected.begin(), expected.end(), 0);
        std::ranges::stable_sort(expected, {}, [&](std::uint64_t row) {
            return std::pair{!values[row], descending ? ~values[row].value_or(0) : values[row].value_or(0)};
        });
        try {
            EXPECT_EQ(sort_text(text, {.delimited = true, .columns = {"key"}, .footer_lines = 0}, {descending}).order,
                      expected)
                << text;
        } catch (const Failure& error) {
            ASSERT_TRUE(contains(error.what(), " says which") || contains(error.what(), "--first-month 1")) << text;
            ++stops;
        }
    }
    EXPECT_LT(stops, rounds / 16) << "a stop is safe, but no success";
}

}  // namespace
}  // namespace clsort::test
