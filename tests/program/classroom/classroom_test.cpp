// network, trace, prove and kernels.
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>

#include "classroom/traces/trace.hpp"
#include "devices/workbench.hpp"
#include "helpers/program.hpp"

namespace clsort::test {
namespace {

using Keys = std::vector<std::int32_t>;
using Classroom = Program;

constexpr std::array classic_algorithms{Algorithm::bitonic_scalar, Algorithm::bitonic, Algorithm::odd_even_naive,
                                        Algorithm::odd_even_half, Algorithm::odd_even};

Keys shuffled_keys(std::size_t count, std::mt19937& random) {
    Keys keys(count);
    std::iota(keys.begin(), keys.end(), 0);
    std::shuffle(keys.begin(), keys.end(), random);
    return keys;
}

TEST(Network, CountsAndDepths) {
    for (const Algorithm algorithm : classic_algorithms) {
        const bool odd_even = info(algorithm).quadratic;
        EXPECT_EQ(network_of({algorithm}, 16, false).comparators(), odd_even ? 120 : 80);
        EXPECT_EQ(network_of({algorithm}, 16, true).depth(), odd_even ? 16 : 10);
        EXPECT_EQ(network_of({algorithm}, 100, false).comparators(), odd_even ? 100 * 99 / 2 : 64 * 28);
    }
    EXPECT_EQ(network_of({Algorithm::odd_even}, 2, false).depth(), 1) << "its second phase is empty";
}

/// The round, with only what one work-item does.
Round share_of(Round round, std::uint32_t item) {
    for (Layer& layer : round.layers) {
        std::erase_if(layer.comparators, [item](const Comparator& each) { return each.item != item; });
    }
    return round;
}

// Launches each work-item of the real kernels alone, on keys in an order that swaps each pair and then its reverse.
TEST(Network, EachWorkItemRunsTheComparatorsThatItIsGiven) {
    Rig rig;
    Workbench bench{rig.engine()};
    std::mt19937 random{1};
    for (const Algorithm algorithm : classic_algorithms) {
        const Network network =
            network_of({algorithm}, 15, algorithm == Algorithm::bitonic || algorithm == Algorithm::odd_even);
        const cl::Buffer buffer = bench.allocate(network.plan.length * sizeof(std::int32_t), "keys");
        const auto expect_alone = [&](const Round& round, std::uint32_t item, Keys keys) {
            cl::Kernel kernel =
                rig.engine().programs().kernel(network.plan.file, "", network.plan.kernel_name(round.launch).c_str());
            cl_uint index = 0;
            kernel.setArg(index++, buffer);
            for (const cl_uint argument : network.plan.arguments(round.launch)) {
                kernel.setArg(index++, argument);
            }
            bench.upload(keys, buffer);
            rig.engine().queue().enqueueNDRangeKernel(kernel, {item}, {1}, {1});
            share_of(round, item).apply(keys);
            Keys found(keys.size());
            bench.download(buffer, found);
            EXPECT_EQ(found, keys) << network.title() << ", " << round.name << ", item " << item;
        };
        for (const Round& round : network.rounds) {
            for (std::uint32_t item = 0; item < round.launch.items; ++item) {
                Keys keys = shuffled_keys(network.plan.length, random);
                expect_alone(round, item, keys);
                std::ranges::transform(keys, keys.begin(), std::negate{});
                expect_alone(round, item, keys);
            }
        }
    }
}

TEST(Trace, TheKernelsFollowTheNetworkAtEveryLaunch) {
    Rig rig;
    std::mt19937 random{1};
    for (const Algorithm algorithm : classic_algorithms) {
        for (const std::uint32_t count : {2U, 3U, 4U, 7U, 16U, 33U, 300U}) {
            const Trace trace =
                run_trace(rig.engine(), network_of({algorithm}, count, count % 2 == 1), shuffled_keys(count, random));
            EXPECT_EQ(trace.fault, std::nullopt) << trace.network.title();
            ASSERT_EQ(trace.snapshots.size(), trace.network.rounds.size() + 1);
            for (const Snapshot& snapshot : trace.snapshots) {
                EXPECT_EQ(snapshot.surprise, "") << trace.network.title();
            }
        }
    }
}

TEST_F(Classroom, TraceShowsMovesAndIdleWorkItems) {
    const std::string text = output("clsort trace -a odd-even-naive --keys 5,3,-8");
    EXPECT_TRUE(contains(text,
                         "       input           5    3  -8\n"
                         "     1 phase 0, even  [3]  [5] -8\n"
                         "     2 phase 1, odd    3  [-8] [5]\n"
                         "     3 phase 2, even [-8]  [3]  5\n"));
    EXPECT_TRUE(contains(text, "     2  odd_even_naive  idle    1→2     idle\n"));
    EXPECT_TRUE(contains(output("clsort trace -r --keys '2 3, 1'"), "stage 1, pass 1  3   2  [1] -∞\n"))
        << "padding is no key";
    EXPECT_TRUE(contains(output("clsort trace -a bitonic -s 4"), "0→1, 3→2"));
    const auto report = json("clsort trace --keys 2147483647,0,1");
    EXPECT_EQ(report["launches"].back()["keys"], (Keys{0, 1, 2147483647, 2147483647}));
    EXPECT_FALSE(report.contains("padding")) << "a real key must not be shown as padding";
    EXPECT_EQ(json("clsort trace -s 4 --distribution reversed")["input"], (Keys{4, 3, 2, 1}));
}

TEST_F(Classroom, TraceHasColourOnlyOnATerminalThatWantsIt) {
    const auto on_terminal = [&](const std::string& variables) {
        return output(fmt::format("script -qec 'env {} clsort trace --keys 2,1' /dev/null", variables));
    };
    EXPECT_TRUE(contains(on_terminal("TERM=xterm NO_COLOR="), "\033[1;31m[1]\033[0m"));
    EXPECT_FALSE(contains(on_terminal("TERM=xterm NO_COLOR=1"), "\033"));
    EXPECT_FALSE(contains(on_terminal("TERM=dumb NO_COLOR="), "\033"));
    EXPECT_FALSE(contains(output("TERM=xterm clsort trace --keys 2,1"), "\033"));
}

TEST_F(Classroom, TraceShowsWhatAnEditedKernelReallyDoes) {
    edit_kernel("BitonicSort.cl", "keys[left] = down ? max(a, b) : min(a, b);",
                "keys[left] = stage == 1 ? 77 : min(a, b);");
    const Outcome outcome = shell("clsort trace --keys 1,2,3,3 --kernel-dir .");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(
        outcome.out, "Launch 2 departs from the network: index 0 holds 77, where the network's comparators leave 1."));
    EXPECT_FALSE(contains(outcome.out, "Launch 1 departs"));
    EXPECT_TRUE(contains(outcome.err, "gave a wrong result"));
}

TEST_F(Classroom, NetworkAsTextAndSvg) {
    EXPECT_EQ(output("clsort network -s 4"),
              "bitonic-scalar on 4 keys, ascending: 6 comparators, depth 3, 3 launches\n"
              "The larger key goes to the arrow's head.\n\n"
              "launch  1   2     3\n"
              "     0 ─●───●─────●──\n"
              "        │   │     │\n"
              "     1 ─▼───┼─●───▼──\n"
              "            │ │\n"
              "     2 ─▲───▼─┼───●──\n"
              "        │     │   │\n"
              "     3 ─●─────▼───▼──\n");
    EXPECT_EQ(output("clsort network -a odd-even -s 16 -o n.svg && grep -c \"class='comparator'\" n.svg"), "120\n");
    EXPECT_EQ(json("OCL_ICD_VENDORS=. clsort network -s 1K")["depth"], 55) << "it needs no device";
}

TEST_F(Classroom, BadUsageIsNamed) {
    EXPECT_TRUE(fails("clsort trace --keys 1,x", 2, "whole numbers of 32 bits, such as 5,3,-8,1, not 'x'"));
    EXPECT_TRUE(fails("clsort trace --keys 1,2.5", 2, "not '2.5'"));
    EXPECT_TRUE(fails("clsort trace --keys 1,2147483648", 2, "not '2147483648'"));
    EXPECT_TRUE(fails("clsort trace --keys 1,,2", 2, "not ''"));
    EXPECT_TRUE(fails("clsort trace --keys 1", 2, "2 to 512 keys, not 1"));
    EXPECT_TRUE(fails("clsort trace --keys 1,2 -s 4", 2, "choose one way"));
    EXPECT_TRUE(fails("clsort trace -s 65", 2, "-o FILE.html shows up to 512"));
    EXPECT_TRUE(fails("clsort trace -a auto", 2, "choose from bitonic, bitonic-scalar, odd-even,"));
    EXPECT_TRUE(fails("clsort trace -o page.png", 2, "unknown format 'png'"));
    EXPECT_TRUE(fails("clsort network -s 65 -o n.svg", 2, "up to 64 wires"));
    EXPECT_TRUE(fails("clsort prove -a radix", 2, "not a network of comparators"));
    EXPECT_TRUE(fails("clsort prove -s 25", 2, "--size takes 2 to 24"));
    EXPECT_TRUE(fails("clsort kernels", 2, "name the folder"));
    EXPECT_EQ(output("ls"), "");
}

TEST_F(Classroom, KernelsAreWrittenAndEditsAreKept) {
    EXPECT_TRUE(contains(output("clsort kernels my/own && clsort kernels my/own"), "files to my/own"));
    for (const EmbeddedFile& file : embedded_kernels()) {
        EXPECT_EQ(read(fmt::format("my/own/{}", file.name)), file.text);
    }
    EXPECT_TRUE(fails("echo '// mine' >>my/own/OddEvenSort.cl && clsort kernels my/own", 2,
                      "OddEvenSort.cl' has been changed"));
    EXPECT_TRUE(contains(read("my/own/OddEvenSort.cl"), "// mine"));
    EXPECT_EQ(json("clsort prove -a odd-even,host-bitonic -s 4 --kernel-dir my/own")["results"][0]["inputs"],
              2 * (4 + 8 + 16));
    EXPECT_FALSE(contains(output("clsort kernels --force my/own && cat my/own/OddEvenSort.cl"), "// mine"));
    EXPECT_TRUE(fails("touch file && clsort kernels file", 1, "cannot make the folder 'file'"));
}

TEST_F(Classroom, AWritePastTheEndIsNeverVerified) {
    edit_kernel("BitonicSort.cl", "id >= items", "false");
    // In the keys' own buffer, in a padded copy, and in a converted one.
    for (const char* flags : {"-s 16", "-s 5", "-s 16 -k f32"}) {
        const Outcome outcome = shell(fmt::format("clsort -a bitonic-scalar,odd-even {} --kernel-dir .", flags));
        EXPECT_EQ(outcome.status, 1) << flags;
        EXPECT_EQ(outcome.err, "clsort: bitonic-scalar gave a wrong result: a kernel wrote past the end of an array\n");
    }
    edit_kernel("classroom/Coalesce.cl", "x < width && y < height", "y < height");
    EXPECT_TRUE(
        contains(shell("clsort lab coalesce --width 9 --height 9 --repeat 1 --kernel-dir .").err, "past the end"));
}

TEST_F(Classroom, TheDriverMayChooseTheGroups) {
    EXPECT_EQ(json("clsort -s 100 -k f32 -a bitonic,odd-even,auto --local-size driver")["results"].size(), 3);
    // A launch without a size has no spare work-items, so it needs no bounds test.
    edit_kernel("BitonicSort.cl", "id >= items", "false");
    EXPECT_TRUE(contains(output("clsort -a bitonic-scalar -s 16 --local-size driver --kernel-dir ."), "verified"));
}

TEST_F(Classroom, ProveFindsASmallestFailingInput) {
    // Without the comparator of indices 3 and 4, up to 4 keys still sort.
    edit_kernel("OddEvenSort.cl", "if (left + 1 < count) {", "if (left + 1 < count && left != 3) {");
    Outcome outcome = shell("clsort prove -a odd-even-naive,odd-even-half --kernel-dir .");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.out, "odd-even-naive  proved: 262136 inputs"));
    EXPECT_TRUE(contains(outcome.out,
                         "odd-even-half   WRONG on 5 keys, ascending\n  input   0 0 0 1 0\n  output  0 0 0 1 0\n"));
    const std::string replay = outcome.out.substr(outcome.out.find("clsort trace"));
    EXPECT_TRUE(contains(shell(replay).out, "The result is WRONG."));

    edit_kernel("OddEvenSort.cl", "descending ? max(a, b) : min(a, b)", "min(a, b)");
    outcome = shell("clsort prove -a odd-even-half --kernel-dir . --json");
    const auto found = nlohmann::json::parse(outcome.out)["results"][0]["counterexample"];
    EXPECT_EQ(found["descending"], true);
    EXPECT_EQ(found["input"], (Keys{0, 1}));
    EXPECT_EQ(found["output"], (Keys{0, 0}));
}

TEST_F(Classroom, ProveIsNotFooledByWhatIsNoComparator) {
    edit_kernel("OddEvenSort.cl", "descending ? max(a, b) : min(a, b)", "descending ? a | b : a & b");
    EXPECT_TRUE(contains(shell("clsort prove -a odd-even-half -s 6 --kernel-dir .").out,
                         "something other than compare and exchange"));
    edit_kernel("BitonicSort.cl", "id >= items", "false");
    EXPECT_TRUE(contains(shell("clsort prove -a bitonic-scalar --kernel-dir .").out, "It wrote past the end"));
    EXPECT_TRUE(contains(shell("clsort trace --kernel-dir .").err, "wrote past the end"));
    edit_kernel("BitonicSort.cl", "const int a", "const int a b");
    EXPECT_TRUE(fails("clsort prove --json --kernel-dir .", 1, "BitonicSort.cl:28"));
}

}  // namespace
}  // namespace clsort::test
