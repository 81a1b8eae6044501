// Finding the rows, the header and the columns of a text.
#include <random>

#include "helpers/files.hpp"
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

TableOptions by(std::vector<std::string> columns) {
    return {true, {}, std::move(columns)};
}

std::string sorted(std::string_view text, const TableOptions& options = {}) {
    return sort_text(text, options).text;
}

std::string refusal(std::string_view text, const TableOptions& options = {}) {
    return error_from([&] { sort_text(text, options); });
}

TEST(Text, LineEndsMarksAndBlanks) {
    EXPECT_EQ(sorted("3\r\n1\r\n2"), "1\r\n2\r\n3\r\n");
    EXPECT_EQ(sorted("3\r1\r2\r"), "1\r2\r3\r");
    EXPECT_EQ(sorted("\xEF\xBB\xBF\n 3\n\n+1\t\n \n\"02\"\r\n\n"), "\xEF\xBB\xBF+1\t\n\"02\"\r\n 3\n\n\n \n\n");
    EXPECT_EQ(sorted(""), "");
    EXPECT_EQ(sorted("\n \n"), "\n \n");
}

TEST(Text, LinesOfWordsAtTheTopStayThereAndAreMentioned) {
    const SortedText result = sort_text("# Run 7\n\nWeight (kg)\n2\n1\n");
    EXPECT_EQ(result.text, "# Run 7\n\nWeight (kg)\n1\n2\n");
    EXPECT_TRUE(contains(result.notes, "Line 3, 'Weight (kg)', stays first as a heading, with those above it"));
    EXPECT_TRUE(contains(refusal("weight\n2\n", {.header_lines = 0}), "line 1: 'weight' is not a number"));
    EXPECT_TRUE(contains(refusal("1..5\n2\n"), "line 1: '1..5'"));
    EXPECT_TRUE(contains(refusal("5x\n2\n"), "line 2: '2' is not a number like that on line 1, '5x'"));
    EXPECT_TRUE(contains(refusal("a,b\n1,2\n3,4\n"), "choose a column with --column"));
}

TEST(Text, OneLineOfNumbers) {
    EXPECT_EQ(sorted("3 1  -2.5\n"), "-2.5 1 3\n");
    EXPECT_EQ(sorted("300 200 inf\n"), "200 300 inf\n");
    EXPECT_TRUE(contains(refusal("a b c\n3 1 2\n"), "--column"));
    EXPECT_EQ(sorted("5,3,8,1"), "1,3,5,8\n");
    EXPECT_EQ(sorted("[30, 100, 2]\r\n"), "[2, 30, 100]\r\n");
    EXPECT_EQ(sorted("Scores\n2,5; 1,5\n"), "Scores\n1,5; 2,5\n");
    EXPECT_EQ(sorted("2\t1", by({})), "1\t2\n");
    EXPECT_TRUE(contains(refusal("1;,;2"), "item 2: ','"));
    EXPECT_EQ(sort_text("5 3 8", {}, {true, false, 2}).text, "8 5\n");
    EXPECT_EQ(sorted("4 March 2020\n"), "4 March 2020\n");
    EXPECT_TRUE(contains(refusal("5 x 8"), "line 1, item 2: 'x'"));
}

TEST(Text, OneLineThatCouldBeOneNumber) {
    for (const char* text : {"12,5\n", "300,200,100", "2,5 1,5"}) {
        EXPECT_TRUE(contains(refusal(text), "--delimiter ',' says that they part them")) << text;
    }
    EXPECT_EQ(sorted("300,200,100", {true, ','}), "100,200,300\n");
    EXPECT_EQ(sorted("12,5\n", {.values = {.decimal_mark = ','}}), "12,5\n");
    EXPECT_EQ(sorted("2,5 1,5", {.values = {.decimal_mark = ','}}), "1,5 2,5\n");
}

