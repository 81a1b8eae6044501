#include <fstream>
#include <nlohmann/json.hpp>

#include "classroom/exercises/exercises.hpp"
#include "helpers/program.hpp"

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

    [[nodiscard]] Outcome grade(const std::string& words, const std::string& limit = no_time_limit) const {
        return shell(fmt::format("clsort exercise grade {} {}", words, limit));
    }

    /// The results for files of which at least one must fail.
    [[nodiscard]] nlohmann::json mark(const std::string& words, int status = 1,
                                      const std::string& limit = no_time_limit) const {
        const Outcome outcome = grade("--json " + words, limit);
        EXPECT_EQ(outcome.status, status) << words << "\n" << outcome.err;
        return nlohmann::json::parse(outcome.out)["results"];
    }
};

TEST_F(Exercises, EachStarterFailsAndItsSolutionPasses) {
    for (const Exercise& exercise : exercises()) {
        EXPECT_TRUE(contains(output(fmt::format("clsort exercise start {}", exercise.name)), exercise.file()));
        solve(exercise.name, "solved.cl");
        const auto results = mark(fmt::format("{} {} solved.cl", exercise.name, exercise.file()));
        EXPECT_EQ(results[0]["verdict"], "wrong") << results[0];
        EXPECT_EQ(results[1]["verdict"], "passed") << results[1];
        EXPECT_EQ(results[1]["races_checked"], true);
    }
}

TEST_F(Exercises, AreListedAndAStudentsWorkIsKept) {
    EXPECT_EQ(json("clsort exercise")["exercises"].size(), 12);
    EXPECT_TRUE(contains(output("clsort exercise scan"), "exclusive prefix sum"));
    EXPECT_TRUE(fails("clsort exercise start sort", 2, "choose from warm-up"));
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
    EXPECT_TRUE(contains(grade("odd-even").out, "fails has count = 5, odd = 1"));
}

TEST_F(Exercises, NoFaultOfOneFileStopsTheMarking) {
    const std::string head = "kernel void comparator(global int* keys, uint descending) ";
    write("beyond.cl", head + "{ keys[2] = 0; }");
    write("endless.cl", head + "{ while (((volatile global int*)keys)[0] != 12345) {} }");
    write("broken.cl", "\n" + head + "{ keys = }");
    write("changed.cl", "kernel void comparator(global int* keys, global int* more) {}");
    write("wild.cl", head + "{ keys[1L << 58] = 0; }");
    solve("comparator", "windows.cl", "", "\xEF\xBB\xBF// Señor\r\n");
    // Any thread may start the child, and most block signals.
    EXPECT_TRUE(contains(
        shell("env --block-signal=ALRM clsort exercise grade comparator endless.cl -t cpu --time-limit 1 --csv").out,
        ",timeout,"));
    // The limit is for launches, which a file that does not build never reaches.
    auto results = mark("comparator endless.cl broken.cl -t cpu", 1, "--time-limit 2");
    const auto others = mark("comparator beyond.cl changed.cl wild.cl absent.cl windows.cl -t cpu", 2);
    results.insert(results.end(), others.begin(), others.end());
    std::vector<std::string> verdicts;
    for (const auto& result : results) {
        verdicts.push_back(result["verdict"]);
    }
    EXPECT_EQ(verdicts,
              (std::vector<std::string>{"timeout", "build", "out-of-range", "build", "crash", "unreadable", "passed"}));
    EXPECT_TRUE(results[0].contains("failed"));
    EXPECT_TRUE(contains(results[1]["message"], "broken.cl:2"));
    EXPECT_EQ(results[2]["message"], "It wrote keys[2], and the array has 2 ints.");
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
    write("histogram.cl",
          "kernel void histogram(global const int* keys, global int* counts, uint count) {\n"
          "    if (get_global_id(0) == 0) for (uint i = 0; i < count; ++i) ++counts[keys[i] & 3];\n"
          "    if (get_global_id(0) == 1) ((volatile global int*)counts)[keys[0] & 3] += 0;\n}\n");
    const Outcome declined = grade("histogram -t cpu --no-oclgrind");
    EXPECT_EQ(declined.status, 0);
    EXPECT_TRUE(contains(declined.out, "UNCHECKED"));
    const Outcome without = shell(fmt::format(
        "program=$(command -v clsort) && PATH=/absent $program exercise grade histogram -t cpu {}", no_time_limit));
    EXPECT_EQ(without.status, 1);
    EXPECT_TRUE(contains(without.out, "UNCHECKED"));
    const auto result = mark("histogram -t cpu")[0];
    EXPECT_EQ(result["verdict"], "race");
    EXPECT_TRUE(contains(result["message"], "At line 3"));
    EXPECT_FALSE(contains(result["message"], "Prelude"));
}

struct Answer {
    const char* exercise;
    const char* verdict;
    const char* body;  ///< It replaces the starter's placeholder.
};

