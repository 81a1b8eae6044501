// Files that could be read in more than one way.
#include "files/records/records.hpp"
#include "helpers/files.hpp"
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

class Reading : public testing::Test {
protected:
    SortedText read(std::string_view text, std::vector<std::string> columns, const SortOptions& wanted = {}) {
        options_.delimited = true;
        options_.columns = std::move(columns);
        return sort_text(text, options_, wanted);
    }

    std::string stop(std::string_view text, const std::string& column) {
        return error_from([&] { read(text, {column}); });
    }

    static std::string repeated(int times, std::string_view line) {
        std::string lines;
        for (int i = 0; i < times; ++i) {
            lines += fmt::format(fmt::runtime(line), i);
        }
        return lines;
    }

    TableOptions options_;
};

TEST_F(Reading, StrayQuotesHoldNoLines) {
    const SortedText counts = read("2 zoo\n1 \"the\n3 and\n2 end\"\n", {"1"}, {true});
    EXPECT_EQ(counts.text, "3 and\n2 zoo\n2 end\"\n1 \"the\n");
    EXPECT_TRUE(contains(counts.notes, "read as plain text"));
    EXPECT_EQ(read("3, \"5 inch\n1,x\n2, \"7 inch\n", {"1"}).order, (Bits{1, 2, 0}));
    EXPECT_EQ(read("id\tsize\n3\t\"big\n1\tsmall\n", {"id"}).order, (Bits{1, 0}));
    // Far beyond the rows that are sampled.
    EXPECT_EQ(read(repeated(5000, "{0} w{0}\n") + "1 \"the\n3 and\n2 end\"\n", {"1"}).order.size(), 5003);
}

TEST_F(Reading, QuotesInDoubtNeedTheFlag) {
    const std::string text = "id\tsize\n3\t\"big\n1\tsmall\n2\t5\"\n0\tx\n";
    EXPECT_TRUE(contains(stop(text, "id"), "line 2: a quote may hold the lines that follow"));
    EXPECT_TRUE(contains(stop("a\tb\tn\nx\ty\t1\n\"big\t5\"\t3\n", "n"), "--quote none"));
    EXPECT_TRUE(contains(read("id,note\n3,\"a\n1,b\"\n2,c\n", {"id"}).notes, "holds lines that look like rows"));
    EXPECT_EQ(read("id\taddress\n3\t\"Main St\nTown\"\n1\tx\n", {"id"}).order, (Bits{1, 0}));
    options_.quote = no_quote;
    EXPECT_EQ(read(text, {"id"}).order, (Bits{3, 1, 2, 0}));
    options_.quote = '"';
    EXPECT_EQ(read(text, {"id"}).order, (Bits{1, 0}));
    options_.quote = '\'';
    EXPECT_EQ(read("a,n\n'x,\ny',2\nz,1\n", {"n"}).order, (Bits{1, 0}));
}

TEST_F(Reading, MetadataDoesNotChooseTheDelimiter) {
    for (const char* line : {"##contig=<ID=c{},length=9>\n", "#id=c{},length=9\n", "id=c{},length=x\n"}) {
        for (const int lines : {25, 1500}) {
            const std::string head = repeated(lines, line) + "#CHROM\tPOS\tID\n";
            for (const char* column : {"2", "POS"}) {
                EXPECT_EQ(read(head + "c1\t30\ta\nc1\t4\tb\n", {column}).text, head + "c1\t4\tb\nc1\t30\ta\n")
                    << line << lines << column;
            }
        }
    }
    EXPECT_TRUE(contains(stop(repeated(25, "limit,{}\n") + "c1\t30\nc1\t4\n", "2"), "--header-lines 25 keeps"));
    options_ = {.delimiter = '\t', .header_lines = 1501};
    EXPECT_EQ(read(repeated(1500, "Remark {}\n") + "CHROM\tPOS\nc1\t30\nc1\t4\n", {"POS"}).order, (Bits{1, 0}));
}

TEST_F(Reading, DelimitersInsideCellsDoNotCount) {
    EXPECT_EQ(read("a;b,2\nc;d,1\n", {"2"}).order, (Bits{1, 0}));
    EXPECT_EQ(
        read("b [04/Mar/2020:15:15:01 +0000] \"x (a; b)\"\na [28/Feb/2020:15:15:01 +0000] \"y (c; d)\"\n", {"2"}).order,
        (Bits{1, 0}));
    EXPECT_EQ(read("full name\nBo B\nAl de la A\nCy\n", {"full name"}).order, (Bits{1, 0, 2}));
}

TEST_F(Reading, AHeaderOfNumbers) {
    EXPECT_EQ(read("name,2019,2020\nal,5,7\ncy,3000,1\n", {"3"}).text, "name,2019,2020\ncy,3000,1\nal,5,7\n");
    EXPECT_EQ(read("al,2019,2020\nbo,1990,1995\n", {"3"}).order, (Bits{1, 0}));
    EXPECT_TRUE(contains(stop("0,1,2\n5,7,1\n", "3"), "line 1 may be a header or a row"));
}

