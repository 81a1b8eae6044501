#include "helpers/program.hpp"
#include "trial/generate.hpp"

namespace clsort::test {
namespace {

using namespace std::string_literals;

class SortCommand : public Program {
protected:
    static std::string npy(const std::string& descr, std::uint64_t length, const std::string& data) {
        return "\x93NUMPY\1\0\x76\0"s +
               fmt::format("{:<117}\n",
                           fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", descr, length)) +
               data;
    }
};

TEST_F(SortCommand, LinesKeepTheirSpelling) {
    write("n.txt", "1e1\n-inf\n+2.50\nnan\n2.5\n-3");
    EXPECT_EQ(output("clsort sort n.txt --verify"), "-inf\n-3\n+2.50\n2.5\n1e1\nnan\n");
    EXPECT_EQ(output("clsort sort -r < n.txt"), "1e1\n+2.50\n2.5\n-3\n-inf\nnan\n");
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

TEST_F(SortCommand, AFileNeedsNoDriverUnlessADeviceIsNamed) {
    const std::string without = "OCL_ICD_VENDORS=. clsort sort ";
    write("t.csv", "word,n\nb,2\na,2\nc,1\n");
    EXPECT_EQ(output(without + "t.csv -c n -c word"), "word,n\nc,1\na,2\nb,2\n");
    EXPECT_TRUE(fails(without + "t.csv -c n -t all", 3, "OpenCL"));
    EXPECT_TRUE(fails(without + "t.csv -c n -a radix", 3, "OpenCL"));
    EXPECT_EQ(output("seq 2200000 | " + without + "-r | sed -n 1p"), "2200000\n");
}

TEST_F(SortCommand, KeysThatDefeatASampleKeepTheirRows) {
    for (std::size_t which = first_hard_distribution; which < first_real_distribution; ++which) {
        const HostArray keys = generate({i64, 150000}, distributions[which], 1).keys;
        std::string rows;
        for (std::uint64_t i = 0; i < keys.size(); ++i) {
            rows += fmt::format("{}\t{}\tx{:016x}\n", i, static_cast<std::int64_t>(keys[i]), keys[i]);
        }
        write("t.tsv", rows);
        EXPECT_EQ(output("export LC_ALL=C; sort -s -k2,2n t.tsv >numbers && clsort sort t.tsv -c 2 | cmp - numbers && "
                         "sort -s -k3,3 t.tsv >text && clsort sort t.tsv -c 3:text | cmp - text && wc -l <text"),
                  "150000\n")
            << distributions[which].name;
    }
}

TEST_F(SortCommand, AgreesWithTheSystemSort) {
    std::string rows;
    for (std::uint64_t i = 0; i < 100000; ++i) {
        rows += fmt::format("{}\t{}\n", i, static_cast<std::int64_t>(mix_bits(i % 30000)));
    }
    write("t.tsv", rows);
    const std::string expected = output("LC_ALL=C sort -s -k2,2n t.tsv");
    EXPECT_TRUE(output("clsort sort t.tsv -c 2") == expected);
    EXPECT_TRUE(output("clsort sort t.tsv -c 2 -t all") == expected);
    EXPECT_TRUE(output("cat t.tsv | clsort sort -c 2 --device-memory 1M --verify") == expected);
    EXPECT_EQ(output("clsort sort t.tsv -c 2 -c 1 -r --top 9 --verify"),
              output("LC_ALL=C sort -k2,2nr -k1,1nr t.tsv | head -n 9"));
    EXPECT_TRUE(output("(read -r first; clsort sort -c 1) < t.tsv") == output("tail -n +2 t.tsv"));
}

TEST_F(SortCommand, OneOperationCanBeNamed) {
    write("keys", "3\n1\n2\n");
    EXPECT_EQ(output("clsort sort keys -a Sample-CPU"), "1\n2\n3\n");
    EXPECT_TRUE(fails("clsort sort keys -a scan", 2, "scan does not do the job"));
    EXPECT_TRUE(fails("clsort sort /dev/null -a sampel", 2, "unknown algorithm 'sampel'"));
}

TEST_F(SortCommand, ArraysKeepTheirTypeAndByteOrder) {
    write("a.npy", npy(">i2", 3, "\1\0\xFF\xFF\0\2"s));
    EXPECT_EQ(output("clsort sort a.npy"), npy(">i2", 3, "\xFF\xFF\0\2\1\0"s));
    EXPECT_EQ(output("clsort sort --argsort --top 1 < a.npy"), npy("<i8", 1, "\1\0\0\0\0\0\0\0"s));
    EXPECT_TRUE(fails("clsort sort a.npy -k f32", 2, "it holds i16 keys"));
    // 2^127, a NaN and -1. As f16, the first would be a NaN too.
    write("b.npy", npy("<V2", 3, "\0\x7F\xC0\xFF\x80\xBF"s));
    EXPECT_EQ(output("clsort sort b.npy -k bf16"), npy("<V2", 3, "\x80\xBF\0\x7F\xC0\xFF"s));
    EXPECT_TRUE(fails("clsort sort b.npy", 2, "add -k bf16"));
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

TEST_F(SortCommand, FlagsSettleDoubts) {
    write("t.tsv", "when\tn\n-\t-\n03/04/20\t1,234\n04/03/20\t999\n");
    EXPECT_TRUE(fails("clsort sort t.tsv --header-lines 2 -c n", 2, "t.tsv: line 3 has '1,234', and line 4"));
    EXPECT_EQ(output("clsort sort t.tsv --header-lines 2 --argsort -c n --decimal point"), "1\n0\n");
    EXPECT_EQ(output("clsort sort t.tsv --header-lines 2 --argsort -c when --date-order dmy --first-year 2000"),
              "1\n0\n");
}

TEST_F(SortCommand, ADescriptorIsWrittenToAndNotReplaced) {
    write("n.txt", "2\n1\n");
    EXPECT_EQ(output("echo 0 > log && clsort sort n.txt -o /dev/stdout >> log && cat log"), "0\n1\n2\n");
    EXPECT_EQ(output("mkfifo pipe && (clsort sort n.txt -o pipe & cat pipe; wait) && test -p pipe"), "1\n2\n");
}

TEST_F(SortCommand, AFullDiskOrAKillLeavesTheOldFileAndNothingElse) {
    EXPECT_EQ(output("seq 3000000 > n.txt && cp n.txt copy"), "");
    // PoCL writes small files of its own, which the limit must allow.
    EXPECT_TRUE(fails("ulimit -f 20000; clsort sort n.txt -r -o n.txt", 1, "cannot write 'n.txt': File too large"));
    const std::string unharmed = "cmp n.txt copy && LC_ALL=C ls -A";
    EXPECT_EQ(output(unharmed), ".err\n.out\ncopy\nn.txt\n");

    // The kill comes once the result, which is descriptor 4, has begun. If the sort wins that race, it is run again.
    write("kill.sh", R"(
        for try in 1 2 3 4 5; do
            cp copy n.txt
            clsort sort n.txt -r -o n.txt 3>&- 4>&- &
            until grep -qs '^pos:.[1-9]' /proc/$!/fdinfo/4 || ! test -e /proc/$!/fd/1; do :; done
            kill -KILL $!
            wait $!
            status=$?
            tac n.txt | cmp -s - copy || exit $((status != 137))
        done
        exit 1)");
    EXPECT_EQ(output("sh kill.sh && rm kill.sh && " + unharmed), ".err\n.out\ncopy\nn.txt\n");
}

TEST_F(SortCommand, AClosedPipeEndsQuietly) {
    for (const std::string start : {"", "trap '' PIPE; "}) {
        const Outcome outcome = shell("seq 500000 > n.txt; " + start + "clsort sort n.txt -r | head -n 1");
        EXPECT_EQ(outcome.out, "500000\n");
        EXPECT_EQ(outcome.err, "");
    }
}

// The limit on memory would make any large allocation fail, with another message.
TEST_F(SortCommand, HugeClaimsAreRefusedWithoutAllocating) {
    write("huge.npy", npy("<f8", 1ULL << 40, std::string(5000, 'x')));
    write("large.npy", npy("|u1", 1ULL << 29, std::string(5000, 'x')));
    const std::string small = "ulimit -v 200000; ";
    EXPECT_TRUE(fails(small + "clsort sort huge.npy", 2, "cut short"));
    EXPECT_TRUE(fails(small + "cat huge.npy /dev/zero | clsort sort", 2, "would need 8 TiB in"));
    EXPECT_TRUE(fails(small + "truncate -s 400M large.npy; clsort sort large.npy", 2, "cut short"));
    EXPECT_TRUE(
        fails(small + "seq 50000 > n.txt; truncate -s 8T n.txt; clsort sort n.txt", 2, "--temp-dir names another"));
    EXPECT_TRUE(fails(small + "clsort sort /dev/zero", 2, "not text"));
}

TEST_F(SortCommand, ProgressShowsOnATerminalOnly) {
    // The input stays open until the progress shows, however late that is.
    write("slow.sh", "seq 9000; until grep -q Reading screen; do sleep 0.1; done");
    EXPECT_TRUE(contains(output("script -qfec 'timeout 300 sh slow.sh | clsort sort -o n.txt' screen"), "Reading"));
    EXPECT_EQ(output("(seq 9000; sleep 1.5) | clsort sort -o n.txt 2>&1"), "");
}

TEST_F(SortCommand, BadFilesAndFlagsAreNamed) {
    write("n.txt", "2\n1\n");
    EXPECT_TRUE(fails("clsort sort missing.txt", 2, "cannot open 'missing.txt'"));
    EXPECT_TRUE(fails("clsort sort .", 2, "is a folder"));
    EXPECT_TRUE(fails("clsort sort n.txt --format raw", 2, "-k"));
    EXPECT_TRUE(fails("printf abcde | clsort sort --format raw -k i32", 2, "5 bytes are not a whole number"));
    EXPECT_TRUE(fails("clsort sort n.txt --axis 1", 2, "is for a .npy array"));
    EXPECT_TRUE(fails("clsort sort n.txt --format npy --decimal comma", 2, "--decimal is for text"));
    EXPECT_TRUE(fails("clsort sort n.txt --zone Mars", 2, "--zone takes"));
    EXPECT_TRUE(fails("clsort sort n.txt --device-memory 4", 1, "too little device memory"));
    EXPECT_TRUE(fails("clsort sort n.txt -d no-such-device", 3, "no OpenCL device matches"));
    EXPECT_TRUE(fails("clsort sort n.txt -o no/such/folder", 1, "cannot write 'no/such/folder'"));
    EXPECT_TRUE(fails("clsort sort n.txt > /dev/full", 1, "No space left"));
}

}  // namespace
}  // namespace clsort::test
