// `clsort sort` with several files, compressed ones, large ones, and the flags of other sorts.
#include <sys/xattr.h>

#include "helpers/program.hpp"
#include "trial/generate.hpp"

namespace clsort::test {
namespace {

class Files : public Program {
protected:
    /// A table of 200,000 rows and 4 MB, as t.csv.
    void write_table() const {
        std::string rows = "word,n\n";
        for (std::uint64_t i = 0; i < 200000; ++i) {
            rows += fmt::format("same start {:x},{}\n", mix_bits(i) % 3000, mix_bits(~i) % 1000);
        }
        write("t.csv", rows);
    }
};

TEST_F(Files, TextAgreesWithTheSystemSortInMemoryAndThroughTheDisk) {
    write_table();
    const auto expected = [&](const std::string& flags) {
        return "word,n\n" + output("tail -n +2 t.csv | LC_ALL=C sort -s -t, -k1,1 " + flags);
    };
    EXPECT_TRUE(output("clsort sort t.csv -c word -c n:desc --verify") == expected("-k2,2nr"));
    EXPECT_TRUE(output("mkdir tmp; clsort sort t.csv -c word -c n:desc --memory 2M --temp-dir tmp; ls -A tmp") ==
                expected("-k2,2nr"));
    EXPECT_TRUE(output("gzip <t.csv | clsort sort -c word -u -s --reverse -S 1M") == expected("-u -r"));
    EXPECT_TRUE(contains(output("clsort sort t.csv -c n --memory 2M --explain"), "runs on disk"));
}

TEST_F(Files, AFullTemporaryDiskLeavesTheOldFile) {
    EXPECT_EQ(output("seq 3000000 >n.txt && cp n.txt copy && mkdir tmp"), "");
    EXPECT_TRUE(fails("ulimit -f 40000; clsort sort n.txt -r -o n.txt --memory 20M --temp-dir tmp", 1,
                      "cannot write a temporary file in 'tmp'"));
    EXPECT_EQ(output("cmp n.txt copy && LC_ALL=C ls -A . tmp"), ".:\n.err\n.out\ncopy\nn.txt\ntmp\n\ntmp:\n");
    EXPECT_TRUE(fails("clsort sort n.txt --temp-dir nowhere", 2, "--temp-dir takes a folder"));
    EXPECT_TRUE(fails("clsort sort n.txt --memory 5", 2, "--memory takes 1M or more"));
}

TEST_F(Files, CheckAndExplainNeedNoDevice) {
    write("t.csv", "Report\nk;n\nb;1,5\nb;2\na;3\n");
    EXPECT_EQ(output("clsort sort t.csv -c n --check -d none"), "");
    EXPECT_EQ(output("clsort sort t.csv -c k:desc --check"), "");
    EXPECT_TRUE(fails("clsort sort t.csv -c k --check", 1, "t.csv: line 5 is out of order: 'a;3'"));
    EXPECT_TRUE(fails("clsort sort t.csv -c k -r --check -u", 1, "line 4 is out of order, or a repeat"));
    EXPECT_TRUE(fails("(seq 100000; echo 5) | clsort sort --check --memory 1M", 1, "line 100001 is out"));
    const std::string explained = output("clsort sort t.csv -c n:desc --explain -d none -o t.csv");
    for (const char* line : {"Delimiter:   ';'\n", "Header:      line 2, 'k;n'\n", "Rows:        3, of 2 cells\n",
                             "Column:      2, 'n': numbers with a decimal comma, as f64; descending\n"}) {
        EXPECT_TRUE(contains(explained, line));
    }
    EXPECT_EQ(read("t.csv"), "Report\nk;n\nb;1,5\nb;2\na;3\n");
}

TEST_F(Files, SeveralShareOneHeader) {
    write("a.csv", "# first\nk,n\nx,3\ny,1\nTotal,4");
    write("b.csv", "\xEF\xBB\xBF# second\n\"k\",\"n\"\nz,2");
    write("bare.csv", "w,0\n");
    write("other.csv", "n,k\n1,x\n");
    write("bad.csv", "k,n\nz,2\nz,oops\n");
    EXPECT_EQ(output("touch empty; gzip b.csv; clsort sort a.csv empty b.csv.gz bare.csv -c n"),
              "# first\n# second\nk,n\nw,0\ny,1\nz,2\nx,3\nTotal,4\n");
    EXPECT_TRUE(fails("clsort sort a.csv other.csv -c n", 2, "other.csv: its header, 'n,k', is not that of a.csv"));
    EXPECT_TRUE(fails("clsort sort a.csv bad.csv -c n", 2, "line 3 of bad.csv: 'oops'"));
    EXPECT_EQ(output("seq 2 2 4 >even; seq 1 2 3 | clsort sort even - -o even; cat even"), "1\n2\n3\n4\n");
}

TEST_F(Files, CompressedOnesInAndOut) {
    const std::string sorted = output("seq 300000");
    EXPECT_TRUE(
        output("(seq 150001 300000 | gzip; seq 150000 | gzip) >n.gz; clsort sort n.gz -o n.gz; gzip -dc n.gz") ==
        sorted);
    EXPECT_TRUE(output("clsort sort n.gz -r -o n.zst; clsort sort <n.zst") == sorted);
    EXPECT_TRUE(read("n.zst").starts_with("\x28\xB5\x2F\xFD"));
    EXPECT_EQ(output("clsort sort /dev/null -o none.gz; gzip -dc none.gz"), "");
    for (const std::string name : {"n.gz", "n.zst"}) {
        EXPECT_TRUE(fails("head -c -9 " + name + " | clsort sort", 2, "data is cut short"));
        std::string bytes = read(name);
        bytes[bytes.size() - 2] ^= 1;
        write("damaged", bytes);
        EXPECT_TRUE(
            fails("clsort sort damaged", 2, name == "n.gz" ? "gzip data is damaged" : "zstd data cannot be read"));
    }
    EXPECT_TRUE(
        fails("yes 1 | head -c 9000000 | gzip >one.gz; for i in $(seq 2000); do cat one.gz; done | clsort sort --check",
              2, "expands more than 250 times"));
}

TEST_F(Files, OtherSortsSpellingsGetAHint) {
    write("a.txt", "2\n1\n");
    EXPECT_TRUE(fails("clsort a.txt", 2, "'clsort sort FILE'"));
    EXPECT_TRUE(contains(shell("clsort -s 4 -a host-bitonic <a.txt").err, "run 'clsort sort'"));
    EXPECT_TRUE(fails("printf 'PAR1\\025\\004' | clsort sort", 2, "Parquet"));
}

TEST_F(Files, ANameThatPromisesAnotherFormatIsRefused) {
    write("t.csv", "n\n2\n1\n");
    for (const std::string name : {"out.parquet", "out.npy", "out.tsv"}) {
        EXPECT_TRUE(fails("clsort sort t.csv -o " + name, 2, "'" + name + "' promises something else"));
        EXPECT_FALSE(std::filesystem::exists(folder_ / name));
    }
    EXPECT_EQ(shell("clsort sort t.csv -o out.csv.gz").err, "");
}

// The pipe holds the sort up until the line has been added.
TEST_F(Files, AnInputThatGrowsIsNotReplaced) {
    write("n.txt", "2\n1\n");
    EXPECT_TRUE(fails("mkfifo more; (exec 3>more; echo 9 >>n.txt; echo 5 >&3) & clsort sort n.txt more -o n.txt", 1,
                      "'n.txt' changed while it was sorted"));
    EXPECT_EQ(read("n.txt"), "2\n1\n9\n");
}

// The pipe holds the result up until the input has been overwritten.
TEST_F(Files, AMappedInputThatChangesIsAnError) {
    const Outcome outcome = shell(
        "seq 300000 >n.txt; (clsort sort n.txt -S 1M; echo $? >status) | (read -r first; printf 9 1<>n.txt; cat "
        ">/dev/null)");
    EXPECT_EQ(read("status"), "1\n");
    EXPECT_TRUE(contains(outcome.err, "n.txt: it changed while it was sorted"));
}

TEST_F(Files, MessagesHarmNeitherTheResultNorTheTerminal) {
    write("n.txt", "Title\n2\n1\n");
    EXPECT_EQ(output("clsort sort n.txt 2>/dev/full"), "Title\n1\n2\n");
    EXPECT_EQ(output("clsort sort -o out.txt <n.txt 2>&-; cat out.txt"), "Title\n1\n2\n");
    write("\033[2J", "1\n2\n\xC2\x9B\x9B\xE2\x82\xAC\n");
    EXPECT_TRUE(fails("clsort sort ./?[[]2J", 2, "\\x1b[2J: line 3: '\\xc2\\x9b\\x9b\xE2\x82\xAC'"));
}

TEST_F(Files, PipesThatDoNotBlockAreWaitedFor) {
    write("run.py",
          "import os, sys\nos.set_blocking(0, False)\nos.set_blocking(1, False)\nos.execvp('clsort', ['clsort', "
          "'sort'])\n");
    EXPECT_EQ(output("(sleep 0.3; seq 200000) | python3 run.py | (sleep 1; tail -n 1)"), "200000\n");
}

TEST_F(Files, AReplacedFileKeepsItsAttributes) {
    write("n.txt", "2\n1\n");
    const std::string path = folder_ / "n.txt";
    if (setxattr(path.c_str(), "user.origin", "lab", 3, 0) != 0) {
        GTEST_SKIP() << "this file system has no attributes";
    }
    EXPECT_EQ(output("clsort sort n.txt -o n.txt"), "");
    EXPECT_EQ(getxattr(path.c_str(), "user.origin", nullptr, 0), 3);
}

}  // namespace
}  // namespace clsort::test
