// The jobs around a sort, on the GPU's kernels and the CPU's.
#include <bit>
#include <cmath>
#include <span>

#include "base/text.hpp"
#include "devices/check.hpp"
#include "helpers/rig.hpp"
#include "jobs/job.hpp"
#include "selftest/walk.hpp"

namespace clsort::test {
namespace {

constexpr std::uint64_t unwritten = 0xFFFFFFFF;

class Jobs : public testing::TestWithParam<Algorithm> {
protected:
    [[nodiscard]] static Method method(const std::string& tuning = "") { return {GetParam(), 64, tuning}; }

    static HostData input_of(const Request& request, const Bits& keys) {
        HostData input = generate(request, distribution("uniform"), 1);
        input.keys = array_of(keys, request.type.bytes);
        return input;
    }

    /// The message of the fault that the device found, if any.
    std::string fault() { return clsort_finish(&rig_.sorter()) == CLSORT_BAD_OFFSETS ? clsort_last_error() : ""; }

    /// The input must be as it was, and each result zero.
    void expect_undone(const Request& request, const HostData& input, const std::string& words) {
        const HostData result = rig_.sort(request, method(), input);
        const auto check = [](const Use& use, const HostArray& before, const HostArray& after) {
            const std::vector<std::byte> zeros(before.bytes());
            EXPECT_TRUE(std::ranges::equal(after.span(), use.is_result() ? zeros : before.span())) << use.name;
        };
        for_operands(check, operands_of(request), input, result);
        EXPECT_TRUE(contains(fault(), words));
    }

    /// Those of the self-test, up to but not including `end`.
    void walk_paths(const std::string& first, const std::string& end) {
        auto paths = sections_for(rig_.engine().facts());
        const auto begin = std::ranges::find(paths, first, &Section::name);
        const auto stop = std::ranges::find(paths, end, &Section::name);
        ASSERT_TRUE(begin < stop && stop != paths.end());
        for (Section& path : std::span{begin, stop}) {
            for (Probe& probe : path.probes) {
                probe.method = method("max_fan=32,broad_fan=0");
            }
            const Verdict verdict = walk(path, rig_.sorter());
            EXPECT_EQ(verdict.failures, 0) << verdict.first_failure;
            EXPECT_EQ(verdict.sorts, path.probes.size());
        }
    }

