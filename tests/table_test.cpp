#include "formats/table.hpp"

#include <random>

#include "rig.hpp"

namespace clsort::test {
namespace {

Table csv(std::string_view text, const char* column) {
    return read_table(text, {true, {}, column});
}

std::string csv_error(std::string_view text, const char* column) {
    return error_from([&] { csv(text, column); });
}

TEST(Text, TheNarrowestTypeThatHoldsEveryNumber) {
    EXPECT_EQ(read_table("1\n-2147483648\n", {}).type, i32);
    EXPECT_EQ(read_table("-1\n2147483648\n", {}).type, i64);
    EXPECT_EQ(read_table("1\n9223372036854775808\n", {}).type, u64);
    EXPECT_EQ(read_table("1\n2.5\n", {}).type, f64);
}

TEST(Text, IntegersAreNeverRoundedSilently) {
    EXPECT_TRUE(contains(error_from([] { read_table("0.5\n9007199254740993\n", {}); }), "line 2"));
    EXPECT_TRUE(contains(error_from([] { read_table("99999999999999999999\n", {}); }), "-k f64"));
    EXPECT_EQ(read_table("0.5\n9007199254740993\n", {false, {}, {}, f64}).keys.size(), 2);
}

TEST(Text, LineEndsMarksAndBlanks) {
    for (const char* text : {"3\n1\n2\n", "3\r\n1\r\n2", "3\r1\r2\r", "\xEF\xBB\xBF 3\n\n+1\t\n \n02\n"}) {
        EXPECT_EQ(elements_of(read_table(text, {}).keys), (Bits{3, 1, 2})) << text;
    }
    EXPECT_EQ(read_table("", {}).rows.size(), 0);
}

TEST(Text, ErrorsNameTheLineAndText) {
    EXPECT_TRUE(contains(error_from([] { read_table("1\n\n1,234\n", {}); }), "line 3: '1,234' is not a number"));
    EXPECT_TRUE(contains(error_from([] {
                             read_table("1\n300\n", {false, {}, {}, u8});
                         }),
                         "line 2: '300' does not fit the key type u8"));
    EXPECT_TRUE(contains(error_from([] { read_table("\xFF\xFE\x31", {}); }), "UTF-16"));
    EXPECT_TRUE(contains(error_from([] { read_table(std::string_view{"1\0", 2}, {}); }), "--format raw"));
}

TEST(Csv, ColumnsByNameOrNumber) {
    for (const char* column : {"year", "YEAR", "2"}) {
        const Table table = csv("name, Year \nb,2001\na,1999\n", column);
        EXPECT_EQ(table.header, "name, Year \n");
        EXPECT_EQ(elements_of(table.keys), (Bits{2001, 1999}));
    }
    EXPECT_EQ(csv("b,2001\na,1999\n", "2").header, "");
    EXPECT_EQ(csv("id,2020\n7,5\n", "2").header, "id,2020\n");
    EXPECT_EQ(elements_of(csv("name,2020\na,5\n", "2020").keys), Bits{5});
}

TEST(Csv, QuotedCellsHoldAnything) {
    const Table table = csv("a,b\n\"x,\"\"y\"\"\nz\",\"7\"\n5\" nail,8\n", "b");
    EXPECT_EQ(table.rows, (std::vector<std::string_view>{"\"x,\"\"y\"\"\nz\",\"7\"\n", "5\" nail,8\n"}));
    EXPECT_EQ(elements_of(table.keys), (Bits{7, 8}));
    EXPECT_TRUE(contains(csv_error("a,b\n\"x\ny\",1\nz,oops\n", "b"), "line 4: 'oops'"));
}

TEST(Csv, DelimitersAreFound) {
    for (const char* text : {"a;b\n1,5;2\n", "a\tb\nx,y\t2\n", "a|b\nx|2\n", "a,b\nx;y,2\n", "1,5;2\n"}) {
        EXPECT_EQ(elements_of(csv(text, "2").keys), Bits{2}) << text;
    }
}

TEST(Csv, EmptyAndNaCellsAreSetApart) {
    const Table table = csv("a,b\nx,\ny,4\nz,NA\nw\n", "b");
    EXPECT_EQ(table.keyed, Bits{1});
    EXPECT_EQ(table.missing, (Bits{0, 2, 3}));
}

TEST(Csv, DoubtsStopTheSort) {
    EXPECT_TRUE(
        contains(csv_error("a,b\n1,2\n", "c"), "no column 'c'; numbers run from 1 to 2, and line 1 has 'a', 'b'"));
    EXPECT_TRUE(contains(csv_error("a,a\n1,2\n", "a"), "several columns"));
    EXPECT_TRUE(contains(csv_error("a,b\n1,234,5\n", "b"), "line 2 has 3 cells"));
    EXPECT_TRUE(contains(csv_error("a,b\n\"x,1\n", "b"), "line 2: a quote is opened"));
    EXPECT_TRUE(contains(csv_error("a;b\nx;1.234\ny;999\n", "b"), "thousands or decimals"));
    EXPECT_EQ(csv("a;b\nx;1.234\ny;2.5\n", "b").type, f64);
    EXPECT_TRUE(contains(error_from([] { read_table("a,b\n", {true}); }), "--column"));
}

TEST(Csv, RandomTextIsReadWholeOrRefused) {
    constexpr std::string_view alphabet = "0123411,,;\"\n\n\r .-e";
    std::mt19937 random{1};
    unsigned accepted = 0;
    for (int round = 0; round < 20000; ++round) {
        std::string text(random() % 16, ' ');
        std::generate(text.begin(), text.end(), [&] { return alphabet[random() % alphabet.size()]; });
        try {
            const Table table = csv(text, "1");
            std::string kept{table.header};
            for (const std::string_view row : table.rows) {
                kept += row;
            }
            for (std::string* each : {&kept, &text}) {
                std::erase_if(*each, [](char c) { return c == ' ' || c == '\n' || c == '\r'; });
            }
            ASSERT_EQ(kept, text);
            ++accepted;
        } catch (const Error& error) {
            ASSERT_EQ(error.fault(), Fault::usage);
        }
    }
    EXPECT_GT(accepted, 5000);
}

}  // namespace
}  // namespace clsort::test
