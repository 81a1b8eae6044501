// Reading a column's cells as numbers, dates and times.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

#include "files/cells/numbers.hpp"
#include "helpers/files.hpp"
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

using Cells = std::vector<std::string>;

/// A table of one quoted column, so that the cells are on lines 2 and up.
std::string table_of(const Cells& cells, char delimiter = '\t') {
    std::string text = fmt::format("key{}\n", delimiter);
    for (const std::string& cell : cells) {
        text += fmt::format("\"{}\"{}\n", cell, delimiter);
    }
    return text;
}

TableOptions for_key(const ValueOptions& values) {
    return {true, {}, {"key"}, values};
}

/// Whether the cells, which rise, come out so from the reverse order, and stay reversed when descending.
testing::AssertionResult rise(Cells cells, const ValueOptions& options = {}) {
    std::ranges::reverse(cells);
    Bits order(cells.size());
    std::iota(order.rbegin(), order.rend(), 0);
    const std::string text = table_of(cells);
    const Bits up = sort_text(text, for_key(options)).order;
    const Bits down = sort_text(text, for_key(options), {true}).order;
    if (up != order || !std::ranges::is_sorted(down)) {
        return testing::AssertionFailure() << sort_text(text, for_key(options)).text;
    }
    return testing::AssertionSuccess();
}

std::string refusal(const Cells& cells, const ValueOptions& options = {}, char delimiter = '\t') {
    return error_from([&] { sort_text(table_of(cells, delimiter), for_key(options)); });
}

KeyType type_of(std::string_view text) {
    return sort_text(text).type;
}

TEST(Numbers, TheNarrowestTypeThatHoldsEveryNumber) {
    EXPECT_EQ(type_of("1\n-2147483648\n"), i32);
    EXPECT_EQ(type_of("-1\n2,147,483,648\n"), i64);
    EXPECT_EQ(type_of("1\n18446744073709551615\n"), u64);
    EXPECT_EQ(type_of("1\n2.5\n"), f64);
}

TEST(Numbers, EverySpelling) {
    EXPECT_TRUE(rise({"-inf", "-1e3", "\u22127", "-.5", "0", "1E-2", " +5 ", "\u00A06.", "0x10", "018", "Infinity"}));
    for (const char* text : {"1,5", "--1", "+-1", "1 2", "1e", "-", ".", "0x", "0x-1p1", "0x1p", "0xinf", "0x1p2000",
                             "0x1p-2000", "12abc", "1,23", "12,34,56", "1,234 567", "1,234e5"}) {
        EXPECT_FALSE(parse_number(text)) << text;
    }
}

TEST(Numbers, NoDigitIsIgnored) {
    EXPECT_TRUE(rise({"-9223372036854775808", "9223372036854775806", "9223372036854775807"}));
    EXPECT_TRUE(rise({"-1", "18446744073709551614", "18446744073709551615", "18446744073709551616"}));
    EXPECT_TRUE(rise({"-inf", "-2e999", "-1e999", "-0.10000000000000000002", "-0.1", "0", "1e-999", "2e-999",
                      "9007199254740992", "9007199254740992.5", "9007199254740993", "1e999", "inf"}));
    const std::string close = table_of({"0.10000000000000000002", "0.1", "1e-1", "0.10"});
    EXPECT_EQ(sort_text(close, for_key({})).order, (Bits{1, 2, 3, 0}));
    EXPECT_EQ(sort_text(close, for_key({.type = f64})).order, (Bits{0, 1, 2, 3})) << "a type that is asked for rounds";
}

TEST(Numbers, ANamedTypeMustHoldThem) {
    EXPECT_TRUE(rise({"-1e2", "1.200000000000000000e+01", "127"}, {.type = i8}));
    EXPECT_TRUE(contains(refusal({"1", "300"}, {.type = u8}), "line 3: '300' does not fit the key type u8"));
    for (const auto& [text, type] : {std::pair{"-1", u32}, {"1.5", i32}, {"1e39", f32}, {"1.00000000000000001", i64}}) {
        EXPECT_TRUE(contains(refusal({text}, {.type = type}), "does not fit"));
    }
}