    Rig rig_;
};

INSTANTIATE_TEST_SUITE_P(All, Jobs, testing::Values(Algorithm::radix, Algorithm::radix_cpu),
                         [](const auto& about) { return about.param == Algorithm::radix ? "gpu" : "cpu"; });

// The self-test takes these paths with the device's own kernels only.
TEST_P(Jobs, ThePathsOfTheSelfTest) {
    walk_paths("a count on the device", "records of a key and a value");
}

TEST_P(Jobs, TheSelfTestsPathsOfRecords) {
    walk_paths("records of a key and a value", "bitonic");
}

TEST_P(Jobs, ALiveCountAboveTheCapacityChangesNothing) {
    for (Request request :
         {Request{i32, 90000}, Request{i32, 90000, false, job::Sort{}, 16}, Request{i32, 90000, false, job::Top{9}, 4},
          Request{i32, 90000, false, job::Sort{}, 0, {30}}}) {
        request.live_bytes = 4;
        HostData input = generate(request, distribution("uniform"), 1);
        input.live_count.set(0, request.is_segmented() ? 31 : 90001);
        expect_undone(request, input, "live count is not from 0 to that, or not whole rows");
    }
}

TEST_P(Jobs, EveryJobThatIsSkippedLeavesZeros) {
    std::vector<Request> requests{
        {.count = 1, .job = job::Argsort{}, .value_bytes = 8, .apart = true},
        {.type = u8, .value_bytes = 3, .apart = true, .more = {{{CLSORT_F32}, {CLSORT_I16}}}}};
    for (const JobKind* job : jobs()) {
        requests.insert(requests.end(), job->examples.begin(), job->examples.begin() + (job->examples.empty() ? 0 : 2));
    }
    for (Request request : requests) {
        SCOPED_TRACE(job_of(request).name);
        request.count = 3001;
        request.live_bytes = 8;
        HostData input = generate(request, distribution("uniform"), 1);
        input.live_count.set(0, 3002);
        expect_undone(request, input, "live count");
        if (job_of(request).takes_segments) {
            request.live_bytes = 0;
            request.segments = {0, 3, 4};
            input = generate(request, distribution("uniform"), 1);
            set_offsets(request, input, {0, 2000, 1000, 3001});
            expect_undone(request, input, "offsets fall");
        }
    }
}

TEST_P(Jobs, BadOffsetsLeaveWideValuesAndLocalIndicesAlone) {
    for (Request request :
         {Request{i32, 5000, false, job::Sort{}, 16},
          Request{.type = i32, .count = 5000, .job = job::Argsort{}, .value_bytes = 4, .local_indices = true}}) {
        HostData input = generate(request, distribution("uniform"), 1);
        set_offsets(request, input, {0, 3000, 2000, 5000});
        expect_undone(request, input, "offsets fall");
        // So many are checked by a launch of their own.
        Bits many(40000, 5000);
        many[0] = many[39000] = 0;
        set_offsets(request, input, many);
        expect_undone(request, input, "offsets fall");
    }
}

TEST_P(Jobs, EachSegmentHasItsOwnTop) {
    Request request{
        .type = i32, .count = 9, .job = job::Top{2}, .value_bytes = 4, .segments = {0, 3, 4}, .local_indices = true};
    HostData input = input_of(request, {0, 7, 3, 3, 9, 5, 2, 8, 0});
    set_offsets(request, input, {1, 4, 5, 8});
    for (const char* tuning : {"", "pick_from=0"}) {
        const HostData result = rig_.sort(request, method(tuning), input);
        EXPECT_EQ(elements_of(result.out_keys), (Bits{3, 3, 9, unwritten, 2, 5}));
        EXPECT_EQ(elements_of(result.values), (Bits{1, 2, 0, unwritten, 1, 0}));
    }
}

TEST_P(Jobs, TopThroughEveryLevelOfLeaders) {
    for (const Distribution& each : distributions) {
        for (const std::uint64_t top : {3U, 128U}) {
            EXPECT_TRUE(rig_.sorts({i32, 200003, top == 3, job::Top{top}, 4}, method("pick_stream=1,pick_room=256"),
                                   each.name));
        }
    }
}

TEST_P(Jobs, QuantilesRoundAsOnAHost) {
    const Request request{.type = i32, .count = 101, .job = job::Ranks{6, true}};
    Bits keys(101);
    std::ranges::generate(keys, [next = 101]() mutable { return --next; });
    HostData input = input_of(request, keys);
    Bits quantiles;
    // 100 * 0.95 rounds up to 95, and 100 * 0.29 stays below 29.
    for (const double quantile : {-0.0, 1e-300, 0.29, 0.5, 0.95, 1.0}) {
        quantiles.push_back(std::bit_cast<std::uint64_t>(quantile));
    }
    input.queries = array_of(quantiles, 8);
    for (const char* tuning : {"", "search_from=0,search_most=6"}) {
        EXPECT_EQ(elements_of(rig_.sort(request, method(tuning), input).out_keys), (Bits{0, 0, 28, 50, 95, 100}));
    }
    EXPECT_EQ(fault(), "");
}

// No sample finds the first and the last key, so the search must leave its window.
TEST_P(Jobs, TheEndsAreFoundInEveryDistribution) {
    const Request request{i32, 150001, false, job::Ranks{4}, 0};
    for (const Distribution& each : distributions) {
        HostData input = generate(request, each, 1);
        input.queries = array_of({0, 1, 75000, 150000}, 8);
        EXPECT_TRUE(rig_.sorts(request, method(), input)) << each.name;
    }
}

TEST_P(Jobs, DenseStartsOfKeysInNoOrderStayInTheirArray) {
    for (const std::uint64_t starts : {17, 300, 600001}) {
        const Request request{i32, 200, false, job::Starts{starts}, 4};
        HostData input = generate(request, distribution("uniform"), 1);
        for (std::uint64_t i = 0; i < request.count; ++i) {
            input.keys.set(i, mix_bits(i) % (starts + 9) - 4);
        }
        EXPECT_EQ(elements_of(rig_.sort(request, method(), input).keys), elements_of(input.keys));
    }
}

TEST_P(Jobs, ARankOutOfRangeIsReported) {
    for (const std::uint64_t count : {100U, 100000U}) {
        Request request{i32, count, false, job::Ranks{1}, 0};
        HostData input = generate(request, distribution("uniform"), 1);
        input.queries.set(0, count);
        expect_undone(request, input, "a rank or a quantile is out of range");
        request.job = job::Ranks{1, true};
        for (const double quantile : {-0.1, 1.0001, std::nan("")}) {
            input.queries.set(0, std::bit_cast<std::uint64_t>(quantile));
            expect_undone(request, input, "a rank or a quantile is out of range");
        }
    }
}

TEST_P(Jobs, GroupsThatLackRoomAreCountedAndReported) {
    const Bits keys{4, 4, 5, 7, 7, 7, 9};
    const Request roomy{i32, 7, false, job::Groups{5}, 4};
    const HostData all = rig_.sort(roomy, method(), input_of(roomy, keys));
    EXPECT_EQ(elements_of(all.out_keys), (Bits{4, 5, 7, 9, unwritten}));
    EXPECT_EQ(elements_of(all.values), (Bits{0, 2, 3, 6, 7, 7}));
    EXPECT_EQ(fault(), "");
    const Request tight{i32, 7, false, job::Groups{2}, 4};
    const HostData some = rig_.sort(tight, method(), input_of(tight, keys));
    EXPECT_EQ(elements_of(some.values), (Bits{0, 2, 3}));
    EXPECT_EQ(some.total[0], 4);
    EXPECT_TRUE(contains(fault(), "more groups than"));
}

TEST_P(Jobs, AGatherGivesZeroForABadIndexAndReportsIt) {
    const Request request{.type = i32, .count = 4, .job = job::Gather{3}, .value_bytes = 4};
    EXPECT_EQ(elements_of(rig_.sort(request, method(), input_of(request, {2, 3, 0xFFFFFFFF, 0})).out_values),
              (Bits{2, 0, 0, 0}));
    EXPECT_TRUE(contains(fault(), "an index is out of range"));
}

TEST_P(Jobs, NumPysOrderKeepsTheBitsAndTheOrderOfZerosAndNaNs) {
    constexpr std::uint64_t one = 0x3F800000;
    constexpr std::uint64_t minus_zero = 0x80000000;
    const Bits keys{0xFFC00001, 0, one, 0x7F800001, minus_zero, 0, minus_zero | one};
    Request request{.type = f32, .count = 7, .floats = FloatOrder::numpy};
    EXPECT_EQ(elements_of(rig_.sort(request, method(), input_of(request, keys)).keys),
              (Bits{minus_zero | one, 0, minus_zero, 0, one, 0xFFC00001, 0x7F800001}));
    request.descending = true;
    EXPECT_EQ(elements_of(rig_.sort(request, method(), input_of(request, keys)).keys),
              (Bits{one, 0, minus_zero, 0, minus_zero | one, 0xFFC00001, 0x7F800001}));
}

TEST(JobsInPieces, EachIsRightBeyondTheCapOrRefusedByName) {
    Rig rig;
    const Method capped{Algorithm::automatic, {}, "", 2 << 20};
    constexpr std::uint64_t count = 600000;
    for (const Request& request :
         {Request{.type = i32, .count = count, .apart = true},
          Request{.type = i32, .count = count, .job = job::Sort{}, .value_bytes = 16, .apart = true},
          Request{.type = f32,
          .count = count,
          .job = job::Argsort{},
          .value_bytes = 4,
          .apart = true,
          .floats = FloatOrder::numpy},
          Request{.type = i32,
          .count = count,
          .job = job::Argsort{},
          .value_bytes = 4,
          .segments = {200000},
          .local_indices = true},
          Request{i32, count, false, job::Top{5}, 4, {200000}}, Request{i32, count, false, job::Ranks{3}, 0},
          Request{i32, count, false, job::Groups{count}, 4},
          Request{.type = u32, .count = count, .job = job::Gather{99}, .value_bytes = 3}}) {
        EXPECT_TRUE(rig.sorts_host(request, capped, generate(request, distribution("any-bits"), 1)));
    }
    const Request several{
        .type = i32, .count = count, .job = job::Argsort{}, .value_bytes = 4, .more = {{{CLSORT_I32}}}};
    EXPECT_TRUE(rig.sorts_host(several, capped, generate(several, distribution("few-unique"), 1)));
    EXPECT_STREQ(clsort_last_path(), "host");
}

// A discrete GPU works on a copy, and all of each result comes back.
TEST(JobsOnCopies, WhatIsNotWrittenStaysAsItWas) {
    const bool cpu = Rig{}.engine().facts().kind == DeviceKind::cpu;
    Rig rig{[](DeviceFacts& facts) { facts.kind = DeviceKind::discrete_gpu; }};
    for (Request request :
         {Request{i32, 900, false, job::Argsort{}, 4}, Request{i32, 900, false, job::Top{50}, 4, {0, 2, 4}}}) {
        HostData input = generate(request, distribution("uniform"), 1);
        set_offsets(request, input, {100, 120, 700});
        EXPECT_TRUE(rig.sorts_host(request, {cpu ? Algorithm::radix_cpu : Algorithm::automatic}, input));
    }
}

}  // namespace
}  // namespace clsort::test
