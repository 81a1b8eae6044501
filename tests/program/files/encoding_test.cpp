// A text is UTF-8 unless its mark or the user says otherwise, and other bytes pass through.
#include "helpers/rule.hpp"

namespace clsort::test {
namespace {

using Encoding = Rule;

TEST_F(Encoding, AnyCharacterLeavesUtf8AsItIs) {
    for (const std::string odd : {"👍", "Great🎉", "㈱", "ก–ข", "é"}) {
        EXPECT_TRUE(
            sorts("t.csv", "note,name\n" + odd + ",Zoë\nx,Émile\nx,Frank\nx,Ärger\n", "-c name:alphabetic", "04231"));
    }
}

TEST_F(Encoding, ACodePageNeedsItsNameOnlyToBeUnderstood) {
    const std::string table =
        "Ort;Gr\xF6\xDF"
        "e;Preis;Miete\r\n\xC9ze;1\xA0"
        "200;12,5 \x80;\xA3"
        "70\r\n\xC5re;900;9 \x80;\xA3"
        "8\r\n";
    for (const char* flags : {"-c Ort", "-c Preis", "-c Ort:natural"}) {
        EXPECT_TRUE(sorts("t.csv", table, flags, "021")) << flags;
    }
    for (const std::string flags : {"-c Größe", "-c 2", "-c Miete", "-c Ort:nocase", "-c Ort:alphabetic"}) {
        EXPECT_TRUE(stops("t.csv", table, flags, "such as --encoding WINDOWS-1252")) << flags;
        EXPECT_TRUE(sorts("t.csv", table, flags + " --encoding WINDOWS-1252", "021")) << flags;
    }
}

TEST_F(Encoding, ANamedOneComesBackAsItWas) {
    // The second byte of the first character is a bar.
    EXPECT_TRUE(sorts("t.txt", "k|n\n\x83|x|2\ny|1\n", "-c n --encoding SHIFT_JIS", "021"));
    EXPECT_TRUE(fails("clsort sort t.txt -c n --encoding ASCII", 2, "damaged or cut short at byte 4"));
    EXPECT_TRUE(fails("clsort sort t.txt --encoding Martian", 2, "iconv -l"));
    EXPECT_TRUE(fails("printf '2\\n1\\n' | iconv -t UTF-16LE | clsort sort", 2, "--encoding UTF-16"));
    EXPECT_EQ(output("printf '2\\n1\\n' | iconv -t UTF-16BE | clsort sort --encoding UTF-16 | iconv -f UTF-16BE"),
              "1\n2\n");
    EXPECT_TRUE(fails("printf '\\377\\3761' | clsort sort", 2, "cut short at byte 2"));
}

TEST_F(Encoding, CharactersMayLieAcrossBlocks) {
    const std::string lines = "seq -w 40000 | sed 's/^/😀語x/'";
    for (const std::string code : {"UTF-16", "GB18030"}) {
        EXPECT_TRUE(output(fmt::format("{} | tac | iconv -f UTF-8 -t {} >t && clsort sort t -c :text {} --header-lines "
                                       "0 | iconv -f {} -t UTF-8",
                                       lines, code, code == "UTF-16" ? "" : "--encoding " + code, code)) ==
                    output(lines))
            << code;
    }
}

TEST_F(Encoding, Utf16ComesBackAsItWas) {
    write("t.csv", "\uFEFF\u00C9t\u00E9;x\r\n2,5;\U0001F600\r\n1,5;\u4E22\r\n");
    write("right.csv", "\uFEFF\u00C9t\u00E9;x\r\n1,5;\u4E22\r\n2,5;\U0001F600\r\n");
    for (const std::string code : {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
        const std::string convert = "iconv -f UTF-8 -t " + code;
        EXPECT_EQ(output(convert + " t.csv | LC_ALL=C clsort sort -c \u00E9T\u00C9"), output(convert + " right.csv"));
    }
}

TEST_F(Encoding, AlphabetsKeepTheirLettersAndVowels) {
    EXPECT_TRUE(rise({"ёж", "если", "иск", "йод", "кот"}, ":alphabetic"));
    EXPECT_TRUE(rise({"гук", "ґава", "дім", "ера", "євро", "иній", "ікра", "їжак", "йод"}, ":alphabetic"));
    EXPECT_TRUE(rise({"कल", "काम", "किला", "कुल", "केक"}, ":alphabetic"));
    EXPECT_TRUE(rise({"άλφα", "αυτό", "βήτα"}, ":alphabetic"));
}

}  // namespace
}  // namespace clsort::test
