// Files that are unusual, cut short or hard to replace, and the cap on memory.
#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "files/arrays/npy.hpp"
#include "helpers/program.hpp"

namespace clsort::test {
namespace {

class Safety : public Program {
protected:
    /// The peak of the memory of `clsort sort` with these arguments, in MiB above that for a tiny file.
    [[nodiscard]] int peak(const std::string& arguments, const std::string& device = "",
                           const std::string& environment = "") const {
        const auto measure = [&](const std::string& words) {
            const std::string line =
                fmt::format("{} /usr/bin/time -f %M -o peak clsort sort {} {} >result && ", environment, device, words);
            // The first run on a device may compile kernels.
            return std::stoi(output((device.empty() ? "" : line) + line + "cat peak"));
        };
        write("tiny.bin", "43218765");
        const int least = measure("tiny.bin -k u32");
        return (measure(arguments) - least) / 1024;
    }

    /// Each sort must stay under the least cap, and under a larger one on 64 cores, and give what it gives without one.
    /// `before` may start a pipe.
    void expect_caps_hold(std::initializer_list<const char*> sorts, const std::string& before = "") const {
        const std::string many_cores = "LD_PRELOAD=$(dirname \"$(command -v clsort)\")/libclsort_cores.so";
        for (const char* arguments : sorts) {
            static_cast<void>(output(fmt::format("{} clsort sort {} >expected", before, arguments)));
            for (const int cap : {8, 32}) {
                const std::string capped = fmt::format("{} -S {}M", arguments, cap);
                EXPECT_LT(peak(capped, "", before + (cap > 8 ? many_cores : "")), cap) << capped;
                EXPECT_EQ(shell("cmp result expected").status, 0) << capped;
            }
        }
    }

