// Files that are unusual, cut short or hard to replace, and the cap on memory.
#include "base/text.hpp"
#include "support/program.hpp"

namespace clsort::test {
namespace {

class Safety : public Program {
protected:
    /// The peak of the memory of `clsort sort` with these arguments, in MiB above that for a tiny file.
    [[nodiscard]] int peak(const std::string& arguments, const std::string& device = "",
                           const std::string& environment = "") const {
        const auto measure = [&](const std::string& words) {
            const std::string line =
                fmt::format("{} /usr/bin/time -f %M -o peak clsort sort {} {}", environment, device, words);
            // The first run may compile kernels.
            return std::stoi(output(fmt::format("{0} >result && {0} >result && cat peak", line)));
        };
        write("tiny.bin", "43218765");
        const int least = measure("tiny.bin -k u32");
        return (measure(arguments) - least) / 1024;
    }

    void write_variants() const {
        std::string text = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n";
        for (int row = 0; row < 60000; ++row) {
            text += fmt::format("{}\t{}\t.\tA\tC\t.\t.\t.\n", 1 + row % 2, 1 + row * 7919 % 60000);
        }
        write("w.vcf", text);
    }
};

TEST_F(Safety, BgzfStaysBgzfThatTabixIndexes) {
    write_variants();
    EXPECT_EQ(
        output("clsort sort w.vcf -c 1 -c 2 >sorted && clsort sort w.vcf -c 1 -c 2 -o x.vcf.bgz && bgzip w.vcf && "
               "clsort sort w.vcf.gz -c 1 -c 2 -o w.vcf.gz && cmp w.vcf.gz x.vcf.bgz && bgzip -t w.vcf.gz && "
               "gzip -dc w.vcf.gz | cmp - sorted && tabix -p vcf w.vcf.gz && tabix w.vcf.gz 1:1-100 | wc -l"),
        "50\n");
}

TEST_F(Safety, AStreamThatIsCutShortIsAnError) {
    write_variants();
    EXPECT_TRUE(fails("bgzip -c w.vcf | head -c -28 >cut.gz; clsort sort cut.gz -c 1", 2, "BGZF data is cut short"));
    for (const char* size : {"0", "2"}) {
        EXPECT_TRUE(fails(fmt::format("gzip -c w.vcf | head -c {} >cut.gz; clsort sort cut.gz", size), 2, "cut short"));
    }
    EXPECT_EQ(output("(echo 2 | bgzip; echo 3 | bgzip; echo 1 | gzip) | clsort sort"), "1\n2\n3\n");
}

TEST_F(Safety, ZstdWithALongWindowOrAFrameToSkip) {
    EXPECT_EQ(output("seq 3 | zstd -q --long=29 | clsort sort -r"), "3\n2\n1\n");
    EXPECT_EQ(output(R"((printf '\137\52\115\30\1\0\0\0x'; seq 2 | zstd -q) | clsort sort -r)"), "2\n1\n");
}

TEST_F(Safety, TheInputIsReplacedOnlyByItself) {
    write("t.csv", "x\n2\n1\n");
    EXPECT_TRUE(fails("ln -s t.csv link; clsort sort t.csv -c x --argsort -o link", 2, "would replace t.csv"));
    EXPECT_TRUE(fails("clsort bench --input t.csv --plot t.csv", 2, "t.csv"));
    EXPECT_EQ(read("t.csv"), "x\n2\n1\n");
    EXPECT_EQ(output("gzip <t.csv >packed && clsort sort packed -o packed && gzip -d <packed"), "x\n1\n2\n");
}

TEST_F(Safety, AResultThatIsWrittenIntoItsInputIsWhole) {
    // With this cap the text is too large to copy, and small enough to sort at once.
    EXPECT_EQ(
        output("seq -f %0999g 5000 >n; tac n >reversed; clsort sort n --bytes -r -S 12M 1<>n && cmp n reversed && "
               "clsort sort n --bytes -S 12M >>n && wc -l <n"),
        "10000\n");
}

TEST_F(Safety, EncodingsWithAStateSurviveManyBlocks) {
    std::string text;
    std::string sorted;
    for (int row = 0; row < 40000; ++row) {
        text += fmt::format("{}日本語の行{}です\n", 139999 - row, row % 7);
        sorted += fmt::format("{}日本語の行{}です\n", 100000 + row, (39999 - row) % 7);
    }
    write("rows", text);
    for (const char* encoding : {"UTF-7", "ISO-2022-JP"}) {
        EXPECT_TRUE(output(fmt::format("iconv -f UTF-8 -t {0} rows | clsort sort --encoding {0} -c :text | "
                                       "iconv -f {0} -t UTF-8",
                                       encoding)) == sorted)
            << encoding;
    }
    EXPECT_EQ(output(R"(printf 'b\na' | clsort sort --encoding CP1258)"), "a\nb\n");
}

TEST_F(Safety, AFileThatCannotBeRenamedOverIsWrittenInPlace) {
    const std::string preload = "LD_PRELOAD=$(dirname \"$(command -v clsort)\")/libclsort_mounts.so ";
    write("keys", "3\n\n1\n2\n");
    EXPECT_EQ(output("before=$(ls -i keys); " + preload +
                     "clsort sort keys -o keys && test \"$before\" = \"$(ls -i keys)\" && ls -A"),
              ".err\n.out\nkeys\n");
    EXPECT_EQ(read("keys"), "1\n2\n3\n");
    EXPECT_EQ(output("seq 2500000 >large; " + preload + "clsort sort large -r --top 1 -o keys && cat keys"),
              "2500000\n");
}

TEST_F(Safety, NamesOfFilesReachNoTerminalAsCodes) {
    for (const char* command : {"clsort kernels \"$name\"", "clsort exercise start scan -o \"$name.cl\"",
                                "clsort exercise grade scan \"$name.absent\""}) {
        const Outcome outcome = shell(fmt::format(R"(name=$(printf 'a\33[2Jb'); {})", command));
        EXPECT_TRUE(contains(outcome.out, "[2Jb"));
        EXPECT_EQ((outcome.out + outcome.err).find('\33'), npos) << command;
    }
}

TEST_F(Safety, HardshipsLeaveASortWithoutThreads) {
    EXPECT_EQ(output("seq 200000 >n; ulimit -s 1000000; ulimit -v 200000; clsort sort n -r --top 1"), "200000\n");
}

TEST_F(Safety, MemoryHoldsForTextThatIsNotRows) {
    static_cast<void>(output(
        R"((printf '##gff-version 3\nb\t.\tgene\t5\t9\t.\t+\t.\t.\na\t.\tgene\t1\t2\t.\t+\t.\t.\n##FASTA\n>a\n';)"
        "yes ACGTACGTACGTACGTACGTACGTACGTACGT | head -n 1200000) >a.gff; "
        "(echo x,y; seq 900000 | sed 's/$/,1\\n# a remark on the row above this/') >c.csv"));
    EXPECT_LE(peak("a.gff -c 1 -S 8M"), 10);
    EXPECT_LE(peak("a.gff a.gff -c 1 -S 8M"), 10);
    EXPECT_EQ(output("grep -c ACGT result"), "2400000\n");
    EXPECT_LE(peak("c.csv -c x -r -S 8M"), 12);
    EXPECT_EQ(output("grep -c remark result"), "900000\n");
}

TEST_F(Safety, MemoryHoldsOnAGpuThatSharesIt) {
    static_cast<void>(output("head -c 30000000 /dev/urandom >keys.bin"));
    const std::string gpu = "LD_PRELOAD=$(dirname \"$(command -v clsort)\")/libclsort_shim.so CLSORT_SHIM_LIE=type:4";
    EXPECT_LE(peak("keys.bin -k u32 -S 60M", "-p portable -a radix-cpu", gpu), 60);
}

TEST_F(Safety, ManyRunsOfAnArrayAreMergedInRounds) {
    EXPECT_EQ(
        output("(head -c 3000000 /dev/zero; head -c 3000000 /dev/urandom) >k.bin && "
               "clsort sort k.bin -k u16 --argsort >whole && clsort sort k.bin -k u16 --argsort -S 1M | cmp - whole"),
        "");
}

TEST_F(Safety, NanComesLastInAnArrayInBothDirections) {
    // NaN, 1, -inf and 2, as f16.
    write("k.bin", std::string{"\0\x7E\0\x3C\0\xFC\0\x40", 8});
    EXPECT_EQ(
        output("clsort sort k.bin -k f16 -r -o r.bin && clsort sort r.bin -k f16 -r --check && od -An -tx2 r.bin"),
        " 4000 3c00 fc00 7e00\n");
    EXPECT_EQ(output("clsort sort k.bin -k f16 -r -u --top 1 | od -An -tx2"), " 4000\n");
}

}  // namespace
}  // namespace clsort::test