class Answers : public Exercises {
protected:
    /// Grades them all in one call.
    void expect_verdicts(const std::vector<Answer>& answers) const {
        std::string files;
        for (std::size_t i = 0; i < answers.size(); ++i) {
            const Exercise exercise = find_exercise(answers[i].exercise);
            constexpr std::string_view placeholder = "// Your code goes here.";
            std::string source = exercise.starter;
            std::filesystem::create_directory(folder_ / std::to_string(i));
            const std::string file = fmt::format("{}/{}", i, exercise.file());
            write(file, source.replace(source.find(placeholder), placeholder.size(), answers[i].body));
            files += " " + file;
        }
        const auto results = nlohmann::json::parse(grade("--json all" + files).out)["results"];
        ASSERT_EQ(results.size(), answers.size());
        for (std::size_t i = 0; i < answers.size(); ++i) {
            EXPECT_EQ(results[i]["verdict"], answers[i].verdict) << results[i];
        }
    }
};

TEST_F(Answers, EachCheatIsOverItsBudget) {
    expect_verdicts({
        {"scan", "over-budget",
         "for (int i = 0, s = 0; id == 0 && i < count; ++i) { s *= i % GROUP > 0; sums[i] = s; s += numbers[i]; }"},
        {"scan", "over-budget",
         "partial[lane] = id < count ? numbers[id] : 0; barrier(CLK_LOCAL_MEM_FENCE); int s = 0; for (int i = 0; i < "
         "lane; ++i) s += partial[i]; if (id < count) sums[id] = s;"},
        {"reduction", "over-budget",
         "for (int i = 0, s = 0; id == 0 && i < count; ++i) { s *= i % GROUP > 0; s += numbers[i]; sums[i / GROUP] = "
         "s; }"},
        {"odd-even", "over-budget",
         "for (uint i = odd; id == 0 && i + 1 < count; i += 2) { int a = keys[i], b = keys[i + 1]; keys[i] = min(a, "
         "b); keys[i + 1] = max(a, b); }"},
        {"bitonic-pass", "over-budget",
         "for (uint i = 0, d = 1 << (stage - pass); id == 0 && i < 2 * items; ++i) if (!(i & d)) { int a = keys[i], b "
         "= keys[i + d]; if ((a > b) != (i >> (stage + 1) & 1)) { keys[i] = b; keys[i + d] = a; } }"},
        {"bitonic-int4", "over-budget",
         "global int* k = (global int*)keys; for (uint d = 4 << (stage - pass); id == 0 && d > 0; d = d > 4 ? 0 : d / "
         "2) for (uint i = 0; i < 8 * items; ++i) if (!(i & d)) { int a = k[i], b = k[i + d]; if ((a > b) != (i >> "
         "(stage + 3) & 1)) { k[i] = b; k[i + d] = a; } }"},
        {"scatter", "over-budget",
         "for (int d = 0, n = 0; id == 0 && d < 4; ++d) for (uint i = 0; i < count; ++i) if ((keys[i] & 3) == d) "
         "moved[n++] = keys[i];"},
        {"histogram", "over-budget", "if (id < count) atomic_inc(&counts[keys[id] & 3]);"},
        {"transpose", "over-budget",
         "uint u = get_global_id(0), v = get_global_id(1), c = u - x + y, r = v - y + x; if (u < width && v < height) "
         "READ(v * width + u); if (c < width && r < height) WRITE(c * height + r, source[r * width + c]);"},
        {"transpose", "over-budget",
         "uint u = get_global_id(0), v = get_global_id(1), c = u - x + y, r = v - y + x; if (u < width && v < height) "
         "readers[v * width + u] = x; if (c < width && r < height) WRITE(c * height + r, source[r * width + c]);"},
    });
}

TEST_F(Answers, EachHonestVariantPasses) {
    expect_verdicts({
        {"scan", "passed",
         "partial[lane] = id < count ? numbers[id] : 0; for (uint d = 1; d < GROUP; d *= 2) { "
         "barrier(CLK_LOCAL_MEM_FENCE); uint i = 2 * d * (lane + 1) - 1; if (i < GROUP) partial[i] += partial[i - d]; "
         "} barrier(CLK_LOCAL_MEM_FENCE); if (lane == 0) partial[GROUP - 1] = 0; for (uint d = GROUP / 2; d > 0; d /= "
         "2) { barrier(CLK_LOCAL_MEM_FENCE); uint i = 2 * d * (lane + 1) - 1; if (i < GROUP) { int t = partial[i - d]; "
         "partial[i - d] = partial[i]; partial[i] += t; } } barrier(CLK_LOCAL_MEM_FENCE); if (id < count) sums[id] = "
         "partial[lane];"},
        {"histogram", "passed",
         "for (int i = 0; lane == 0 && i < 4; ++i) group_counts[i] = 0; barrier(CLK_LOCAL_MEM_FENCE); if (id < count) "
         "atomic_inc(group_counts + (keys[id] & 3)); barrier(CLK_LOCAL_MEM_FENCE); for (int i = 0; lane == 0 && i < 4; "
         "++i) atomic_add(counts + i, group_counts[i]);"},
        {"scatter", "passed",
         "if (id < count) { int d = keys[id] & 3, at = offsets[d * get_num_groups(0) + get_group_id(0)]; for (uint i = "
         "id - lane; i < id; ++i) at += (keys[i] & 3) == d; moved[at] = keys[id]; }"},
        {"bitonic-local", "passed",
         "tile[lane] = keys[id]; for (uint b = 2; b <= GROUP; b *= 2) for (uint d = b / 2; d > 0; d /= 2) { "
         "barrier(CLK_LOCAL_MEM_FENCE); uint i = 2 * lane - (lane & (d - 1)); if (lane < GROUP / 2 && (tile[i] > "
         "tile[i + d]) != ((i & b) > 0)) { int t = tile[i]; tile[i] = tile[i + d]; tile[i + d] = t; } } "
         "barrier(CLK_LOCAL_MEM_FENCE); keys[id] = tile[lane];"},
    });
}