    /// Line i is make(i, a random number below 10^9).
    template <class Make>
    void write_lines(const std::string& name, int lines, Make make, std::string text = "") const {
        for (int line = 0; line < lines; ++line) {
            text += make(line, mix_bits(line) % 1'000'000'000) + '\n';
        }
        write(name, text);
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
    write("keys", "3,a\n\n1,b\n2,c\n");
    EXPECT_EQ(output("before=$(ls -i keys); " + preload +
                     "clsort sort keys -c 1 -o keys && test \"$before\" = \"$(ls -i keys)\" && ls -A"),
              ".err\n.out\nkeys\n");
    EXPECT_EQ(read("keys"), "1,b\n2,c\n3,a\n");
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
    EXPECT_LE(peak("c.csv -c x -r -S 8M"), 10);
    EXPECT_EQ(output("grep -c remark result"), "900000\n");
}

TEST_F(Safety, MemoryHoldsForEachKindOfColumn) {
    constexpr int rows = 500'000;
    write_lines("numbers", rows, [](int, auto n) { return fmt::format("12345678901234567{:09}", n); });
    write_lines("versions", rows, [](int, auto n) { return fmt::format("1.1.1.1.1.1.1.{}.{}-rc{}", n % 3, n % 7, n); });
    write_lines("addresses", rows, [](int, auto n) { return fmt::format("::{:x}", n % 65536); });
    write_lines("dates", rows, [](int, auto n) { return fmt::format("01/01/2020 10:{:02}:00.{:09}", n % 60, n); });
    write_lines("links", rows, [](int, auto n) { return fmt::format("https://example.org/a1/B2/c3/D4/e5/F6/{}", n); });
    expect_caps_hold(
        {"numbers", "versions", "addresses -c :ip", "dates", "links", "links -c :nocase:alphabetic:natural"});
}

TEST_F(Safety, MemoryHoldsForEachJobOnATable) {
    write_lines(
        "t.csv", 400'000,
        [](int, auto n) {
            return fmt::format(R"(w{0:x},{1:03},{2}.5,"say ""{0}"" to them all, and then some")", n % 5000, n % 97, n);
        },
        "word,code,price,remark\n");
    expect_caps_hold({"t.csv -c word,code:desc,price -u", "t.csv -c remark --last", "t.csv -c price --top 100000",
                      "t.csv -c price --argsort", "t.csv -c price --verify", "t.csv -c 1,2,3,4,1,2,3,4,1,2"});
}

TEST_F(Safety, MemoryHoldsForRowsOfAnyLength) {
    write_lines("short", 2'000'000, [](int, auto n) { return std::to_string(n % 10); });
    write_lines("long", 2000, [](int, auto n) { return fmt::format("k{:x<60000}", n); });
    write_lines("uneven", 300'000,
                [](int row, auto n) { return fmt::format("k{:x>{}}", n, row % 200 == 0 ? 20000 : 1); });
    const std::string digits = output("yes ,1 | head -n 5000 | tr -d '\\n'");
    write_lines("wide.csv", 3000, [&](int, auto n) { return std::to_string(n) + digits; });
    static_cast<void>(output("(echo 5; tr '\\n' '\\r' <short) >returns"));
    expect_caps_hold({"short", "short --bytes -u", "returns", "long", "long -c :nocase -u", "uneven", "wide.csv -c 1"});
    write_lines("huge", 40, [](int, auto n) { return fmt::format("k{:x<{}}", n, 2 << 20); });
    EXPECT_LT(peak("huge -S 8M"), 8 + 6 * 2);
}

TEST_F(Safety, MemoryHoldsWhereATextIsSearchedFar) {
    constexpr int rows = 500'000;
    write_lines(
        "totals.csv", rows + 1,
        [](int row, auto n) {
            return row < rows ? fmt::format("item number {} of a list,1", n) : fmt::format("Total,{}", row);
        },
        "name,n\n");
    write_lines("stray.tsv", rows,
                [](int row, auto n) { return fmt::format("{}\t{}words that fill the row", n, row == 50 ? "\"" : ""); });
    write_lines("lines.csv", rows, [](int, auto n) { return fmt::format("{},\"words that\nfill two lines\"", n); });
    write_lines(
        "head.vcf", rows,
        [](int row, auto n) {
            return row < rows - 9 ? fmt::format("##contig=<ID=scaffold{}>", row) : fmt::format("1\t{}", n);
        },
        "##fileformat=VCFv4.2\n");
    static_cast<void>(output("(echo 2; yes '' | head -n 20000000; echo 1) >blank"));
    expect_caps_hold({"totals.csv -c name", "stray.tsv -c 1", "lines.csv -c 1", "head.vcf -c 2", "blank"});
    EXPECT_TRUE(fails("clsort sort head.vcf head.vcf -c 2 -S 8M", 2, "too many to compare with the other files'"));
}

TEST_F(Safety, MemoryHoldsForPipesCompressionAndEncodings) {
    write_lines("links", 400'000, [](int, auto n) { return fmt::format("https://example.org/café/archive/{}", n); });
    static_cast<void>(output("gzip -1k links; zstd -q links; iconv -f UTF-8 -t UTF-32 links >wide"));
    expect_caps_hold({"links.zst", "links links.gz links.zst", "wide"});
    expect_caps_hold({"-"}, "cat links | ");
    // This would fit in memory, but not beside the compressor.
    write_lines("long", 4000, [](int, auto n) { return fmt::format("k{:x<1000}", n); });
    EXPECT_LT(peak("long -S 8M -o long.zst"), 8);
    EXPECT_LT(peak("long -S 8M -o long.bgz"), 8);
    EXPECT_EQ(output("sort long >expected; zstd -dc long.zst | cmp - expected && gzip -dc <long.bgz | cmp - expected"),
              "");
}

TEST_F(Safety, MemoryHoldsForArrays) {
    static_cast<void>(
        output("head -c 24000000 /dev/urandom >keys.bin; head -c 2000000 keys.bin >few.bin; zstd -q keys.bin"));
    write("a.npy", npy_header({f64, {3'000'000}}) + read("keys.bin"));
    expect_caps_hold({"keys.bin -k u32", "keys.bin -k u16 -u", "keys.bin.zst -k i64", "few.bin -k u8 --argsort",
                      "few.bin -k u8 --top 900000", "few.bin -k u8 --verify", "a.npy -r", "a.npy --argsort"});
    write("b.npy", npy_header({f64, {2, 1'500'000}}) + read("keys.bin"));
    EXPECT_LT(peak("b.npy --axis 0 -S 104M"), 104);
    EXPECT_TRUE(fails("clsort sort b.npy --axis 0 -S 64M", 2, "in several dimensions are too many"));
    EXPECT_TRUE(fails("clsort sort b.npy --axis 0 --check -S 8M", 2, "in several dimensions are too many"));
}

TEST_F(Safety, ManyRunsOfRowsAreMergedInRounds) {
    write_lines("t.csv", 300, [](int row, auto n) { return fmt::format("{},{:x<50000}", n % 100, row); });
    for (const char* flags : {"", "-u", "--last -r", "--argsort --top 70"}) {
        EXPECT_EQ(output(fmt::format("{0} >whole && {0} -S 1M | cmp - whole",
                                     fmt::format("clsort sort t.csv -c 1 {}", flags))),
                  "");
    }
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
