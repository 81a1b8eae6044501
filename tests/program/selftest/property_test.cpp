// Random sorts against std::stable_sort, and the self-test that runs them.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "helpers/program.hpp"
#include "os/system.hpp"
#include "selftest/walk.hpp"

namespace clsort::test {
namespace {

using Selftest = Program;

constexpr std::uint64_t seeds = 1400;

/// Of these seeds, runs those that are wanted. A CPU driver takes seconds to build each kind of sort.
void sort_at_random(Rig& rig, const std::function<bool(const Probe&)>& wanted) {
    const std::uint64_t first = parse_unsigned(os::environment("CLSORT_TEST_SEED")).value_or(1);
    Section path = random_section(first, seeds);
    std::erase_if(path.probes, [&](const Probe& probe) { return !wanted(probe); });
    const Verdict verdict = walk(path, rig.sorter());
    EXPECT_EQ(verdict.failures, 0) << verdict.first_failure << "\nTo replay: clsort selftest --random 1 --seed "
                                   << verdict.first_failure_seed;
    EXPECT_GT(verdict.sorts, 100);
}

/// The GPU's radix sort is left for the second test.
bool is_of_ints(const Probe& probe) {
    const Request& request = probe.request;
    return probe.method.algorithm != Algorithm::radix && request.type.bytes == 4 && !request.type.is_float() &&
           request.value_bytes != 8 && request.more_count() == 0;
}

/// The other kinds, as far as a CPU's driver can build them in good time.
bool is_of_another_kind(const Probe& probe, bool on_cpu) {
    const Request& request = probe.request;
    const bool whole = request.is_keys_alone() && !request.is_segmented() && request.is_plain();
    return !is_of_ints(probe) &&
           (!on_cpu || whole || (probe.method.algorithm == Algorithm::radix && request.is_plain()) ||
            (request.type == i64 && request.is<job::Scan>()) || (request.type == f64 && request.value_bytes == 8) ||
            (request.more_count() > 0 && request.type.bytes == 4));
}

TEST(Property, RandomSortsOfIntsEqualTheStableSort) {
    Rig rig;
    sort_at_random(rig, is_of_ints);
}

TEST(Property, RandomSortsOfManyKindsEqualTheStableSort) {
    Rig rig;
    const bool on_cpu = rig.engine().facts().kind == DeviceKind::cpu;
    sort_at_random(rig, [&](const Probe& probe) { return is_of_another_kind(probe, on_cpu); });
}

TEST(Property, TheSeedsThatRunReachEveryKindOfSort) {
    std::set<std::string> seen;
    for (const Probe& probe : random_section(1, seeds).probes) {
        if (!is_of_ints(probe) && !is_of_another_kind(probe, true)) {
            continue;
        }
        const Request& request = probe.request;
        seen.insert(
            {std::string{request.type.name}, std::string{probe.distribution->name},
             std::string{info(probe.method.algorithm).name}, fmt::format("job {}", request.job.index()),
             fmt::format("values {}", request.value_bytes), fmt::format("apart {}", request.apart),
             fmt::format("live {}", request.live_bytes > 0), fmt::format("local {}", request.local_indices),
             fmt::format("margins {}", probe.margins), fmt::format("numpy {}", request.floats == FloatOrder::numpy),
             fmt::format("more {}", request.more_count() > 0), fmt::format("offsets {}", request.segments.offset_bytes),
             fmt::format("rows {}", request.segments.row_length > 0), fmt::format("descending {}", request.descending),
             fmt::format("host {}", probe.placement.on_host),
             fmt::format("capped {}", probe.method.memory_limit != uncapped),
             fmt::format("records {}", request.has_records()), fmt::format("empty {}", request.count == 0),
             fmt::format("large {}", request.count > 1 << 20)});
    }
    EXPECT_EQ(seen.size(),
              key_types.size() + distributions.size() + algorithms.size() - 3 + jobs().size() + 6 + 3 + 13 * 2)
        << fmt::format("{}", fmt::join(seen, ", "));
}

TEST_F(Selftest, ReportsTheDriverAndEachPath) {
    const std::string text = output("clsort selftest --only odd-even");
    const auto report = json("clsort selftest --only ODD-even");
    EXPECT_EQ(report["passed"], true);
    ASSERT_EQ(report["paths"].size(), 3);
    EXPECT_GT(report["paths"][0]["sorts"], 100);
    EXPECT_TRUE(contains(text, report["device"]["driver"]));
    EXPECT_TRUE(contains(text, report["device"]["version"]));
    EXPECT_TRUE(fails("clsort selftest --only quick", 2, "this device has: boundary sizes,"));
    EXPECT_TRUE(fails("clsort selftest --seed 3", 2, "--seed is for --random"));
}

TEST_F(Selftest, PrintsASeedThatReplaysAFailure) {
    const auto uses = [](std::uint64_t seed, Algorithm algorithm) {
        return random_probe(seed).method.algorithm == algorithm && random_probe(seed).request.count > 50;
    };
    std::uint64_t seed = 2;
    while (!uses(seed - 1, Algorithm::bitonic) || !uses(seed, Algorithm::odd_even_half)) {
        ++seed;
    }
    edit_kernel("OddEvenSort.cl", "2 * (uint)get_global_id(0) + odd", "2 * (uint)get_global_id(0)");
    const std::string replay = fmt::format("--random 1 --seed {}", seed);
    const Outcome first = shell(fmt::format("clsort selftest --kernel-dir . --random 2 --seed {}", seed - 1));
    EXPECT_EQ(first.status, 1);
    EXPECT_TRUE(contains(first.err, replay));
    const std::string again = shell("clsort selftest --kernel-dir . " + replay).err;
    EXPECT_TRUE(contains(first.err, again.substr(again.find("clsort: "))));
}

struct Sabotage {
    const char* name;
    const char* file;
    const char* from;
    const char* to;
    const char* path;
    const char* complaint;
    bool for_cpus = false;  ///< Only a CPU's paths run this file.
};

class BrokenKernel : public Program, public testing::WithParamInterface<Sabotage> {};

TEST_P(BrokenKernel, IsNoticed) {
    const Sabotage& sabotage = GetParam();
    edit_kernel(sabotage.file, sabotage.from, sabotage.to);
    const Outcome outcome = shell(
        fmt::format("clsort selftest {} --kernel-dir . --only '{}'", sabotage.for_cpus ? "-t cpu" : "", sabotage.path));
    if (outcome.status == 3) {
        GTEST_SKIP() << "it needs a CPU device";
    }
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.out, "FAILED"));
    EXPECT_TRUE(contains(outcome.err, sabotage.complaint));
}

INSTANTIATE_TEST_SUITE_P(
    Selftest, BrokenKernel,
    testing::Values(Sabotage{"OneWritePastTheEnd", "sorts/classic/ClassicKeys.cl", "if (i < count) {",
                             "if (i <= count) {", "bitonic-scalar", "it wrote after the keys"},
                    Sabotage{"PaddingThatSortsTooEarly", "sorts/fused/BitonicFused.cl", "flip) : KEY_MAX;",
                             "flip) : KEY_MAX - 1;", "bitonic-fused", "first difference"},
                    Sabotage{"NegativeNaNsFirst", "core/Keys.h", "(((Key)1 << MANTISSA_BITS) - 1)", "0U",
                             "odd-even-half", "nan"},
                    Sabotage{"HalfOfABlockUnread", "jobs/top/Leaders.cl", "min(two.x, two.y)", "two.x", "top-k",
                             "first difference"},
                    Sabotage{"ATrendTakenOnTrust", "vector/Trends.h", "broken |= (uint)(found.s0 | found.s1);", "",
                             "out of place", "first difference", true}),
    [](const auto& about) { return about.param.name; });

}  // namespace
}  // namespace clsort::test
