// Top-k, on the GPU kernels and the CPU ones.
#include "helpers/rig.hpp"
#include "jobs/job.hpp"

namespace clsort::test {
namespace {

class Top : public testing::TestWithParam<Algorithm> {
protected:
    [[nodiscard]] static Method method() { return {GetParam(), 64, "select_from=0,pick_most=2"}; }

    static Request top(KeyType type, std::uint64_t count, std::uint64_t k, bool descending, unsigned bytes = 4) {
        return {type, count, descending, job::Top{k}, bytes};
    }

    Rig rig_;
};

INSTANTIATE_TEST_SUITE_P(All, Top, testing::Values(Algorithm::radix, Algorithm::radix_cpu),
                         [](const auto& about) { return about.param == Algorithm::radix ? "gpu" : "cpu"; });

TEST_P(Top, TiesGoToTheEarliestInBothDirections) {
    Bits keys(40, 5);
    keys[33] = keys[7] = 9;
    keys[39] = 1;
    const HostData input{array_of(keys, 4), array_of(Bits(3), 4), {}, array_of(Bits(3), 4)};
    const HostData least = rig_.sort(top(i32, 40, 3, false), method(), input);
    EXPECT_EQ(elements_of(least.out_keys), (Bits{1, 5, 5}));
    EXPECT_EQ(elements_of(least.values), (Bits{39, 0, 1}));
    EXPECT_EQ(elements_of(rig_.sort(top(i32, 40, 3, true), method(), input).values), (Bits{7, 33, 0}));
}

// The last block is short, and what pads it must lose to real keys that are the last of all.
TEST_P(Top, PaddingNeverWins) {
    Bits keys(41, 0x7FFFFFFF);
    keys[40] = 0;
    const HostData input{array_of(keys, 4), array_of(Bits(3), 4), {}, array_of(Bits(3), 4)};
    EXPECT_EQ(elements_of(rig_.sort(top(i32, 41, 3, false), method(), input).values), (Bits{40, 0, 1}));
}

TEST_P(Top, EveryKOfSmallCounts) {
    for (std::uint64_t count = 0; count <= 70; count += 1 + count / 20) {
        for (std::uint64_t k = 0; k <= count; k += 1 + k / 8) {
            EXPECT_TRUE(rig_.sorts(top(i32, count, k, k % 2 == 0), method(), "few-unique"));
        }
    }
}

TEST_P(Top, EveryDistribution) {
    for (const Distribution& each : distributions) {
        for (const std::uint64_t k : {1U, 100U, 9000U, 100003U}) {
            EXPECT_TRUE(rig_.sorts(top(i32, 100003, k, k == 100), method(), each.name));
        }
    }
}

TEST_P(Top, LongAndShortKeys) {
    EXPECT_TRUE(rig_.sorts(top(f64, 300001, 500, true, 8), method()));
    EXPECT_TRUE(rig_.sorts(top(i16, 300001, 500, false), method()));
}

TEST(Select, TheDefaultTuningOnManyKeys) {
    Rig rig;
    for (const char* keys : {"uniform", "reversed", "equal"}) {
        EXPECT_TRUE(rig.sorts({f32, 20000001, false, job::Top{1000}, 4}, {}, keys));
    }
}

TEST(Select, NeedsLittleScratch) {
    Rig rig;
    for (const std::uint64_t top : {50, 1000, 10000}) {
        const Request request{u32, 1 << 26, false, job::Top{top}, 4};
        EXPECT_LT(rig.engine().check(request, {}).total(), operand_bytes(request) / 6) << top;
    }
}

}  // namespace
}  // namespace clsort::test
