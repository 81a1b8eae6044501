// Tables as people have them: each gives the right order, or a stop that names the flag that settles it.
#include "helpers/rule.hpp"

#include "base/arithmetic.hpp"

namespace clsort::test {
namespace {

TEST_F(Rule, MoneyAndScaledCounts) {
    EXPECT_TRUE(rise({"-$2M", "$-", "$980", "$75K", "$8.4M", "$120M", "$1.1B"}));
    EXPECT_TRUE(rise({"EUR 4.00", "EUR 30.00", "EUR 1,200.00"}));
    EXPECT_TRUE(rise({"R$ 9,90", "R$ 10,00", "R$ 1.200,00"}));
    EXPECT_TRUE(rise({"900k €", "1,5 Mio. €", "2 Mrd. €"}));
    EXPECT_TRUE(rise({"750 thousand", "1.2 million", "3 billion"}));
    EXPECT_TRUE(rise({"£500k", "£1.5m", "£2bn"}));
    EXPECT_TRUE(rise({"12K", "300M", "1.5B"}));
    EXPECT_TRUE(rise({"3B", "12K", "300M"}, ":size"));
    EXPECT_TRUE(rise({"12K", "300M", "3B"}, ":amount"));
    EXPECT_TRUE(doubts({"300M", "3B", "12K"}, "-c 'v:size' or -c 'v:amount'"));
    EXPECT_TRUE(doubts({"50k", "50500"}, "as sizes and as amounts"));
    EXPECT_TRUE(doubts({"$5", "€3", "$20"}, "'€3' is not a number like"));
    EXPECT_TRUE(doubts({"250m", "2", "500m"}, "cannot order this column"));
}

TEST_F(Rule, Sizes) {
    EXPECT_TRUE(rise({"0B", "13.3kB", "72.8MB", "999MB", "1.01GB"}));
    EXPECT_TRUE(doubts({"1500 kB", "1.48 MB"}, "-c 'v:size' or -c 'v:size=1000'"));
    EXPECT_TRUE(rise({"1.48 MB", "1500 kB"}, ":size=1000"));
    EXPECT_EQ(output("(sleep 0.2; printf '12M\\tb\\n0\\tc\\n900K\\ta\\n') | clsort sort -hr"),
              "12M\tb\n900K\ta\n0\tc\n");
    EXPECT_TRUE(contains(output("true | clsort sort -h"), "Usage:"));
}

TEST_F(Rule, RangesBoundsAndMarks) {
    EXPECT_TRUE(rise({"<0.001", "0.001", "0.04", ">0.9"}));
    EXPECT_TRUE(rise({"under 5", "5-9", "10-14", "65+"}));
    EXPECT_TRUE(rise({"$5,000 - $9,999.99", "$10,000 to $19,999", "$100,000 or more"}));
    EXPECT_TRUE(rise({"01002", "02134", "02134-1234", "10001"}));
    EXPECT_TRUE(rise({"1999-00", "2011-12", "2012-13"}));
    EXPECT_TRUE(rise({"1st", "2nd", "10th"}));
    EXPECT_TRUE(rise({"0", "1 item", "2 items", "10 items"}));
    EXPECT_TRUE(rise({"2", "10", "#DIV/0!"}));
    EXPECT_TRUE(rise({"2019-12-31", "2020-01-01", "0000-00-00"}));
    EXPECT_TRUE(sorts("t.csv", table_of({"1.5", "NaN", "7"}), "-c v -r", "0312"));
}

TEST_F(Rule, Dates) {
    EXPECT_TRUE(rise({"Sun, 8 Mar 2020 03:10:00 EDT", "Sat, 7 Mar 2020 23:30:00 PST", "Sun, 8 Mar 2020 03:00:00 CDT"}));
    EXPECT_TRUE(rise({"9 Feb 2021 10:00 IST", "1 Mar 2021 09:00 IST"}));
    EXPECT_TRUE(doubts({"9 Feb 2021 10:00 IST", "9 Feb 2021 09:00 GMT"}, "do not tell their offsets"));
    EXPECT_TRUE(doubts({"9 Feb 2021 10:00 IST", "9 Feb 2021 09:00 NPT"}, "do not tell their offsets"));
    EXPECT_TRUE(rise({"Tue Jun 1 23:00:00 2021 +0900", "Tue Jun 1 09:00:00 2021 -0700"}));
    EXPECT_TRUE(rise({"Nov-22", "Dec-22", "Jan-23", "Feb-23"}));
    EXPECT_TRUE(doubts({"Jan-05", "Feb-01"}, "-c 'v:date=%b-%d' or -c 'v:date=%b-%y'"));
    EXPECT_TRUE(rise({"Q4 2019", "Q1 2020", "Q2 2020"}));
    EXPECT_TRUE(rise({"3 janv. 2020", "1 févr. 2020", "15 août 2020"}));
    EXPECT_TRUE(doubts({"18/05/07 08:00:00", "17/11/29 08:00:00"}, "--date-order dmy or --date-order ymd"));
    EXPECT_TRUE(rise({"17/11/29 08:00:00", "18/05/07 08:00:00"}, "':date=%y/%m/%d %H:%M:%S:asc'"));
    EXPECT_TRUE(doubts({"25/12", "01/02", "14/07"}, "-c 'v:date=%d/%m'"));
    EXPECT_TRUE(rise({"01/02", "14/07", "25/12"}, ":date=%d/%m"));
    EXPECT_TRUE(stops("t.csv", table_of({"1"}), "-c v:date=%Q", "unknown '%Q'"));
    EXPECT_TRUE(doubts({"Dec 30 10:00:00", "Jan  2 10:00:00"}, "--first-month"));
    EXPECT_TRUE(rise({"Dec 30 10:00:00", "Jan  2 10:00:00"}, " --first-month 12"));
}

TEST_F(Rule, MonthsTimesAndDurations) {
    EXPECT_TRUE(rise({"Feb", "June", "July", "Sept.", "DECEMBER"}));
    EXPECT_TRUE(rise({"Januar", "März", "Mai", "Oktober"}));
    EXPECT_TRUE(rise({"out", "set"}));
    EXPECT_TRUE(doubts({"May", "June", "July", "Annual"}, "'Annual' is not a month"));
    EXPECT_TRUE(rise({"12 AM", "9am", "12 PM", "1 PM"}));
    EXPECT_TRUE(rise({"250ms", "45s", "90m", "2h15m", "1 day", "10 days", "3 weeks ago"}));
    EXPECT_TRUE(rise({"PT45M", "PT1H5M", "P1DT2H", "P1M"}));
    EXPECT_TRUE(rise({"0:58.4", "41:10", "1:02:03", "2-00:00:01"}));
    EXPECT_TRUE(doubts({"4:05", "1:10:00"}, "-c 'v:time' or -c 'v:duration'"));
    EXPECT_TRUE(rise({"4:05", "1:10:00"}, ":duration"));
}

TEST_F(Rule, VersionsAndAddresses) {
    EXPECT_TRUE(rise({"1.9", "1.10.0-rc2", "1.10.0-rc10", "1.10.0", "1.10.0-3-generic", "1.10.70000", "v2"}));
    EXPECT_TRUE(doubts({"2.8", "2.10", "2.9"}, "-c 'v:num' or -c 'v:version'"));
    EXPECT_TRUE(rise({"2.8", "2.9", "2.10"}, ":version"));
    EXPECT_TRUE(rise({"2.05", "2.10", "2.9"}));
    EXPECT_TRUE(rise({"2.11", "2.9"}));
    EXPECT_TRUE(doubts({"6.1.12", "5.10.20"}, "as dates and as versions"));
    EXPECT_TRUE(rise(
        {"8.8.8.8", "10.0.0.0/8", "10.0.0.2", "10.0.0.11", "172.16.100.200", "::1", "2001:db8::9", "2001:db8::10"}));
}

TEST_F(Rule, WordsAndNumbers) {
    EXPECT_TRUE(rise({"1917", "Brazil", "Casablanca", "Dune"}));
    EXPECT_TRUE(rise({"12 Main Street", "7 Elm Road", "90 High Street"}));
    EXPECT_TRUE(rise({"(020) 7946 0000", "+1 555 010 0000", "555-010-0001"}));
    EXPECT_TRUE(doubts({"12", "refused", "7"}, "-c 'v:num' sorts by value, with any words last"));
    EXPECT_TRUE(sorts("t.csv", table_of({"$12", "refused", "$7", "ask"}), "-c v:num -r -u", "01324"));
    EXPECT_TRUE(doubts({"5 kg", "900 g", "20 kg"}, "'900 g' is not a number like"));
    EXPECT_TRUE(doubts({"5'11", "6'2", "5'9"}, "-c 'v:natural'"));
    EXPECT_TRUE(rise({"cote", "côte", "Côtes", "Łódź", "Lyon", "Ørsted", "Oslo"}, ":alphabetic"));
    EXPECT_TRUE(stops("t.csv", "a,b\nx,2\ny,1\n", "-c a -n", "'x' is not a number"));
}

TEST_F(Rule, ThousandsOrDecimals) {
    EXPECT_TRUE(stops("t.tsv", "a\t204.118\nb\t31.400\nc\t870\n", "-c 2", "--decimal point or --decimal comma"));
    EXPECT_TRUE(sorts("t.tsv", "a\t204.118\nb\t31.400\n", "-c 2", "10"));
    EXPECT_TRUE(rise({"7", "1,001", "1,002", "2,345", "3,456", "4,567", "5,678", "66,789", "777,891"}));
}

TEST_F(Rule, UniqueKeepsOtherSpellings) {
    const std::string text = "code,n\n7,2\n007,1\n7,3\nNA,4\n-,5\nNA,6\n";
    EXPECT_TRUE(sorts("t.csv", text, "-c code -u", "02154"));
    EXPECT_TRUE(sorts("t.csv", text, "-c code:num -u", "0154"));
    EXPECT_TRUE(sorts("t.csv", text, "-c code --last", "02356"));
    EXPECT_TRUE(sorts("t.csv", "a,b\n1,z\n1.0,b\n", "-c a,b -u", "021"));
    EXPECT_TRUE(sorts("t.csv", "who,n\nb,2\na,1\nb,2\n", "-c :text -u", "021"));
    EXPECT_EQ(output("printf 'who,n\\nb,2\\na,1\\nb,2\\n' | clsort sort -c :text -u"), "who,n\na,1\nb,2\n");
    EXPECT_TRUE(contains(shell("clsort sort t.csv -c n -u -o t.csv").err, "Dropped 1 of 3 rows"));
    EXPECT_EQ(output("seq 90000 | awk '{print $1 % 3 \",\" $1}' | clsort sort -c 1 --last -S 1M --top 2"),
              "0,90000\n1,89998\n");
}

TEST_F(Rule, TotalsAreProvedByTheirSums) {
    EXPECT_TRUE(sorts("t.csv", "firm,n\nAgip,90\nEsso,10\nTotal,40\n", "-c n", "0231"));
    EXPECT_TRUE(sorts("t.csv", "mes;n;media\na;2,5;3\nb;4;5\nRazem;6,5;4\n", "-c n -r", "0213"));
    EXPECT_TRUE(sorts("t.csv", "who,n\na,$5\nb,$7\n,$12\n", "-c n -r", "0213"));
    EXPECT_TRUE(sorts("t.csv", "who,n\na,1\nb,2\nc,3\n", "-c n -r", "0321"));
    EXPECT_TRUE(stops("t.csv", "who,n,m\na,11,5\nb,20,7\nc,32,9\nWorld,63,21\n", "-c n",
                      "--footer-lines 0 or --footer-lines 1"));
    EXPECT_TRUE(sorts("du", "4.0K\ta\n2.0M\tb\n2.1M\ttotal\n", "-c 1 -r", "102"));
    EXPECT_TRUE(sorts("n", "5\n2\nTotal: 7\n", "", "102"));
}

TEST_F(Rule, LinesWithAHashAreRowsIfTheyHaveTheirShape) {
    EXPECT_TRUE(sorts("t.csv", "piece,n\n##ly,4\n# of,9\n# a note, no row\nof,1\n", "-c n", "03412"));
    EXPECT_TRUE(sorts("tags", "#rust\n#go\nc\n", "", "102"));
    EXPECT_TRUE(sorts("n", "# made today\n3\n1\n", "", "021"));
    EXPECT_TRUE(sorts("t.txt", "# x y\n3 1\n1 2\n", "-c x", "021"));
    EXPECT_TRUE(sorts("t.csv", "# Staff, 2024\nwho,town\nb,x\na,y\n", "-c who", "0132"));
}

TEST_F(Rule, AHeaderIsProvedOrAskedFor) {
    EXPECT_TRUE(stops("t.csv", "job7,open\njob2,2021-01-05\njob5,2021-02-01\n", "-c 1",
                      "--header-lines 1 or --header-lines 0"));
    EXPECT_TRUE(stops("t.csv", "kim,unknown\nal,31\nbo,45\n", "-c 1", "may be a header or a row"));
    EXPECT_TRUE(stops("n", "plum\nfig\n12\n5\n", "", "--header-lines 2 keeps"));
    EXPECT_TRUE(stops("t.csv", "who,state\nb,open\na,done\nc,open\n", "-c done", "there is no column 'done'"));
    EXPECT_TRUE(sorts("t.csv", "Exported,2024-01-31\nwho,n\nb,2\na,1\n", "-c n", "0132"));
    EXPECT_TRUE(sorts("t.csv", "who,mass,speed\n,kg,m/s\nb,2,1\na,1,2\n", "-c mass", "0132"));
    EXPECT_TRUE(sorts("t.csv", "who,mass\nzed,pending\nb,2\na,1\n", "-c who", "0321"));
    EXPECT_TRUE(sorts("t.txt", "\"mpg\" \"cyl\"\n\"Mazda RX4\" 21 6\n\"Valiant\" 18.1 8\n", "-c mpg", "021"));
    EXPECT_TRUE(sorts("t.tsv", "s1\ts2\ngeneA\t9\t1\ngeneB\t2\t5\n", "-c s1", "021"));
    EXPECT_TRUE(sorts("t.csv", "\"a,b\",a,b\n2,1,1\n1,1,2\n", "-c a,b", "021"));
    EXPECT_TRUE(sorts("t.csv", "who,n\nb,1\na,9\na,10\n", "-c who,n:desc", "0321"));
}

TEST_F(Rule, RulesAndNotesStayInPlace) {
    EXPECT_TRUE(sorts("q", " id | who\n----+-----\n 10 | a\n  2 | b\n(2 rows)\n", "-c id", "01324"));
    EXPECT_TRUE(
        sorts("q", "+----+---+\n| id | w |\n+----+---+\n| 10 | a |\n|  2 | b |\n+----+---+\n", "-c 1", "012435"));
    EXPECT_TRUE(sorts("t.md", "| who | town |\n|:-|:-|\n| b | x |\n| a | y |\n", "-c 1", "0132"));
    EXPECT_TRUE(sorts("t.csv", "who,n,m\nzoe,1,1\nal,2,5\n\nSource: a survey, 2020\n", "-c who", "02134"));
    EXPECT_TRUE(sorts("t.csv", "who,n,m\nzoe,1,1\nal,2,5\nNote: rounded,,\n", "-c who", "0213"));
}

TEST_F(Rule, AlignedColumns) {
    const std::string images =
        "REPOSITORY   TAG      IMAGE ID       CREATED         SIZE\n"
        "web          latest   5d0da3dc9764   3 months ago    1.2GB\n"
        "db           <none>   feb5d9fea6a5   2 weeks ago     231MB\n"
        "cache        7        0e901e68141f   11 months ago   13.3kB\n";
    EXPECT_TRUE(sorts("i", images, "-c SIZE", "0321"));
    EXPECT_TRUE(sorts("i", images, "-c 4", "0213"));
    EXPECT_TRUE(sorts("i", images, "-c 'image id'", "0312"));
    const std::string disks =
        "Filesystem     Size  Used Use% Mounted on\n"
        "/dev/vda1       50G   12G  24% /\n"
        "map auto_home     0     0   0% /My Files\n"
        "tmpfs          512M  4.0K   1% /dev/shm\n";
    EXPECT_TRUE(sorts("d", disks, "-c Use%", "0231"));
    EXPECT_TRUE(sorts("d", disks, "-c 'Mounted on' -r", "0321"));
    EXPECT_TRUE(
        sorts("b", "NAME    SIZE TYPE MOUNTPOINT\nsda     1.8T disk \n├─sda1  512M part /boot\n└─sda2   20G part /\n",
              "-c SIZE", "0231"));
    std::string longer = images;
    for (int row = 0; row < 300; ++row) {
        longer += "app          1        0e901e68141f   5 days ago      1MB\n";
    }
    EXPECT_TRUE(stops("i", longer + "a-name-that-is-too-long 1 0e90 5 days ago  1MB\n", "-c SIZE",
                      "line 305 does not keep to the columns"));
}

TEST_F(Rule, Delimiters) {
    EXPECT_TRUE(sorts("group", "staff:x:50:al,bo\nwheel:x:9:\nusers:x:100:al,bo,cy\n", "-c 3", "102"));
    EXPECT_TRUE(sorts("hits", "main.c:12:int a, b;\nutil.c:3:return x;\n", "-c 2", "10"));
    EXPECT_TRUE(sorts("c", "   1200 404\n    310 200\n     12 500\n", "-c 1", "210"));
    EXPECT_TRUE(sorts("c", "     12 Lyon, FR\n      7 Bern, CH\n", "-c 1", "10"));
    EXPECT_TRUE(sorts("c", "New York, 5\nSan Jose, 3\n", "-c 2", "10"));
    EXPECT_TRUE(sorts("c", "Al Smith,5\nBo Jones,3\n", "-c 2", "10"));
    EXPECT_TRUE(stops("c", "x 12,5\ny 3,75\n", "-c 2", "--delimiter ',' or --delimiter blanks"));
    EXPECT_TRUE(sorts("t.tsv", "who,n\nb,2\na,1\n", "-c n", "021"));
    EXPECT_TRUE(sorts("t.tsv", "a\t9\nb\t1\tlate\tvery\n", "-c 2", "10"));
    EXPECT_TRUE(sorts("t.csv", "who,n\na,9\nb,1,late\n", "-c n", "021"));
    EXPECT_TRUE(stops("t.csv", "who,n\na,9\nb,1,200\n", "-c n", "line 3 has 3 cells"));
}

TEST_F(Rule, LinesThatStartWithAValue) {
    const std::string log = "May  2 10:00:00 host b\nApr 30 23:00:00 host a\nJun  1 01:00:00 host c\n";
    EXPECT_TRUE(sorts("log", log, "-c 1,2,3", "102"));
    EXPECT_TRUE(sorts("log", log, "-c :date", "102"));
    EXPECT_TRUE(stops("log", log, "", "-c ':date' sorts by those; -c ':text'"));
    EXPECT_TRUE(sorts("log", "2020-01-02 10:00 b went up\n2020-01-01 11:00 a went down\n", "", "10"));
    EXPECT_TRUE(sorts("n", "12 May\nnone\n3 June\n100,x\n", "-n", "2031"));
    EXPECT_TRUE(stops("n", "12 ripe red plums\n3 small green figs\n", "", "-c ':num' sorts by those; -c ':text'"));
}

TEST_F(Rule, EmptyValuesOfOneColumnAreRows) {
    write("t.csv", "v\n3\n\n1\n");
    EXPECT_EQ(output("clsort sort t.csv -c v --argsort"), "2\n0\n1\n");
    EXPECT_EQ(output("clsort sort t.csv"), "v\n1\n3\n\n");
}

TEST_F(Rule, SeveralFilesMustAgree) {
    write("a.csv", "name,price\nb,2.5\n");
    write("b.csv", "name;price\nc;1,9\n");
    EXPECT_TRUE(fails("clsort sort a.csv b.csv -c price", 2, "b.csv: its delimiter is ';', and that of a.csv is ','"));
    write("a.csv", "name,city\nb,Oslo\na,Rome\n");
    write("b.csv", "member,village\nc,Lima\nd,Quito\n");
    EXPECT_TRUE(fails("clsort sort a.csv b.csv -c name", 2, "b.csv: "));
    EXPECT_TRUE(fails("clsort sort a.csv b.csv -c 1", 2, "b.csv: "));
    write("a.csv", "k,n");
    write("b.csv", "k,n\r\nb,2\r\na,1\r\n");
    EXPECT_EQ(output("clsort sort a.csv b.csv -c n"), "k,n\r\na,1\r\nb,2\r\n");
}

TEST_F(Rule, BytesGiveWhatGnuSortGives) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        const std::string few{"\n\n\r\r \t#\"\0a1,\xEF\xBB\xBF\xFF", 16};
        std::string bytes{std::array{"", "\x1F\x8B", "\xFF\xFE", "\x93NUMPY"}.at(seed % 4)};
        for (std::uint64_t i = 0; i < (seed % 3 == 0 ? 400000 : 9 * seed); ++i) {
            const std::uint64_t bits = mix_bits(i + (std::uint64_t{seed} << 32));
            bytes += seed % 2 == 0 ? few[bits % few.size()] : static_cast<char>(bits);
        }
        write("t.csv", bytes);
        const std::string flags = std::array{"", "-r", "-u", "-S 1M", "t.csv"}.at(seed % 5);
        EXPECT_TRUE(output("clsort sort --bytes t.csv " + flags) == output("LC_ALL=C sort -s t.csv " + flags)) << seed;
    }
    EXPECT_TRUE(fails("clsort sort --bytes t.csv -c 1", 2, "takes no --column"));
}

}  // namespace
}  // namespace clsort::test