TEST(Numbers, AnyCellMaySettleTheDecimalMark) {
    EXPECT_TRUE(rise({"999", "1,234", "1,234.5", "12,34,567"}));
    EXPECT_TRUE(rise({"999", "1,234", "1,000,000"}));
    EXPECT_TRUE(rise({"-0,5", "1,234", "999", "1.234"}));
    EXPECT_TRUE(rise({"999", "1.234", "1.000.000"}));
    EXPECT_TRUE(rise({"1.234", "2.5", "999"}));
    EXPECT_TRUE(rise({"1,5e2", "999", "1 234", "1\u202F235,5", "1\u00A0236", "1'237"}));
}

TEST(Numbers, ADoubtfulMarkNeedsTheFlag) {
    EXPECT_TRUE(contains(refusal({"999", "1,234"}), "line 2 has '999', and line 3 has '1,234'; their order differs"));
    EXPECT_TRUE(contains(refusal({"999", "1.234"}, {}, ';'), "--decimal point or --decimal comma says which"));
    EXPECT_TRUE(rise({"999", "1,234"}, {.decimal_mark = '.'}));
    EXPECT_TRUE(rise({"1,234", "999", "1.234"}, {.decimal_mark = ','}));
    EXPECT_EQ(sort_text(table_of({"999", "1.234"}, ';'), for_key({.type = f64})).order, (Bits{1, 0}));
    EXPECT_TRUE(contains(refusal({"1.5", "2", "2,5"}), "line 4: '2,5' is not a number like that on line 2, '1.5'"));
    EXPECT_TRUE(contains(refusal({"2,5", "10,5"}, {.decimal_mark = '.'}), "is not a number with a decimal point"));
}

TEST(Numbers, AUnitMustBeTheSameThroughout) {
    EXPECT_TRUE(rise({"-$7", "$-5", "$ 999", "$1,234.50"}));
    EXPECT_TRUE(rise({"9,5 \u20AC", "10 \u20AC"}));
    EXPECT_TRUE(rise({"9%", "10%"}));
    EXPECT_TRUE(contains(refusal({"5 kg", "900 g"}), "line 3: '900 g' is not a number like that on line 2, '5 kg'"));
    EXPECT_TRUE(contains(refusal({"5", "6x"}), "line 3: '6x'"));
}

TEST(Numbers, AccountantsNegatives) {
    EXPECT_TRUE(rise({"(1,640.00)", "(640.00)", "12.50-", "0.00", "5.25"}));
    EXPECT_TRUE(rise({"$(100.00)", "($12.75)", "$3.00"}));
    EXPECT_TRUE(rise({"$3.00", "$4.00"}));
    EXPECT_TRUE(contains(refusal({"1", "2", "(-5)"}), "line 4: '(-5)'"));
}

TEST(Numbers, Sizes) {
    EXPECT_TRUE(rise({"0", "512", "4.0K", "900K", "1010K", "1.0M", "12M", "3.1G", "2T"}));
    EXPECT_TRUE(rise({"64B", "1,5 KiB", "2 MB", "1Gi"}));
    EXPECT_TRUE(contains(refusal({"1K", "12G", "3.1X"}), "line 4: '3.1X' is not a size"));
}

TEST(Numbers, MarksForAMissingValue) {
    EXPECT_EQ(sort_text(table_of({".", "2", "?", "-", "1"}), for_key({})).order, (Bits{4, 1, 0, 2, 3}));
    EXPECT_EQ(sort_text(table_of({"-999", "2", "lost", "1"}),
                        {.delimited = true, .columns = {"key"}, .missing = {"-999", "lost"}})
                  .order,
              (Bits{3, 1, 0, 2}));
}

TEST(Numbers, ManyThatAreEqualAsDoubles) {
    Cells cells{"-" + std::string(30, '7') + "2", "-" + std::string(30, '7') + "1", "1"};
    cells.push_back("1." + std::string(100000, '0') + "1");
    for (int i = 0; i < 20000; ++i) {
        cells.push_back(fmt::format("123456789012345678{:06}", 7 * i));
    }
    EXPECT_TRUE(rise(cells));
}

