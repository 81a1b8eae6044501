// The flags and habits of GNU sort: taken, translated whole, or refused by name.
#include "helpers/rule.hpp"

namespace clsort::test {
namespace {

using GnuHabits = Rule;

TEST_F(GnuHabits, FlagsThatHaveAMeaningHere) {
    EXPECT_TRUE(sorts("t", "app-1.10.tar\napp-1.9.tar\nApp-1.11.tar\n", "-V", "210"));
    EXPECT_TRUE(sorts("t", "app-1.10.tar\napp-1.9.tar\nApp-1.11.tar\n", "-fV", "102"));
    EXPECT_TRUE(sorts("t", "b\nC\na\n", "--ignore-case", "201"));
    EXPECT_TRUE(sorts("t", "Mar 5 x\nJan 9 y\n", "-M", "10"));
    EXPECT_TRUE(sorts("t", "a:2\nb:1\n", "--field-separator=: -c 2 -ngsm", "10"));
    const Outcome quiet = shell("clsort sort -Cr t");
    EXPECT_EQ(std::tuple(quiet.status, quiet.out, quiet.err), std::tuple(1, "", ""));
    EXPECT_EQ(output("clsort sort -C t"), "");
}

TEST_F(GnuHabits, OthersAreRefusedByName) {
    write("t", "2\n1\n");
    for (const std::string flag : {"-b", "-z", "-i", "-R", "-d"}) {
        EXPECT_TRUE(fails("clsort sort " + flag + " t </dev/null", 2, "nothing like GNU sort's " + flag));
    }
    EXPECT_TRUE(fails("clsort sort -d -r t", 2, "nothing like GNU sort's -d"));
    EXPECT_TRUE(fails("clsort sort -c t </dev/null", 2, "write --check t"));
}

TEST_F(GnuHabits, KeysAreTranslatedWholeOrNotAtAll) {
    write("t", "10,b,x9\n9,a,x10\n10,B,x1\n9,b,x2\n100,a,x3\n");
    for (const std::string keys :
         {"-k1,1", "-k1n", "-k2,2 -k1,1nr", "--key=2,2f -k3,3V", "-r -k1,1n -k2,2", "-n -k1 -k3,3r"}) {
        const std::string message = shell("clsort sort t -t, " + keys).err;
        const std::string others = keys.starts_with("-k") || keys.starts_with("--") ? "" : keys.substr(0, 2);
        ASSERT_TRUE(contains(message, " write ")) << keys;
        EXPECT_EQ(output(fmt::format("clsort sort t {} {}", others, trim(message.substr(message.find(" write ") + 7)))),
                  output("LC_ALL=C sort -s t -t, " + keys))
            << message;
    }
    EXPECT_TRUE(fails("clsort sort t -k2,2nr", 2, "write --delimiter blanks -c 2:num:desc"));
    EXPECT_TRUE(fails("clsort sort t -nrk2,2", 2, "write --delimiter blanks -c 2:num:desc"));
    EXPECT_TRUE(fails("clsort sort t -k2b,2", 2, "write --delimiter blanks -c 2:text"));
    for (const std::string key : {"1.2", "2,3", "2", "2,2d", "1,1.3n"}) {
        EXPECT_TRUE(fails("clsort sort t -t, -k1,1 -k" + key, 2, "key '" + key + "' has no equal"));
    }
}

TEST_F(GnuHabits, BlankLinesAreLines) {
    write("t", "\nb\n \na\n\n");
    EXPECT_EQ(output("clsort sort t -o t; cat t"), "\n\n \na\nb\n");
    EXPECT_EQ(output("printf '\\n' >blank; clsort sort -ru t blank"), output("LC_ALL=C sort -ru t"));
    EXPECT_TRUE(sorts("t", "b\n\na\n", "-c 1", "201"));
    EXPECT_TRUE(sorts("t", "x 2\n\ny 1\n", "-c 2", "201"));
    EXPECT_TRUE(sorts("n", "3\n\n1\n \n", "", "2013"));
    EXPECT_EQ(output("yes '' | head -n 900000 | clsort sort -S 1M | wc -l"), "900000\n");
}

}  // namespace
}  // namespace clsort::test