TEST(Csv, ColumnsByNameOrNumber) {
    for (const char* column : {"year", "YEAR", "2"}) {
        const SortedText result = sort_text("name, Year \nb,2001\na,1999\n", by({column}));
        EXPECT_EQ(result.text, "name, Year \na,1999\nb,2001\n");
        EXPECT_EQ(result.notes, "");
    }
    EXPECT_EQ(sorted("b,2001\na,1999\n", by({"2"})), "a,1999\nb,2001\n");
    EXPECT_EQ(sorted("id,2020\n7,5\n", by({"2"})), "id,2020\n7,5\n");
    EXPECT_EQ(sorted("name,2020\na,5\nb,4", by({"2020"})), "name,2020\nb,4\na,5\n");
    EXPECT_EQ(sorted("# x,y\n1,5\n2,4\n", by({"x"})), "# x,y\n1,5\n2,4\n");
    EXPECT_EQ(sorted("a,b", by({"b"})), "a,b\n");
    EXPECT_EQ(sorted("Heat,9\n12 Monkeys,8\n", by({"2"})), "12 Monkeys,8\nHeat,9\n");
    EXPECT_EQ(sorted("place,2020-01-31\nb,2\na,1\n", by({"2"})), "place,2020-01-31\na,1\nb,2\n");
}

TEST(Csv, NamesMatchInAnyCase) {
    for (const std::string header : {"Größe", "GRÖßE", "GRÖSSE", "Gro\u0308ße"}) {
        EXPECT_EQ(sort_text("n," + header + "\nx,2\ny,1\n", by({"größe"})).order, (Bits{1, 0}));
    }
}

TEST(Csv, EachFurtherColumnBreaksTies) {
    const std::string text = "a,b,c\n2,1,p\n,1,q\n1,,r\n1,2.5,s\n2,1,t\n,0,u\n1,2,v\n";
    const SortedText result = sort_text(text, by({"a", "2"}));
    EXPECT_EQ(result.order, (Bits{6, 3, 2, 0, 4, 5, 1}));
    EXPECT_EQ(result.notes,
              "2 rows have an empty or NA cell in column a, which sorts last."
              "1 row has an empty or NA cell in column 2, which sorts last.");
    EXPECT_EQ(sort_text(text, by({"a", "b"}), {true}).order, (Bits{0, 4, 3, 6, 2, 1, 5}));
    EXPECT_EQ(sort_text(text, by({"a", "b"}), {true, false, 3}).order, (Bits{0, 4, 3}));
    EXPECT_EQ(sort_text(text, by({"a", "b"}), {true, false, 6}).order, (Bits{0, 4, 3, 6, 2, 1}));
}

TEST(Csv, QuotedCellsHoldAnything) {
    EXPECT_EQ(sorted("a,b\n\"x,\"\"y\"\"\n\nz\", \"9\" \n\n5\" nail,8\n", by({"b"})),
              "a,b\n5\" nail,8\n\"x,\"\"y\"\"\n\nz\", \"9\" \n");
    EXPECT_TRUE(contains(refusal("a,b\n\"x\ny\",1\nz,oops\n", by({"b"})), "line 4: 'oops'"));
}

TEST(Csv, DelimitersAreFound) {
    for (const char* text : {"a;b\n1,5;2\n0,5;1\n", "a\tb\nx,y\t2\nz\t1\n", "a|b\nx|2\ny|1\n", "a,b\nx;y,2\nz,1\n",
                             "1,5;2\n2,5;1\n", "  x   2\n y\t1\n", "sep=:\na:b\nx:2\ny:1\n", "a,b\nx,2,\ny,1,\n"}) {
        EXPECT_EQ(sort_text(text, by({"2"})).order, (Bits{1, 0})) << text;
    }
    for (const char* text :
         {"     12 pears, ripe\n      3 figs\n      5 red plums\n", "12 a\n3 b\n5 c\n", "unit price\n12,5\n3,5\n5\n",
          "12 000\n3 000\n5 000\n", "n|m\n12|NA\n3|NA\n5|7\n", "12\t1\n3\t\n5\t1\n"}) {
        EXPECT_EQ(sort_text(text, by({"1"})).order, (Bits{1, 2, 0})) << text;
    }
}

TEST(Csv, TitlesStayAboveTheHeader) {
    for (const std::string titles : {"Report\n\n", "Year,,\n,,\n", "Exported,2024-01-31\nBy: me\n", "# a, b, c, d\n"}) {
        for (const char* column : {"year", "3"}) {
            const SortedText result = sort_text(titles + "id,name,year\n1,b,2001\n2,a,1999\n", by({column}));
            EXPECT_EQ(result.text, titles + "id,name,year\n2,a,1999\n1,b,2001\n") << column;
            EXPECT_TRUE(contains(result.notes, "'id,name,year', stays first"));
        }
    }
    EXPECT_EQ(sorted("Report\nb,2\na,1\n", by({"2"})), "Report\na,1\nb,2\n");
    EXPECT_EQ(sorted("x,,\ny,z,\nb,b,2\n", by({"3"})), "b,b,2\nx,,\ny,z,\n") << "sparse rows are no titles";
}

