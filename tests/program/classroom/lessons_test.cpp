// The key/value network, the plain radix sort, and a student's own network.
#include <nlohmann/json.hpp>
#include <random>

#include "classroom/networks/own_network.hpp"
#include "classroom/traces/trace.hpp"
#include "helpers/program.hpp"

namespace clsort::test {
namespace {

using Lessons = Program;
using Integers = std::vector<std::int32_t>;

TEST_F(Lessons, BitonicPairsAreSortedAndNotStable) {
    for (const char* flags : {"-s 1000", "-s 1024 -r -k f32", "-s 9 -k u32 --local-size driver"}) {
        const auto results =
            json(fmt::format("clsort --pairs --distribution few-unique {} --repeat 1", flags))["results"];
        EXPECT_EQ(results[0]["verified"], true);
        EXPECT_EQ(results[1]["displaced"], 0) << "auto is stable";
    }
    EXPECT_TRUE(contains(output("clsort --pairs --distribution few-unique -s 1000"), "bitonic is not stable"));
    const auto proof = json("clsort prove --pairs -s 9")["results"][0];
    EXPECT_EQ(proof["proved"], true);
    const std::string text = output("clsort prove --pairs -s 9");
    const std::string replay = text.substr(text.find("clsort trace"));
    EXPECT_TRUE(contains(output(replay.substr(0, replay.find('\n'))), "not stable"));
    EXPECT_TRUE(fails("clsort trace -a odd-even --pairs", 2, "--pairs goes with -a bitonic"));
}

TEST_F(Lessons, AValueThatLeavesItsKeyIsCaught) {
    edit_kernel("classroom/BitonicPairs.cl", "values[right] = second.hi", "values[right] = first.hi");
    for (const char* command : {"clsort -a bitonic -s 64", "clsort trace", "clsort prove -s 8"}) {
        EXPECT_EQ(shell(fmt::format("{} --pairs --kernel-dir .", command)).status, 1) << command;
    }
}

TEST_F(Lessons, TheRadixTraceShowsCountsOffsetsAndMoves) {
    const auto launches = json("clsort trace -a radix-plain --keys 5,3,8,1,7,2")["launches"];
    ASSERT_EQ(launches.size(), 6) << "only two digits vary";
    EXPECT_EQ(launches[0]["counts"], nlohmann::json::parse("[[1, 0], [2, 0], [0, 1], [1, 1]]"));
    EXPECT_EQ(launches[1]["offsets"], nlohmann::json::parse("[[0, 1], [1, 3], [3, 3], [4, 5]]"));
    EXPECT_EQ(launches[2]["places"], (Integers{1, 4, 0, 2, 5, 3}));
    EXPECT_EQ(launches[2]["keys"], (Integers{8, 5, 1, 2, 3, 7}));
    EXPECT_EQ(launches[5]["keys"], (Integers{1, 2, 3, 5, 7, 8}));
    edit_kernel("RadixSort.cl", "table[i] = offset;", "table[i] = offset / 2;");
    EXPECT_TRUE(contains(shell("clsort trace -a radix-plain --keys 5,3,8,1,7,2 --kernel-dir .").out,
                         "Launch 2 departs from the algorithm: the offset of digit 0 in chunk 1 is 0, not 1."));
}

TEST_F(Lessons, ATraceSaysWhereKeysReallyWent) {
    EXPECT_EQ(json("clsort trace -a bitonic --keys 1,1,1,0")["launches"][0]["sources"], (Integers{3, 0, 2, 1}));
    edit_kernel("RadixSort.cl", "++] = keys[i];", "++] = i == 0 ? 77 : keys[i % 2 + 1];");
    const std::string command = "clsort trace -a radix-plain --keys 0,1,2 --kernel-dir .";
    EXPECT_TRUE(contains(shell(command).out, "goes to  lost  2  1\n"));
    EXPECT_TRUE(contains(shell(command + " --json").out, R"("keys":[77,2,1],"sources":[null,2,1])"));
}

TEST(RadixTrace, SortsAnyKeysInBothDirections) {
    Rig rig;
    std::mt19937 random{1};
    for (const std::uint32_t count : {2U, 3U, 4U, 5U, 16U, 33U, 512U}) {
        Integers keys(count);
        std::ranges::generate(keys, [&] { return static_cast<std::int32_t>(random()) >> count % 32; });
        const RadixTrace trace = run_radix_trace(rig.engine(), keys, count % 2 == 1);
        count % 2 == 1 ? std::sort(keys.rbegin(), keys.rend()) : std::sort(keys.begin(), keys.end());
        EXPECT_EQ(trace.snapshots.back().keys, keys);
        for (const Snapshot& snapshot : trace.snapshots) {
            EXPECT_EQ(snapshot.surprise, "");
        }
    }
}

TEST_F(Lessons, AStudentsNetworkIsCountedDrawnAndChecked) {
    const std::string text = output("OCL_ICD_VENDORS=. clsort network 0:1,2:3,0:2,1:3,1:2");
    EXPECT_TRUE(contains(text, "5 comparators, depth 3"));
    EXPECT_TRUE(contains(text, "It sorts all 16 inputs"));
    EXPECT_EQ(output("clsort network 0:1,2:3,0:2,1:3,1:2 -o n.svg && grep -c \"class='comparator'\" n.svg"), "5\n");
    const Outcome wrong = shell("clsort prove 0:1,2:3,0:2,1:3 --json");
    EXPECT_EQ(wrong.status, 1);
    const auto found = nlohmann::json::parse(wrong.out)["results"][0]["counterexample"];
    EXPECT_EQ(found["input"], (Integers{0, 1, 0, 1}));
    EXPECT_EQ(found["output"], (Integers{0, 1, 0, 1}));
    EXPECT_TRUE(contains(output("clsort prove 0:1 0:1"), "These never exchange: 0:1 in layer 2."));
    EXPECT_TRUE(fails("clsort network 0:1,2", 2, "'2' is not a pair"));
    EXPECT_TRUE(fails("clsort network 1:1", 2, "the same wire"));
    EXPECT_TRUE(fails("clsort prove 0:24", 2, "beyond the wires"));
}

// Insertion sort as a network. It needs each of its comparators.
TEST(OwnNetwork, ProofNoticesAnyMissingComparator) {
    constexpr std::uint32_t wires = 9;
    std::vector<std::string> all;
    for (std::uint32_t next = 1; next < wires; ++next) {
        for (std::uint32_t wire = next; wire > 0; --wire) {
            all.push_back(fmt::format("{}:{}", wire - 1, wire));
        }
    }
    for (std::size_t missing = 0; missing <= all.size(); ++missing) {
        std::string list;
        for (std::size_t i = 0; i < all.size(); ++i) {
            list += i == missing ? "" : all[i] + ",";
        }
        const OwnProof proof = prove_own(read_own_network(list, wires, wires, missing % 2 == 1));
        EXPECT_EQ(proof.counterexample.has_value(), missing < all.size()) << list;
    }
}

TEST_F(Lessons, PaddingNeverPassesForAKey) {
    const auto trace = json("clsort trace -r --keys=-2147483648,0,1");
    EXPECT_EQ(trace["input_padding_at"], Integers{3});
    EXPECT_EQ(trace["launches"].back()["padding_at"].size(), 1);
    edit_kernel("BitonicSort.cl",
                "down ? max(a, b) : min(a, b);\n    keys[left + distance] = down ? min(a, b) : max(a, b);",
                "down ? a | b : a & b;\n    keys[left + distance] = down ? a & b : a | b;");
    const std::string text = shell("clsort prove -a bitonic-scalar --kernel-dir .").out;
    EXPECT_TRUE(contains(text, "something other than compare and exchange"));
    EXPECT_FALSE(contains(text, "214748364"));
}

}  // namespace
}  // namespace clsort::test
