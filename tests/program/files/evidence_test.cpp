// What proves a reading, what is a doubt, and which advice a stop may give.
#include <fmt/ranges.h>

#include <random>

#include "helpers/rule.hpp"

namespace clsort::test {
namespace {

using Evidence = Rule;
using Column = std::vector<std::string>;

TEST_F(Evidence, AnotherColumnProvesNoDecimalMark) {
    for (const std::string other : {"2.", "1.2", "1,2", "0,57"}) {
        for (const std::string grouped : {"2.590", "2,590"}) {
            EXPECT_TRUE(stops("t.tsv", fmt::format("a\tn\n{0}\t{1}\n{0}\t733\n", other, grouped), "-c n",
                              "--decimal point or --decimal comma"));
        }
    }
    std::string lines = "950 notes.txt\n";
    for (int thousands = 1; thousands < 10; ++thousands) {
        lines.insert(0, fmt::format("{},250 a\n", thousands));
    }
    EXPECT_TRUE(sorts("t", lines, "-n", "9876543210")) << "nor do the words after a number";
    EXPECT_TRUE(rise({"733", "2,590"})) << "a comma between commas groups digits";
}

TEST_F(Evidence, ValuesThatNoKindReadsAreADoubt) {
    for (const Column& cells :
         std::vector<Column>{{"12.5", "BDL", "BDL", "9.1", "BDL", "BDL"},
                             {"ND", "BDL", "12", "trace", "ND", "BDL", "9", "trace"},
                             {"7/13/2018 1:47p", "7/13/2018 9:05a", "7/13/2018 11:00a"},
                             {"Mo., 02.10.2023", "Di., 14.02.2023"},
                             {"2023-10-05 14:15 Europe/Paris", "2023-10-05 09:30 America/New_York"},
                             {"2 października 2023", "14 lutego 2023"},
                             {"lunes, 2 de octubre de 2023", "martes, 14 de febrero de 2023"},
                             {"2023. október 2. hétfő", "2023. február 14. kedd"},
                             {"Spring 2021", "Fall 2020"},
                             {"KSh 1,250.00", "KSh 90.00"},
                             {"KSh 300", "KSh 90"},
                             {"KSh 300.50", "TZS 90.00", "UGX 5,000"},
                             {"KSh 339", "KSh 1,337", "KSh 90", "KSh 2,100"},
                             {"CHF 12.–", "CHF 5.–"},
                             {"from $12", "from $9"},
                             {"'03/04/2020", "'13/01/2021"},
                             {"Mon 14:00", "Tue 9:05"},
                             {"Di 12.06.", "Mo 03.07."},
                             {"١٢", "٩"},
                             {"3.1", "5.9 b", "14.8"},
                             {"T1 2021", "T2 2019"},
                             {"Q1 FY21", "Q2 FY19"},
                             {"1Q21", "2Q19"},
                             {"KW 01/2024", "KW 52/2023"},
                             {"Week ending 05/01/2024", "Week ending 29/12/2023"},
                             {"Aged 10 to 14", "Aged 5 to 9"},
                             {"$900[1]", "$80", "$1000"},
                             {"2MW", "5kW", "9kW"},
                             {"100", "〜500", "300"},
                             {"'12", "'9"},
                             {"≈12", "≈9"},
                             {"3 Stunden 15 Minuten", "12 Stunden 5 Minuten"},
                             {"12.5 ± 0.3", "9.1 ± 0.2"}}) {
        EXPECT_TRUE(doubts(cells, "-c 'v:text'")) << cells.front();
    }
}

TEST_F(Evidence, RareValuesAreFoundAmongAnyNumberOfRemarks) {
    Column cells(100000, "BDL");
    cells[50001] = "12.5";
    cells[70003] = "9.1";
    EXPECT_TRUE(doubts(cells, "--na BDL"));
}

TEST_F(Evidence, SignsAreKnownByTheirClasses) {
    EXPECT_TRUE(rise({"\u201312.1", "\u20145.5", "\uFF0D3", "0.4", "11"}));
    EXPECT_TRUE(rise({"₡90", "₡300", "₡1,250.50"}));
    EXPECT_TRUE(rise({"\u2212$2M", "$.05", "$4.22", "29.95", "$100.00"}));
    EXPECT_TRUE(rise({"KSh -5", "KSh 90.00", "KSh 1,250.00"}, ":num"));
    EXPECT_TRUE(rise({"SKU-9", "SKU-10"}, ":num"));
    EXPECT_TRUE(sorts("t.csv", table_of({"*****", "2", "___", "-1"}), "-c v", "04213"));
}

TEST_F(Evidence, OrdinaryTextNeedsNoFlag) {
    for (const Column& cells :
         std::vector<Column>{{"00:0f:2b:03:04:05", "00:1a:2b:03:04:05", "10:11:12:13:14:1e"},
                             {"0-4", "2-2", "3-1"},
                             {"1:0", "2:1", "3:3"},
                             {"5 ft 11 in", "5 ft 11 in"},
                             {"#112233", "#12ab00", "#445566"},
                             {"10115 Berlin", "80331 München"},
                             {"(555) 123-4567", "555.123.4567"},
                             {"10.1000/18211", "10.1038/s41586"},
                             {"123456@qq.com", "9876@qq.com"},
                             {"Scan 2020-01-31 at 09.15", "Scan 2020-02-01 at 08.00"},
                             {"Board meeting 2021-03-04", "Sales review 2020-01-02"},
                             {"inf", "nan", "pear"},
                             {"12 Angry Men", "1917", "2001: A Space Odyssey", "Alien", "Apollo 13 (1995)"},
                             {"12 Main St, Sydney 2000", "7 George St, Sydney 2000"},
                             {"Room 101", "Room 12", "Room 9"},
                             {"chr1", "chr10", "chr2"},
                             {"E11.9", "I10", "J45.909"},
                             {"/2020/01/02/a.html", "/2020/1/3/b.html"},
                             {"backup-2020-01-02.tar", "report-2019-12-31.pdf"},
                             {"4WD", "4WD", "AWD", "AWD", "FWD", "FWD"},
                             {"2020-01-02 kick-off meeting", "2020-02-01 review"}}) {
        EXPECT_TRUE(rise(cells)) << cells.front();
    }
    Column wines;
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
        wines.push_back(fmt::format("{}erlot {}", letter, 2000 + letter % 7));
    }
    write("wines.csv", table_of(wines));
    EXPECT_EQ(output("clsort sort wines.csv -c v"), table_of(wines));
    EXPECT_TRUE(sorts("t.csv", "n,street\nb,Broadway\nc,5th Avenue\na,42nd Street\n", "-c n", "0312"));
    EXPECT_TRUE(sorts("t.csv", "a,n\nSalt,1\nSugar,3\nTotal fat,30\n", "-c n -r", "0321"));
    EXPECT_TRUE(sorts("words", "pear\nnan\ninf\n", "", "210"));
    EXPECT_TRUE(sorts("t.csv", "Name,Visits,Member\nAnn,12,Guest\nBob,3,Member\n", "-c 2", "021"));
}

TEST_F(Evidence, LinesThatMayBeNoRows) {
    const std::string stock = ",,Stock,2011\n,,North,South\nNr,Name,,\n1,Pens,30,4\n2,Ink,7,12\n3,Tape,12,9\n";
    EXPECT_TRUE(stops("t.csv", stock, "-c 2", "--header-lines 3"));
    EXPECT_TRUE(
        stops("t.csv", "name,weight\nnom,poids\nb,2\na,1\n", "-c name", "--header-lines 2 or --header-lines 1"));
    for (const char* flags : {"-c name", "-c 1", "-c n -r", "-c 1 --header-lines 1"}) {
        EXPECT_TRUE(sorts("t.csv", "name,n\nzoe,3\nann,12\n\uFEFFname,n\r\nmax,7\n", flags, "03241")) << flags;
    }
    EXPECT_TRUE(
        stops("t.csv", "a,n\nx,10\ny,30\nSubtotal,40\nz,-28\nSubtotal,-28\nTotal,12\n", "-c n", "--footer-lines 1"));
    EXPECT_TRUE(stops("t.csv", "a,n\nx,10\ny,30\nTotal,900\n", "-c a", "--footer-lines 0 or --footer-lines 1"));
    EXPECT_TRUE(stops("t.csv", "a,n\nx,70\ny,30\nSubtotal,100\nTax,5\nTotal,105\n", "-c a", "--footer-lines 3"));
    EXPECT_TRUE(stops("t.csv", "a,n\nx,70\ny,30\nTotal,100\nMean,50\n", "-c n", "--footer-lines 2"));
    EXPECT_TRUE(stops("t.csv", "a,n\nx,7\ny,3\nz,4\n\xC8\xF2\xEE\xE3\xEE,14\n", "-c n", "--footer-lines 1"));
    EXPECT_TRUE(sorts("t.md", "|a|n|\n|---|---|\n|y|7|\n|x|3|\n|**Total**|**10**|\n", "-c a", "01324"));
    EXPECT_TRUE(stops("t.csv", "Price,Close\nTicker,X\nDate,\n2020-01-03,2\n2020-01-02,1\n2020-01-04,3\n", "-c Price",
                      "--header-lines 3"));
    EXPECT_TRUE(stops("t.csv", "Town,A,B\n,2020,2021\nx,5,6\ny,1,2\nz,3,9\n", "-c A", "--header-lines 2"));
    EXPECT_TRUE(sorts("t.csv", "a,n\nx,\x96\nz,2\ny,1\n", "-c a -r --footer-lines 0 --header-lines 1", "0231"));
    EXPECT_TRUE(stops("t.csv", "a,n\nx,\x96\nz,2\ny,1\n", "-c a", "may be a header or a row")) << "a dash is no unit";
    EXPECT_TRUE(stops("t.csv", "Country,2021\nPeru,5.5\nChad,1.2\n", "-c 2", "--header-lines 1 or"));
    EXPECT_TRUE(stops("t.csv", "Name,1,2,3\nAnn,5,0,7\nBob,0,4,1\n", "-c 2", "--header-lines 1 or"));
    EXPECT_TRUE(stops("t.csv", "Title\n#,Name,HP\n1,b,45\n2,i,60\n3,a,25\n", "-c HP", "--comment ''"));
    EXPECT_TRUE(sorts("t.csv", "a,n,m\ny,5,1\nb,3,2\n\nFootnotes:\n1,Rounded.\n", "-c a", "021345"));
    EXPECT_TRUE(sorts("t.csv", "a,n,m\ny,5,1\nb,3,2\n,,\nFootnotes,,\n1,Rounded.,\n", "-c a", "021345"));
    EXPECT_TRUE(sorts("t.csv", "a,n,m\ny,5,1\nb,3,2\n\"---\"\n\"Dataset: X\"\n", "-c a", "02134"));
    EXPECT_TRUE(sorts("t.csv", "a,n\nmen,1\ntotal,3\nmen,5\ntotal,30\n", "-c n -r", "04321"));
}

TEST_F(Evidence, ABackslashEscapesOnlyWhereTheRowsShowIt) {
    EXPECT_TRUE(sorts("t.md", "| a | n |\n|---|--:|\n| x | 12 |\n| y \\| z | 7 |\n", "-c n", "0132"));
    EXPECT_TRUE(sorts("t.md", "| a \\| b | n |\n|---|--:|\n| x | 12 |\n| y | 7 |\n", "-c n", "0132"));
    EXPECT_TRUE(sorts("t.csv", "a,n\n\"say \\\"no\\\", twice\",3\n\"5\\\"\",1\n\"x\",2\n", "-c n", "0231"));
    EXPECT_TRUE(sorts("t.csv", "a,n\n\"\\\"B\\\"\",1\n\"A\",2\n", "-c a -r", "021"));
    EXPECT_TRUE(sorts("t.tsv", "a\tn\nx\t3\ny\\\nz\t1\nw\t2\n", "-c n", "02341"));
    EXPECT_TRUE(sorts("t.csv", "a,n\n\"C:\\dir\\\",3\nD:\\,1\n", "-c n", "021"));
}

TEST_F(Evidence, ABarMayBeHalfOfACharacter) {
    // In Shift JIS, the second byte of this syllable is a bar.
    const std::string text = "a|n|m\nx|3|1\n\x83|y|1|2\nz|2|3\n";
    EXPECT_TRUE(stops("t.csv", text, "-c m", "--encoding"));
    EXPECT_TRUE(sorts("t.csv", text, "-c n --encoding CP932", "0231"));
}

TEST_F(Evidence, AdviceRunsWhereOneDoubtHidesAnother) {
    EXPECT_TRUE(stops("t.tsv", "n\tday\n1,234\t03/04/2020\n999\t04/03/2020\n", "-c n -c day",
                      "--decimal point --date-order dmy or --decimal point --date-order mdy"));
    EXPECT_TRUE(stops("t.csv", "it's,n\n5,1\nlost,2\n12,3\n", "-c 1", "--na lost"));
    EXPECT_TRUE(doubts({"Mo., 02.10.2023", "Di., 14.02.2023"}, "-c 'v:date=%a., %d.%m.%Y'"));
    EXPECT_TRUE(stops("t.csv", "id,v\n\"a\",5\nb,7\nc,Room 12\nd,9\ne\n", "-c v", "--na 'Room 12'"));
    EXPECT_TRUE(stops("t", "a^n\nx^2\ny^1\n", "-c n", "--delimiter '^'"));
    EXPECT_TRUE(contains(shell("printf 'v\\n12\\nno\\n7\\n' | clsort sort -c v:desc").err, "-c 'v:num:desc'"));
}

TEST_F(Evidence, NoAdviceComparesUnlikeThings) {
    EXPECT_TRUE(doubts({"01-Feb-22 09.37.42 PM", "01-Feb-22 11.37.42 AM"}, "cannot order this column by its values"));
    EXPECT_TRUE(doubts({"Mon 10:00", "Mon 9:00", "Tue 9:00"}, "cannot order this column by its values"));
    EXPECT_TRUE(doubts({"6 lb 10 oz", "6 lb 2 oz", "11 lb"}, "cannot order this column by its values"));
    const std::vector<Column> units{{" kg", " g"},        {" MB/s", " KB/s"}, {"kg", "g"},
                                    {" miles", " yards"}, {"%", ""},          {" kg net", " g net"},
                                    {" ft 2 in", " m"},   {"m", ""},          {" €", " $"}};
    std::mt19937 random{1};
    for (unsigned round = 0; round < 360; ++round) {
        const Column& unit = units[round % units.size()];
        const bool is_table = round % 2 == 0;
        // In a long column the other unit is rare, and lies outside the sample.
        Column cells(round % 40 < 2 ? 9000 : 3 + random() % 9);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            cells[row] = fmt::format("{}{}{}", row == 0 ? 10 : 1 + random() % 12, random() % 2 == 0 ? ".5" : "",
                                     unit[row == 2 ? 1 : 0]);
        }
        cells[1] = "9" + unit[0];
        const std::string text = is_table ? table_of(cells) : fmt::format("{}\n", fmt::join(cells, "\n"));
        const std::string stop = error_from([&] {
            sort_text(text, {is_table, {}, is_table ? Column{"v"} : Column{}});
        });
        EXPECT_TRUE(contains(stop, "cannot order this column by its values")) << text.substr(0, 200);
    }
}

}  // namespace
}  // namespace clsort::test