TEST(Csv, TotalsStayLast) {
    const SortedText result = sort_text("a,b\nx,2\ny,1\nTotal:,3\n,\n", by({"b"}), {true});
    EXPECT_EQ(result.text, "a,b\nx,2\ny,1\nTotal:,3\n,\n");
    EXPECT_TRUE(contains(result.notes, "The totals on line 4 stay last"));
    EXPECT_EQ(sorted("total,2\nmen,3\ntotal,1\n", by({"2"})), "total,1\ntotal,2\nmen,3\n");
}

TEST(Csv, FlagsSayWhatStays) {
    const std::string text = "a,b\n-,kg\nx,2\ny,1\nSum,0\nsee,notes\n\n";
    TableOptions options = by({"b"});
    EXPECT_TRUE(contains(refusal(text, options), "--footer-lines 1"));
    options.header_lines = 2;
    options.footer_lines = 1;
    EXPECT_EQ(sorted(text, options), "a,b\n-,kg\nSum,0\ny,1\nx,2\nsee,notes\n\n");
}

TEST(Csv, EmptyAndNaCellsGoLastInBothDirections) {
    for (const bool descending : {false, true}) {
        const SortedText result = sort_text("a,b\nx,\ny,4\nz,NA\nw\nv, #N/A\n", by({"b"}), {descending});
        EXPECT_EQ(result.order, (Bits{1, 0, 2, 3, 4}));
        EXPECT_EQ(result.notes, "4 rows have an empty or NA cell, which sorts last.");
    }
    EXPECT_EQ(sorted("a,b\ny,\nx,\n", by({"b"})), "a,b\ny,\nx,\n");
}

TEST(Csv, DoubtsStopTheSort) {
    EXPECT_TRUE(
        contains(refusal("a,b\n1,2\n", by({"c"})), "no column 'c'; numbers run from 1 to 2, and line 1 has 'a', 'b'"));
    EXPECT_TRUE(contains(refusal("1,2\n3,9\n", by({"9"})), "no column '9'"));
    EXPECT_TRUE(contains(refusal("a,a\n1,2\n", by({"a"})), "several columns"));
    for (const char* column : {"b", "2"}) {
        EXPECT_TRUE(contains(refusal("a,b\n1,234,5\n", by({column})), "line 2 has 3 cells"));
    }
    EXPECT_TRUE(contains(refusal("a b c\n1 2 3\n4 6\n", by({"b"})), "line 3 has 2 cells"));
    EXPECT_TRUE(contains(refusal("a,b\n\"x,1\n", by({"b"})), "line 2: a quote is opened"));
    EXPECT_TRUE(contains(refusal("a,b\n", by({})), "--column"));
}

// Many chunks start inside quotes, and the one bad cell lies far in.
TEST(Csv, ALongFileWithLineBreaksInItsCells) {
    std::string text = "note,n\n";
    std::string expected = text;
    constexpr int rows = 150000;
    const auto row = [](int n) { return fmt::format("\"a\n\"\",1\n{}\n\",{}\n", std::string(n % 40, 'x'), n); };
    for (int i = 0; i < rows; ++i) {
        text += row(i * 7919 % rows);
        expected += row(i);
    }
    EXPECT_TRUE(sorted(text, by({"n"})) == expected);
    EXPECT_TRUE(contains(refusal(text + "x,1y\n" + text, by({"n"})), "line 600002: '1y'"));
}

TEST(AnyBytes, RandomTextIsSortedWholeOrRefused) {
    const std::vector<std::string> parts{"0",  "1",  "23",       "456",   "1",  ",", ",",  ";",       "\"", "\n",
                                         "\n", "\n", "\r",       " ",     "\t", ".", "-",  "e",       "a",  "NA",
                                         "/",  ":",  "2020-03-", "Total", "$",  "B", "# ", "abcdefgh"};
    std::mt19937 random{1};
    unsigned accepted = 0;
    for (int round = 0; round < 20000; ++round) {
        std::string bytes(1, static_cast<char>(random()));
        for (auto length = random() % 14; length > 0; --length) {
            bytes += parts[random() % parts.size()];
        }
        ASSERT_NO_THROW(accepted += check_any_bytes(bytes) ? 1 : 0) << testing::PrintToString(bytes);
    }
    EXPECT_GT(accepted, 3000);
}

}  // namespace
}  // namespace clsort::test
