// The rarely taken parts of a CPU's sample sort, reached by changing its tuning.
#include <random>

#include "helpers/payloads.hpp"
#include "jobs/job.hpp"

namespace clsort::test {
namespace {

const Method by_bins{Algorithm::radix_cpu, {}, "quick=0"};

TEST(CpuSampleSort, EveryVectorWidth) {
    Rig rig;
    for (const std::string width : {"4", "8", "16"}) {
        for (const std::uint64_t count : {300U, 70000U}) {
            expect_every_payload(rig, i32, count, {Algorithm::radix_cpu, {}, "quick=0,width=" + width});
        }
    }
}

TEST(CpuSampleSort, LongAndShortKeysWithValues) {
    Rig rig;
    for (const std::uint64_t count : {5000U, 70000U}) {
        expect_every_payload(rig, f64, count, by_bins, 8);
        expect_every_payload(rig, i16, count, by_bins);
    }
}

TEST(CpuSampleSort, EverySizeOfLeaf) {
    Rig rig;
    for (std::uint64_t count = 71; count < 600; ++count) {
        EXPECT_TRUE(rig.sorts({i32, count}, by_bins, count % 2 == 0 ? "outlier" : "clustered"));
        EXPECT_TRUE(rig.sorts({u64, count}, by_bins, count % 2 == 0 ? "outlier" : "low-entropy"));
    }
}

// Some keys repeat often, some seldom and some never, and the type's first and last are among the commonest.
TEST(CpuSampleSort, RepeatsAreTakenOutAndPutBack) {
    Rig rig;
    std::mt19937_64 random{1};
    for (const Request& request : {Request{u32, 8192}, Request{u32, 65535, true}, Request{u32, 700001},
                                   Request{f32, 30000}, Request{u64, 30000, true}}) {
        for (const std::uint64_t values : {2U, 300U, 20000U}) {
            HostData input = allocate_operands(request);
            for (std::uint64_t i = 0; i < request.count; ++i) {
                const std::uint64_t common = random() % values * 0x9E3779B97F4A7C15;
                input.keys.set(i, i % 7 == 0 ? 0 - i % 2 : (i % 7 == 1 && values > 2 ? random() : common));
            }
            EXPECT_TRUE(rig.sorts(request, by_bins, input)) << values << " values";
        }
    }
}

// Many workers leave each little warm space, so large buckets work in the caller's arrays.
TEST(CpuSampleSort, BucketsLargerThanTheWarmSpace) {
    Rig rig{[](DeviceFacts& facts) { facts.compute_units = 64; }};
    for (const char* keys : {"low-entropy", "zipf", "clustered"}) {
        EXPECT_TRUE(rig.sorts({i32, 1100000}, by_bins, keys));
        EXPECT_TRUE(rig.sorts({i32, 1100000, false, job::Argsort{}, 4}, by_bins, keys));
        EXPECT_TRUE(rig.sorts({u64, 1100000}, by_bins, keys));
    }
}

// A width gets the processor's own instructions if it has them, and else their plain twin.
}  // namespace
}  // namespace clsort::test