TEST_F(Reading, ARowWithAnOddCellIsNoHeader) {
    EXPECT_EQ(read("5,?\n2,1\n9,4\n", {"1"}).text, "2,1\n5,?\n9,4\n");
    EXPECT_EQ(read("NA,Lima\n7,Oslo\n", {"1"}).text, "7,Oslo\nNA,Lima\n");
    EXPECT_EQ(read("1996,Up\n1994,12 Monkeys\n1995,3M\n", {"1"}).order, (Bits{1, 2, 0}));
    EXPECT_EQ(read("5,lost\n2,1\n9,4\n", {"1"}).text, "2,1\n5,lost\n9,4\n");
}

TEST_F(Reading, HeadersAboveText) {
    EXPECT_EQ(read("who,n\nb,2\na,1\n", {"1"}).text, "who,n\na,1\nb,2\n");
    EXPECT_EQ(read("b,2\na,1\n", {"1"}).text, "a,1\nb,2\n");
    EXPECT_EQ(read("name,city\nbob,Oslo\nal,Lima\n", {"2"}).text, "name,city\nal,Lima\nbob,Oslo\n");
    EXPECT_EQ(read("cyril,Oslo\nbob,Quito\nal,Oslo\n", {"1"}).order, (Bits{2, 1, 0}));
    EXPECT_EQ(read("pear\nred apple\nfig\n", {"1"}).order, (Bits{2, 0, 1}));
    EXPECT_TRUE(contains(stop("cyril,Oslo\nbob,Quito\nal,Lima\n", "1"), "line 1 may be a header or a row"));
}

TEST_F(Reading, CommentsAreNeverRowsAndNeverLost) {
    const std::string text = "c1\t300\n# c1, 10\nc1\t70\n# end\n";
    EXPECT_EQ(read(text, {"2"}, {false, false, 1}).text, "# c1, 10\nc1\t70\n# end\n");
    EXPECT_EQ(sort_text("3\n# x\n1\n").text, "# x\n1\n3\n");
    EXPECT_EQ(read("#ff0,3\nred,1\n#00f,2\n", {"2"}).order, (Bits{1, 2, 0}));
    options_.comments = {{"//", "%"}};
    EXPECT_EQ(read("% \"open\na,n\nx,2\n//y,0\nz,1\n", {"n"}).text, "% \"open\na,n\n//y,0\nz,1\nx,2\n");
    options_.comments.emplace();
    EXPECT_EQ(read("c1\t300\n# c1\nc1\t70\n", {"2"}).order, (Bits{2, 0, 1}));
}

TEST_F(Reading, GenomicFilesNeedNoFlag) {
    const std::string vcf = "##fileformat=VCFv4.2\n##INFO=<ID=A,Description=\"a, b\">\n#CHROM\tPOS\tINFO\n";
    EXPECT_EQ(read(vcf + "X\t5\t\"a\n10\t7\t.\n2\t9\tb\"\n", {"CHROM:natural", "POS"}).order, (Bits{2, 1, 0}));
    EXPECT_EQ(read(vcf + "10\t7\t.\nX\t5\t.\n2\t9\t.\n", {"1", "2"}).order, (Bits{2, 0, 1}));
    EXPECT_EQ(read("##gff-version 3\nc\ta\t9\n###\nc\tb\t1\n##FASTA\n>c\nACGT\n", {"3"}).text,
              "##gff-version 3\n###\nc\tb\t1\nc\ta\t9\n##FASTA\n>c\nACGT\n");
    options_.convention = Convention::genomic;
    EXPECT_EQ(read("track name=\"a b\"\nchr2\t5\t6\n#chr1\t0\t1\nchr1\t3\t9\n", {"2"}).text,
              "track name=\"a b\"\n#chr1\t0\t1\nchr1\t3\t9\nchr2\t5\t6\n");
}

TEST_F(Reading, NamesWithQuotesAndColons) {
    EXPECT_EQ(read("\"size \"\"in\"\"\",b\n2,x\n1,y\n", {"size \"in\""}).order, (Bits{1, 0}));
    const std::string text = "a,a:desc\n1,1\n2,3\n3,2\n";
    EXPECT_EQ(read(text, {"a:desc"}).order, (Bits{0, 2, 1}));
    EXPECT_EQ(read(text, {"a:desc:desc"}).order, (Bits{1, 2, 0}));
    EXPECT_EQ(read(text, {"1:desc"}).order, (Bits{2, 1, 0}));
}

TEST_F(Reading, ALastColumnMayHaveSpaces) {
    const std::string text = "USER PID RSS TIME COMMAND\nroot 1 900 0:01 init splash\nme 7 30 0:00 init -a b\n";
    EXPECT_EQ(read(text, {"RSS"}).order, (Bits{1, 0}));
    EXPECT_EQ(read(text, {"COMMAND"}).order, (Bits{1, 0}));
    EXPECT_EQ(read("total 8\n-rw- 1 me 90 b\n-rw- 1 me 8 a\n", {"4"}).text, "total 8\n-rw- 1 me 8 a\n-rw- 1 me 90 b\n");
    EXPECT_TRUE(contains(stop("name a b\nGemini 4 6\nApollo 11 5 6\n", "a"), "line 3 has 4 cells"));
    EXPECT_TRUE(contains(stop("name city note\nAl Oslo x\nBo B Lima y\n", "city"), "line 3 has 4 cells"));
}

}  // namespace
}  // namespace clsort::test
