// What a CI job gets from selftest and prove.
#include <nlohmann/json.hpp>

#include "helpers/program.hpp"

namespace clsort::test {
namespace {

class Isolation : public Program {
protected:
    /// The kernel bitonic_scalar starts with this statement.
    void spoil(const std::string& statement) const {
        edit_kernel("BitonicSort.cl", "const int a = keys[left];", statement + " const int a = keys[left];");
    }

    /// `rest` ends the command line.
    [[nodiscard]] nlohmann::json failing(const std::string& words, const std::string& rest = no_time_limit) const {
        const Outcome outcome =
            shell(fmt::format("clsort {} -t cpu --kernel-dir . --json --junit report.xml {}", words, rest));
        EXPECT_EQ(outcome.status, 1) << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }
};

constexpr const char* wild_write = "keys[1L << 58] = 0;";
constexpr const char* endless_loop = "while (((volatile global int*)keys)[0] != 12345) {}";

TEST_F(Isolation, ACrashNamesItsCaseAndTheRestStillRun) {
    spoil(wild_write);
    const auto paths = failing("selftest --only bitonic")["paths"];
    ASSERT_EQ(paths.size(), 3);
    EXPECT_EQ(paths[1]["verdict"], "crash");
    EXPECT_TRUE(contains(paths[1]["first_failure"], "bitonic-scalar on 2 i32 keys"));
    EXPECT_EQ(paths[2]["failures"], 0);
    EXPECT_GT(paths[2]["sorts"], 100);
    EXPECT_TRUE(contains(read("report.xml"), R"(tests="3" failures="1")"));

    const auto proofs = failing("prove -s 4 -a bitonic-scalar,odd-even")["results"];
    EXPECT_EQ(proofs[0]["verdict"], "crash");
    EXPECT_EQ(proofs[1]["proved"], true);
}

TEST_F(Isolation, AHangIsStopped) {
    spoil(endless_loop);
    EXPECT_EQ(failing("selftest --only =bitonic-scalar", "--time-limit 2")["paths"][0]["verdict"], "timeout");
    EXPECT_EQ(failing("prove -s 4 -a bitonic-scalar", "--time-limit 2")["results"][0]["verdict"], "timeout");
}

// A limit that is short enough to wait for could stop the second proof too. So the test sends the limit's signal
// itself, once the child has told its parent, in a file, of the first case.
TEST_F(Isolation, AHangNamesItsCaseAndTheRestStillRun) {
    spoil(endless_loop);
    write("stop.sh", R"sh(
        until child=$(grep -ls "^PPid:.$1$" /proc/[0-9]*/status | cut -d/ -f3) &&
            find -L /proc/"$child"/fd -maxdepth 1 -type f -links 0 -exec cat {} + | grep -q '^{"case"'; do
            kill -0 "$1" && sleep 0.1 || exit
        done
        kill -ALRM "$child")sh");
    const auto proofs = failing("prove -s 4 -a bitonic-scalar,host-bitonic",
                                fmt::format("{} & sh stop.sh $! && wait $!", no_time_limit))["results"];
    EXPECT_EQ(proofs[0]["verdict"], "timeout");
    EXPECT_EQ(proofs[1]["proved"], true);
    EXPECT_TRUE(contains(read("report.xml"), "<failure>FAILED: bitonic-scalar on up to 4 keys: it had not ended"));
}

TEST_F(Isolation, PathsAreListedAndChosenAndProgressIsShown) {
    EXPECT_EQ(output("clsort selftest --list --only bitonic"), "bitonic\nbitonic-scalar\nbitonic-fused\n");
    EXPECT_EQ(json("clsort selftest --list --quick")["paths"].size(), 5);
    const Outcome outcome = shell(fmt::format("clsort selftest --only =bitonic --json {}", no_time_limit));
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["paths"].size(), 1);
    EXPECT_TRUE(contains(outcome.err, "[1/1] bitonic\n"));
}

TEST_F(Isolation, AnErrorIsAnObjectToo) {
    for (const char* command : {"", "selftest", "prove", "bench", "trace"}) {
        EXPECT_TRUE(fails(fmt::format("clsort {} -d absent --json", command), 3, "absent"));
    }
}

}  // namespace
}  // namespace clsort::test