/// Cents as a text, in one of several styles.
std::string spell(std::int64_t cents, unsigned style) {
    const std::array<std::string, 5> groupers{"", ",", ".", "\u00A0", ""};
    std::string whole = std::to_string(std::abs(cents) / 100);
    for (auto at = static_cast<std::ptrdiff_t>(whole.size()) - 3; at > 0; at -= 3) {
        whole.insert(at, groupers[style]);
    }
    const char* sign = cents < 0 ? "-" : (style == 4 ? "+" : "");
    return style == 4 ? fmt::format("{}{}e-2", sign, std::abs(cents))
                      : fmt::format("{}{}{}{:02}", sign, whole, style < 2 ? '.' : ',', std::abs(cents) % 100);
}

TEST(Numbers, EveryStyleGivesTheSameOrder) {
    std::mt19937_64 random{1};
    for (unsigned round = 0; round < 200; ++round) {
        std::vector<std::int64_t> cents(40);
        std::ranges::generate(cents, [&] { return static_cast<std::int64_t>(random()) >> (1 + random() % 60); });
        std::ranges::sort(cents);
        cents.erase(std::unique(cents.begin(), cents.end()), cents.end());
        Cells cells;
        std::ranges::transform(cents, std::back_inserter(cells),
                               [&](std::int64_t each) { return spell(each, round % 5); });
        ASSERT_TRUE(rise(cells)) << round;
    }
}

TEST(Dates, SpellingsOfOneInstant) {
    constexpr std::int64_t expected = 1583334900;  // 2020-03-04 15:15 UTC
    for (const char* text : {"2020-03-04T15:15",
                             "2020-03-04 15:15:00.000Z",
                             "2020-03-04T17:15:00+02:00",
                             "2020-03-05T00:45+0930",
                             "2020-03-04t10:15-05",
                             "20200304T151500",
                             "2020-W10-3T15:15",
                             "2020W103T1515",
                             "2020-064T15:15",
                             "2020/3/4 3:15 PM",
                             "2020.03.04, 15:15",
                             "4 Mar 2020 15:15",
                             "March 4th, 2020 at 3:15\u202Fp.m.",
                             "Wed, 04 Mar 2020 15:15:00 GMT",
                             "Wed Mar  4 15:15:00 UTC 2020",
                             "04/Mar/2020:15:15:00 +0000",
                             "04-MAR-20 15:15",
                             "Wed, 04 Mar 2020 10:15:00 EST",
                             "Wed Mar 4 16:15:00 2020 +0100",
                             "4. März 2020 16:15 MEZ",
                             "Wed Mar 04 2020 16:15:00 GMT+0100 (Central European Standard Time)",
                             "2020-03-04 16:15:00 +0100 CET",
                             "2020年3月4日 15:15",
                             "4. 3. 2020 15:15"}) {
        const Moment moment = parse_moment(text).value_or(Moment{});
        EXPECT_EQ(moment.instant(moment.days[0].value_or(0), {}), expected * 1000000) << text;
    }
    for (const char* text : {"2020-02-30", "2021-02-29", "2020-13-01", "2021-W53-1", "2021-366", "2020-03-04 25:00",
                             "10:60", "13:00 PM", "Mar 44 2020", "1-2", "1 2 2020", "2020-03-04 10:00 Mars",
                             "09:00-11:00", "Monday", "2020-03-04x", "1.2.3.4", ""}) {
        EXPECT_FALSE(parse_moment(text)) << text;
    }
}

TEST(Dates, OrderByTheInstant) {
    EXPECT_TRUE(rise({"0001-01-01", "1969-12-31T23:59:59", "1970-01", "Feb 1970", "2016-12-31 23:59:59.5",
                      "2016-12-31 23:59:60", "2017-01-01", "9999-12-31"}));
    EXPECT_TRUE(rise({"2020-03-05T01:00+09:00", "2020-03-04T17:00Z", "2020-03-04T13:00-05:00"}));
    EXPECT_TRUE(rise({"2020-03-04T10:00:00.123456", "2020-03-04T10:00:00.12345600001", "2020-03-04T10:00:00.1234561"}));
    EXPECT_TRUE(rise({"12:05 am", "9:00", "11:59:59 AM", "12:00 PM", "24:00"}));
}

