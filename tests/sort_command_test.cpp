#include "program.hpp"

namespace clsort::test {
namespace {

using namespace std::string_literals;

class SortCommand : public Program {};

TEST_F(SortCommand, LinesKeepTheirSpelling) {
    write("n.txt", "1e1\n-inf\n+2.50\nnan\n2.5\n-3");
    EXPECT_EQ(output("clsort sort n.txt --verify"), "-inf\n-3\n+2.50\n2.5\n1e1\nnan\n");
    EXPECT_EQ(output("clsort sort -r < n.txt"), "nan\n1e1\n+2.50\n2.5\n-3\n-inf\n");
    EXPECT_EQ(output("cat n.txt | clsort sort - --argsort --top 2"), "1\n5\n");
    EXPECT_EQ(output("clsort sort -"), "");
}

TEST_F(SortCommand, WholeRowsMoveWithEveryAlgorithm) {
    write("t.csv", "\xEF\xBB\xBFname,n\r\n\"b\r\nb\",2\r\nnone,\r\na,1\r\nc,2");
    for (const AlgorithmInfo& algorithm : algorithms) {
        const Outcome outcome = shell("clsort sort t.csv -c n -r -a " + std::string{algorithm.name});
        EXPECT_EQ(outcome.out, "\xEF\xBB\xBFname,n\r\n\"b\r\nb\",2\r\nc,2\r\na,1\r\nnone,\r\n") << algorithm.name;
        EXPECT_TRUE(contains(outcome.err, "1 row has an empty or NA cell"));
    }
}

TEST_F(SortCommand, AgreesWithTheSystemSort) {
    std::string rows;
    for (std::uint64_t i = 0; i < 100000; ++i) {
        rows += fmt::format("{}\t{}\n", i, static_cast<std::int64_t>(mix_bits(i % 30000)));
    }
    write("t.tsv", rows);
    EXPECT_TRUE(output("clsort sort t.tsv -c 2") == output("LC_ALL=C sort -s -k2,2n t.tsv"));
}

TEST_F(SortCommand, ArraysKeepTheirTypeAndByteOrder) {
    const auto npy = [](const std::string& descr, int length, const std::string& data) {
        return "\x93NUMPY\1\0\x76\0"s +
               fmt::format("{:<117}\n",
                           fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", descr, length)) +
               data;
    };
    write("a.npy", npy(">i2", 3, "\1\0\xFF\xFF\0\2"s));
    EXPECT_EQ(output("clsort sort a.npy"), npy(">i2", 3, "\xFF\xFF\0\2\1\0"s));
    EXPECT_EQ(output("clsort sort --argsort --top 1 < a.npy"), npy("<i8", 1, "\1\0\0\0\0\0\0\0"s));
    EXPECT_TRUE(fails("clsort sort a.npy -k f32", 2, "it holds i16 keys"));
    EXPECT_EQ(output("printf sort | clsort sort --format raw -k u8"), "orst");
}

TEST_F(SortCommand, OutputMayBeTheInputAndKeepsItsMode) {
    write("n.txt", "2\n1\n");
    EXPECT_EQ(output("chmod 640 n.txt && ln -s n.txt link && clsort sort n.txt -o link && cat n.txt && stat -c %a "
                     "n.txt && readlink link"),
              "1\n2\n640\nn.txt\n");
    EXPECT_EQ(output("clsort sort n.txt -r -o /dev/stdout | cat"), "2\n1\n");
}

TEST_F(SortCommand, AFailureLeavesTheOldFile) {
    write("bad.txt", "2.5\noops\n");
    write("wide.txt", "2.5\n1\n");
    write("old.txt", "precious");
    EXPECT_TRUE(fails("clsort sort bad.txt -o old.txt", 2, "bad.txt: line 2: 'oops'"));
    EXPECT_TRUE(fails("clsort sort wide.txt -a bitonic -o old.txt", 2, "not f64"));
    EXPECT_EQ(output("cat old.txt; ls -A | grep -c clsort || true"), "precious0\n");
}

TEST_F(SortCommand, BadFilesAndFlagsAreNamed) {
    write("n.txt", "2\n1\n");
    EXPECT_TRUE(fails("clsort sort missing.txt", 2, "cannot open 'missing.txt'"));
    EXPECT_TRUE(fails("clsort sort .", 2, "is a folder"));
    EXPECT_TRUE(fails("clsort sort n.txt n.txt", 2, "unexpected argument"));
    EXPECT_TRUE(fails("clsort sort n.txt --format raw", 2, "-k"));
    EXPECT_TRUE(fails("clsort sort n.txt -c 1 -c 2", 2, "one --column"));
    EXPECT_TRUE(fails("clsort sort n.txt -o no/such/folder", 1, "cannot write 'no/such/folder'"));
    EXPECT_TRUE(fails("clsort sort n.txt > /dev/full", 1, "No space left"));
}

}  // namespace
}  // namespace clsort::test
