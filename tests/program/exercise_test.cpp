#include <fstream>
#include <nlohmann/json.hpp>

#include "classroom/exercises/exercises.hpp"
#include "support/program.hpp"

namespace clsort::test {
namespace {

class Exercises : public Program {
protected:
    /// Writes an exercise's solution to `file`, with the first `from` replaced.
    void solve(std::string_view name, const std::string& file, const std::string& from = "",
               const std::string& to = "") const {
        std::ifstream solution{fmt::format("{}/{}.cl", CLSORT_SOLUTIONS, name)};
        std::string text{std::istreambuf_iterator<char>{solution}, {}};
        ASSERT_FALSE(text.empty()) << name;
        ASSERT_NE(text.find(from), std::string::npos) << from;
        write(file, text.replace(text.find(from), from.size(), to));
    }

    /// The results for files of which at least one must fail.
    [[nodiscard]] nlohmann::json mark(const std::string& words, int status = 1) const {
        const Outcome outcome = shell("clsort exercise grade --json " + words);
        EXPECT_EQ(outcome.status, status) << words << "\n" << outcome.err;
        return nlohmann::json::parse(outcome.out)["results"];
    }

    [[nodiscard]] bool has_oclgrind() const { return shell("command -v oclgrind").status == 0; }
};

TEST_F(Exercises, EachStarterFailsAndItsSolutionPasses) {
    for (const Exercise& exercise : exercises()) {
        EXPECT_TRUE(contains(output(fmt::format("clsort exercise start {}", exercise.name)), exercise.file()));
        solve(exercise.name, "solved.cl");
        const auto results = mark(fmt::format("{} {} solved.cl", exercise.name, exercise.file()));
        EXPECT_EQ(results[0]["verdict"], "wrong") << results[0];
        EXPECT_EQ(results[1]["verdict"], "passed") << results[1];
        EXPECT_EQ(results[1]["races_checked"], has_oclgrind());
    }
}

TEST_F(Exercises, AreListedAndAStudentsWorkIsKept) {
    EXPECT_EQ(json("clsort exercise")["exercises"].size(), 10);
    EXPECT_TRUE(contains(output("clsort exercise scan"), "exclusive prefix sum"));
    EXPECT_TRUE(fails("clsort exercise start sort", 2, "choose from comparator"));
    EXPECT_TRUE(fails("echo mine >scan.cl && clsort exercise start scan", 2, "has been changed"));
    EXPECT_EQ(read("scan.cl"), "mine\n");
}

TEST_F(Exercises, AFailureShowsASmallestInput) {
    write("odd-even.cl",
          "kernel void odd_even(global int* keys, uint count, uint odd) {\n"
          "    const uint i = 2 * get_global_id(0) + odd;\n"
          "    if (i + 1 < count && i != 3) vstore2((int2)(min(keys[i], keys[i + 1]), max(keys[i], keys[i + 1])), 0, "
          "keys + i);\n}\n");
    const auto failed = mark("odd-even")[0]["failed"];
    EXPECT_EQ(failed["arguments"], (nlohmann::json{{"count", 5}, {"odd", 1}}));
    EXPECT_GT(failed["input"]["keys"][3], failed["input"]["keys"][4]);
    EXPECT_EQ(failed["input"]["keys"][0], 0);
    EXPECT_EQ(failed["found"], failed["input"]);
    EXPECT_TRUE(contains(shell("clsort exercise grade odd-even").out, "fails has count = 5, odd = 1"));
}

TEST_F(Exercises, NoFaultOfOneFileStopsTheMarking) {
    const std::string head = "kernel void comparator(global int* keys, uint descending) ";
    write("beyond.cl", head + "{ keys[2] = 0; }");
    write("endless.cl", head + "{ while (((volatile global int*)keys)[0] != 12345) {} }");
    write("broken.cl", "\n" + head + "{ keys = }");
    write("changed.cl", "kernel void comparator(global int* keys, global int* more) {}");
    write("wild.cl", head + "{ keys[1L << 58] = 0; }");
    solve("comparator", "windows.cl", "", "\xEF\xBB\xBF// Señor\r\n");
    const auto results = mark(
        "comparator beyond.cl endless.cl broken.cl changed.cl wild.cl absent.cl windows.cl -t cpu --time-limit 2", 2);
    std::vector<std::string> verdicts;
    for (const auto& result : results) {
        verdicts.push_back(result["verdict"]);
    }
    EXPECT_EQ(verdicts,
              (std::vector<std::string>{"out-of-range", "timeout", "build", "build", "crash", "unreadable", "passed"}));
    EXPECT_EQ(results[0]["message"], "It wrote keys[2], and the array has 2 ints.");
    EXPECT_TRUE(results[1].contains("failed"));
    EXPECT_TRUE(contains(results[2]["message"], "comparator.cl:2"));
}

TEST_F(Exercises, WhatIsRightOnlyByLuckFails) {
    write("scatter.cl",
          "kernel void scatter(global const int* keys, global int* offsets, global int* moved, uint count) {\n"
          "    local int taken[4];\n"
          "    if (get_local_id(0) < 4) taken[get_local_id(0)] = 0;\n"
          "    barrier(CLK_LOCAL_MEM_FENCE);\n"
          "    const uint id = get_global_id(0), digit = id < count ? keys[id] & 3 : 0;\n"
          "    if (id < count) moved[offsets[digit * get_num_groups(0) + get_group_id(0)] + atomic_inc(taken + digit)] "
          "= keys[id];\n}\n");
    EXPECT_TRUE(contains(mark("scatter -t cpu")[0]["message"], "does it count on their order"));
    write("transpose.cl",
          "kernel void transpose(MATRICES, uint width, uint height) {\n"
          "    const uint x = get_global_id(0), y = get_global_id(1);\n"
          "    if (x < width && y < height) WRITE(x * height + y, READ(y * width + x));\n}\n");
    EXPECT_TRUE(contains(mark("transpose")[0]["message"], "do not coalesce"));
}

TEST_F(Exercises, OclgrindFindsARaceThatACpuHides) {
    if (!has_oclgrind()) {
        GTEST_SKIP() << "Oclgrind is not installed";
    }
    write("histogram.cl",
          "kernel void histogram(global const int* keys, global int* counts, uint count) {\n"
          "    if (get_global_id(0) == 0) for (uint i = 0; i < count; ++i) ++counts[keys[i] & 3];\n"
          "    if (get_global_id(0) == 1) ((volatile global int*)counts)[0] += 0;\n}\n");
    EXPECT_TRUE(contains(output("clsort exercise grade histogram -t cpu --no-oclgrind"), "passed"));
    const auto result = mark("histogram -t cpu")[0];
    EXPECT_EQ(result["verdict"], "race");
    EXPECT_TRUE(contains(result["message"], "At line 3"));
    EXPECT_FALSE(contains(result["message"], "Prelude"));
}

}  // namespace
}  // namespace clsort::test