TEST(Dates, TimetablesAndLogs) {
    EXPECT_TRUE(rise({"9:05:00", "23:59:59", "25:10:00", "100:00:00"}));
    EXPECT_TRUE(rise({"59:10", "1:02:03"}));
    EXPECT_TRUE(rise({"Feb 29 09:00:00", "Mar  4 15:15:01", "Apr  1 00:00:00"}));
    EXPECT_TRUE(contains(refusal({"Mar  4 15:15", "Mar  4 2020"}), "line 3"));
    EXPECT_TRUE(rise({"[28/Feb/2020:15:15:01", "[04/Mar/2020:15:15:01", "[01/Apr/2020:00:00:00"}));
}

TEST(Dates, AnyCellMaySettleTheDayAndMonth) {
    EXPECT_TRUE(rise({"04/03/2020", "03/04/2020", "13/04/2020"}));
    EXPECT_TRUE(rise({"3/4/2020", "4/3/2020", "4/13/2020"}));
    EXPECT_TRUE(rise({"01.01.2020", "01.02.2020", "02.02.2020"}));
    EXPECT_TRUE(rise({"31.12.99", "01.02.00"}));
    EXPECT_TRUE(rise({"98-12-01", "99-01-02"}));
}

TEST(Dates, DoubtsNameTheFlagThatSettlesThem) {
    EXPECT_TRUE(contains(refusal({"04/03/2020", "03/04/2020"}), "--date-order dmy or --date-order mdy says which"));
    EXPECT_TRUE(contains(refusal({"20-03-25", "21-03-14"}), "--date-order dmy or --date-order ymd"));
    EXPECT_TRUE(rise({"04/03/2020", "03/04/2020"}, {.dates = {DateOrder::dmy}}));
    EXPECT_TRUE(rise({"03/04/2020", "04/03/2020"}, {.dates = {DateOrder::mdy}}));
    EXPECT_TRUE(
        contains(refusal({"13/04/2020", "14/03/2020"}, {.dates = {DateOrder::mdy}}), "is not a date in the order mdy"));
    EXPECT_TRUE(contains(refusal({"13/04/2020", "04/13/2020"}), "'04/13/2020' is not a date like that on line 2"));

    EXPECT_TRUE(contains(refusal({"13/04/55", "13/04/85"}), "--first-year"));
    EXPECT_TRUE(rise({"13/04/55", "13/04/85", "13/04/20"}, {.dates = {{}, 1925}}));

    EXPECT_TRUE(contains(refusal({"2020-03-04T10:00Z", "2020-03-04T11:00"}), "--zone"));
    EXPECT_TRUE(rise({"2020-03-04T11:00", "2020-03-04T10:00Z"}, {.dates = {{}, {}, parse_zone("+02:00")}}));

    EXPECT_TRUE(contains(refusal({"2020-03-04", "2020-02-30"}), "line 3: '2020-02-30' is not a date"));
    EXPECT_TRUE(contains(refusal({"2020-03-04", "10:00"}), "line 3: '10:00' is not a date"));
    EXPECT_TRUE(contains(refusal({"5", "2020-03-04"}), "line 3: '2020-03-04' is not a number"));
}

TEST(Dates, EveryStyleGivesTheSameOrder) {
    using namespace std::chrono;
    constexpr std::array<std::string_view, 12> names{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    std::mt19937 random{1};
    for (const char* style :
         {"{0}-{1:02}-{2:02}", "{2}/{1}/{0}", "{1:02}/{2:02}/{0}", "{2:02}.{1:02}.{0}", "{3} {2}, {0}"}) {
        Cells cells;
        for (sys_days day = 1890y / 1 / 1; day < sys_days{2110y / 1 / 1}; day += days{1 + random() % 40}) {
            const year_month_day date{day};
            const unsigned month{date.month()};
            cells.push_back(
                fmt::format(fmt::runtime(style), int{date.year()}, month, unsigned{date.day()}, names[month - 1]));
        }
        EXPECT_TRUE(rise(cells)) << style;
    }
}

}  // namespace
}  // namespace clsort::test
