// Rows and ragged segments, on the GPU kernels and the CPU ones.
#include <random>

#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

class Segmented : public testing::TestWithParam<Algorithm> {
protected:
    // In groups of 64 the classes end at 256, 1024 and 16384 keys, and 60000 need two levels.
    [[nodiscard]] static Method method() { return {GetParam(), 64, "short_limit=256,max_fan=32,bucket_kib=16"}; }

    testing::AssertionResult sorts_lengths(Request request, const Bits& lengths, const char* keys = "any-bits",
                                           unsigned offset_bytes = 4, const Method& how = method()) {
        Bits offsets{0};
        for (const std::uint64_t length : lengths) {
            offsets.push_back(offsets.back() + length);
        }
        request.count = offsets.back();
        HostData input = generate(request, distribution(keys), 1);
        set_offsets(request, input, offsets, offset_bytes);
        return rig_.sorts(request, how, input) << " (" << keys << ")";
    }

    Rig rig_;
};

INSTANTIATE_TEST_SUITE_P(All, Segmented, testing::Values(Algorithm::radix, Algorithm::radix_cpu),
                         [](const auto& about) { return about.param == Algorithm::radix ? "gpu" : "cpu"; });

const std::vector<Request> payloads{{i32}, {i32, 0, true, job::Sort{}, 4}, {i32, 0, false, job::Argsort{}, 4}};

/// Each class's limits and their neighbours, with empty segments first, last and between.
Bits boundary_lengths() {
    Bits lengths{0, 1, 2, 0, 0, 60000};
    for (std::uint64_t edge = 16; edge <= 16384; edge *= 2) {
        lengths.insert(lengths.end(), {edge + 1, edge, 3, edge - 1});
    }
    lengths.push_back(0);
    return lengths;
}

TEST_P(Segmented, AFewLongOnesAmongShortOnes) {
    Method sharing = method();
    sharing.tuning += ",long_from=1";
    for (const Request& request : payloads) {
        for (const char* keys : {"any-bits", "sorted", "reversed", "few-unique"}) {
            EXPECT_TRUE(sorts_lengths(request, {3, 30001, 0, 500, 29000, 28000, 1}, keys, 4, sharing));
        }
    }
}

TEST_P(Segmented, ASmallExample) {
    Request request{i32, 7, false, job::Argsort{}, 4};
    HostData input{array_of({5, 3, 9, 2, 2, 1, 7}, 4), array_of(Bits(7), 4)};
    set_offsets(request, input, {0, 2, 2, 6, 7});
    EXPECT_EQ(elements_of(rig_.sort(request, method(), input).values), (Bits{1, 0, 5, 3, 4, 2, 6}));
    input = {array_of({5, 3, 9, 2, 1, 2}, 4)};
    EXPECT_EQ(elements_of(rig_.sort({i32, 6, true, job::Sort{}, 0, {3}}, method(), input).keys),
              (Bits{9, 5, 3, 2, 2, 1}));
}

TEST_P(Segmented, RowsOfEveryClass) {
    for (Request request : payloads) {
        for (const std::uint64_t length : {1U, 2U, 16U, 17U, 100U, 256U, 257U, 1024U, 1025U, 16384U, 16385U, 60000U}) {
            request.segments.row_length = length;
            for (const std::uint64_t rows : {std::uint64_t{1}, 2 + 5000 / length}) {
                request.count = rows * length;
                EXPECT_TRUE(rig_.sorts(request, method(), length % 2 == 0 ? "any-bits" : "zipf"));
            }
        }
    }
}

TEST_P(Segmented, EveryClassAtOnceInEveryDistribution) {
    for (const Request& request : payloads) {
        for (const Distribution& each : distributions) {
            EXPECT_TRUE(sorts_lengths(request, boundary_lengths(), std::string{each.name}.c_str()));
        }
    }
}

TEST_P(Segmented, LongAndShortKeysAndOffsets) {
    EXPECT_TRUE(sorts_lengths({f64, 0, true, job::Sort{}, 8}, boundary_lengths(), "any-bits", 8));
    EXPECT_TRUE(sorts_lengths({f64, 0, false, job::Argsort{}, 8}, boundary_lengths(), "few-unique", 8));
    EXPECT_TRUE(sorts_lengths({u8}, boundary_lengths()));
}

TEST_P(Segmented, RandomLengths) {
    std::mt19937 random{1};
    for (unsigned trial = 0; trial < 60; ++trial) {
        Bits lengths(1 + random() % 3000);
        for (std::uint64_t& length : lengths) {
            length = random() % (2U << random() % (1 + trial % 10));
        }
        EXPECT_TRUE(sorts_lengths(payloads[trial % 3], lengths, trial % 2 == 0 ? "uniform" : "few-unique")) << trial;
    }
}

TEST_P(Segmented, GroupsOfOne) {
    EXPECT_TRUE(sorts_lengths({i32}, {5, 16, 17, 0, 300, 1, 2000}, "any-bits", 4, {GetParam(), 1}));
}

TEST_P(Segmented, LaunchesDoNotGrowWithTheRows) {
    Bits launches;
    for (const std::uint64_t rows : {2U, 10000U}) {
        const std::uint64_t before = rig_.engine().launches();
        EXPECT_TRUE(rig_.sorts({i32, rows * 100, false, job::Sort{}, 0, {100}}, method()));
        launches.push_back(rig_.engine().launches() - before);
    }
    EXPECT_EQ(launches[0], launches[1]);
}

// The rig also fails the test if anything around the arrays is written.
TEST_P(Segmented, BadOffsetsOnTheDeviceChangeNothingAndAreReported) {
    constexpr std::uint64_t count = 40000;
    Bits overlapping(5001);
    for (std::size_t i = 0; i < overlapping.size(); ++i) {
        overlapping[i] = i % 2 * 2000;
    }
    for (Request request : payloads) {
        for (const Bits& offsets :
             {Bits{0, 50, count + 1}, Bits{0, 30000, 20, count}, Bits{0, ~0ULL, count}, overlapping}) {
            request.count = count;
            request.segments = {};
            HostData input = generate(request, distribution("uniform"), 1);
            set_offsets(request, input, offsets, request.descending ? 8 : 4);
            const HostData result = rig_.sort(request, method(), input);
            EXPECT_EQ(elements_of(result.keys), elements_of(input.keys));
            EXPECT_EQ(elements_of(result.values), request.is_argsort() ? Bits(count) : elements_of(input.values));
            EXPECT_EQ(clsort_finish(&rig_.sorter()), CLSORT_BAD_OFFSETS);
        }
        EXPECT_TRUE(sorts_lengths(request, {50, 30000}));
        EXPECT_EQ(clsort_finish(&rig_.sorter()), CLSORT_OK);
    }
}

TEST(Segments, TheDefaultTuningOnAPowerLaw) {
    Rig rig;
    for (Request request : payloads) {
        request.count = 5000000;
        HostData input = generate(request, distribution("uniform"), 1);
        set_offsets(request, input, elements_of(generate_offsets(request.count, 0, 1)));
        EXPECT_TRUE(rig.sorts(request, {}, input));
    }
}

TEST(Segments, NetworksRefuseThem) {
    const auto sort = [] { Rig{}.sorts({i32, 8, false, job::Sort{}, 0, {4}}, {Algorithm::bitonic}); };
    EXPECT_TRUE(contains(error_from(sort), "bitonic sorts one range"));
}

}  // namespace
}  // namespace clsort::test