TEST_F(Exercises, EachFaultIsDiagnosedInTheStudentsFile) {
    const auto says = [&](const char* name, const char* from, const char* to) {
        solve(name, "mine.cl", from, to);
        const Outcome outcome = grade(fmt::format("{} mine.cl -t cpu", name));
        EXPECT_EQ(outcome.status, 1);
        return outcome.out;
    };
    const char* const barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
    EXPECT_TRUE(
        contains(says("reduction", barrier, "if (lane < active) barrier(CLK_LOCAL_MEM_FENCE);"), "miss a barrier."));
    EXPECT_TRUE(
        contains(says("reduction", "partial[lane] =", "if (id >= count) return; partial[lane] ="), "Oclgrind reports"));
    const std::string race = says("scan", barrier, "");
    EXPECT_TRUE(contains(race, "At line 8 (column 23) of mine.cl"));
    EXPECT_TRUE(contains(race, "At line 10"));
    EXPECT_TRUE(contains(says("histogram", "group_counts[lane] = 0;", ""), "Uninitialized"));
    EXPECT_TRUE(contains(says("scan", "barrier(", "work_group_barrier("), "mine.cl:9"));
    EXPECT_TRUE(contains(says("scan", "kernel", "kernel __attribute__((reqd_work_group_size(8, 1, 1)))"),
                         "CL_INVALID_WORK_GROUP_SIZE"));
    EXPECT_TRUE(contains(says("scan", "sums[id] = sum - own;", ""), "sums[0] was never written"));
}

TEST_F(Exercises, AKernelPrintsForOneInput) {
    solve("warm-up", "warm-up.cl", "reversed[count - 1 - id]", R"(printf("key %d\n", keys[id]); reversed[id])");
    const std::string failing = grade("warm-up").err;
    EXPECT_EQ(std::ranges::count(failing, '\n'), 2) << failing;
    EXPECT_EQ(grade("warm-up --keys 7").err, "key 7\n");
    EXPECT_TRUE(fails("clsort exercise grade comparator warm-up.cl --keys 1,2,3", 2, "not run on 3 keys"));
}

TEST_F(Exercises, ALecturersOwnGoesInAGradebook) {
    const std::string head =
        "kernel void twice(global int* keys, global int* out, uint count) { uint i = get_global_id(0); ";
    std::filesystem::create_directory(folder_ / "twice");
    write("twice/exercise.json",
          R"({"points": 7, "key_bits": 8, "outputs": ["out"], "counts": [3, 20], "budget": {"writes": 1}})");
    write("twice/starter.cl", head + "}");
    write("twice/solution.cl", head + "if (i < count) out[i] = 2 * keys[i]; }");
    write("=1+1.cl", head + "if (i < count) out[i] = keys[i] + keys[i]; }");
    write("serial.cl", head + "for (uint k = 0; i == 0 && k < count; ++k) out[k] = 2 * keys[k]; }");
    EXPECT_TRUE(contains(output("clsort exercise start twice"), "twice.cl"));
    const std::string book = grade("twice =1+1.cl serial.cl twice.cl --csv").out;
    EXPECT_TRUE(contains(book, "\n\"'=1+1.cl\",twice,passed,7,7,\nserial.cl,twice,over-budget,0,7,"));
    EXPECT_TRUE(contains(book, "\ntwice.cl,twice,wrong,0,7,"));
    write("twice/exercise.json", R"({"pionts": 7})");
    EXPECT_TRUE(fails("clsort exercise grade twice", 2, "pionts"));
}

TEST_F(Exercises, ASeedChangesTheInputs) {
    const auto key = [&](int seed) {
        return mark(fmt::format("warm-up --no-oclgrind --seed {}", seed))[0]["failed"]["input"];
    };
    solve("warm-up", "warm-up.cl", "= keys[id]", "= keys[id] + (keys[id] > 1000 && keys[id] % 10 == 1)");
    EXPECT_NE(key(1), key(2));
    EXPECT_EQ(key(1), key(1));
}

}  // namespace
}  // namespace clsort::test
