// The rarely taken parts of the two radix sorts, reached by changing their tuning.
#include <random>

#include "devices/check.hpp"
#include "jobs/job.hpp"
#include "selftest/probe.hpp"
#include "sorts/sample/plan.hpp"
#include "sorts/tally/plan.hpp"
#include "support/rig.hpp"

namespace clsort::test {
namespace {

void expect_every_distribution(Rig& rig, const Request& request, const Method& method) {
    for (const Distribution& each : distributions) {
        EXPECT_TRUE(rig.sorts(request, method, each.name));
    }
}

/// Keys alone, with values, and argsort.
void expect_every_payload(Rig& rig, KeyType type, std::uint64_t count, const Method& method, unsigned value_bytes = 4) {
    expect_every_distribution(rig, {type, count}, method);
    expect_every_distribution(rig, {type, count + 1, true, job::Sort{}, value_bytes}, method);
    expect_every_distribution(rig, {type, count + 2, false, job::Argsort{}, value_bytes}, method);
}

SamplePlan plan(Rig& rig, const Request& request, const Method& method) {
    const DeviceFacts& facts = rig.engine().facts();
    return plan_sample(pose_problem(facts, request, method.local_size, method.tuning));
}

TEST(Radix, OneTwoAndThreeLevels) {
    Rig rig;
    // A low fill makes small buckets, and so many of them, from few keys.
    const Method method{Algorithm::radix, 64, "max_fan=16,line_fill=20,tree_fill=15,pieces_limit=0"};
    std::size_t expected = 1;
    for (const std::uint64_t count : {3000U, 25000U, 60000U}) {
        EXPECT_EQ(plan(rig, {i32, count}, method).levels.size(), expected++);
        expect_every_payload(rig, i32, count, method);
    }
}

// With little slack some bucket outgrows its room and the level is split again; with much, none does.
TEST(Radix, SurveyInPlaceOfTheFirstCount) {
    Rig rig;
    for (const std::string slack : {"1", "40", "1000"}) {
        const Method method{Algorithm::radix, 64,
                            "max_fan=16,line_fill=20,tree_fill=15,pieces_limit=0,survey_from=32,survey_slack=" + slack};
        for (const Request& request : {Request{i32, 25001}, Request{i32, 60000, true}, Request{f64, 25000}}) {
            EXPECT_GT(plan(rig, request, method).survey.groups, 0);
            expect_every_distribution(rig, request, method);
        }
    }
}

TEST(Radix, BucketsTooLargeForOneGroupAreMerged) {
    Rig rig;
    expect_every_payload(rig, i32, 80000, {Algorithm::radix, 64, "line_fill=350,tree_fill=350"});
    expect_every_payload(rig, i32, 80000, {Algorithm::radix, 64, "max_fan=16,line_fill=200,tree_fill=200"});
}

TEST(Radix, LongKeysAndValues) {
    Rig rig;
    for (const std::uint64_t count : {900U, 5000U, 250000U}) {
        expect_every_payload(rig, u64, count, {Algorithm::radix, 64}, 8);
    }
}

// A ticket has no room for these keys' lowest bits, and they differ in little else.
TEST(Radix, LongKeysThatTieInTheirHighBits) {
    Rig rig;
    std::mt19937_64 random{1};
    for (const job::Parameters job : {job::Parameters{job::Sort{}}, {job::Argsort{}}}) {
        for (const std::uint64_t clusters : {2U, 40U, 900U}) {
            for (const std::uint64_t spread : {1U, 2U, 4096U, 1U << 20}) {
                const Request request{u64, 1000, spread == 2, job, 8};
                HostData input = generate(request, distribution("uniform"), 1);
                for (std::uint64_t i = 0; i < request.count; ++i) {
                    input.keys.set(i, random() % clusters * 0x9E3779B97F4A7C15 + random() % spread);
                }
                EXPECT_TRUE(rig.sorts(request, {Algorithm::radix, 64}, input)) << clusters << " of " << spread;
            }
        }
    }
}

// One level gives each of these values a bucket, or two do; a stray key, which the sample misses, spoils that.
TEST(Radix, FewValuesAreSettledByTheirCounts) {
    Rig rig;
    std::mt19937 random{1};
    const Method method{Algorithm::radix, 64, "line_fill=20,tree_fill=15,survey_from=32"};
    const Request alone{i32, 70000};
    for (const Request& request : {alone, alone.as_pairs(4), alone.as_argsort(4)}) {
        EXPECT_EQ(plan(rig, request, method).levels.size(), 2);
        for (const std::uint32_t values : {1U, 2U, 30U, 250U, 1000U, 30000U}) {
            for (const std::uint32_t stray : {0U, 1U << 20, 0U - (1U << 20)}) {
                HostData input = generate(request, distribution("uniform"), 1);
                for (std::uint64_t i = 0; i < request.count; ++i) {
                    input.keys.set(i, static_cast<std::uint32_t>(random() % values - 7 + (i == 777 ? stray : 0)));
                }
                EXPECT_TRUE(rig.sorts(request, method, input)) << values << " values and " << stray;
            }
        }
    }
}

TEST(Radix, GroupsShareTheFirstSample) {
    Rig rig;
    const Method method{Algorithm::radix, 64, "samplers=8"};
    for (const Request& request : {Request{i32, 100000}, Request{u64, 100000, true}}) {
        EXPECT_GT(plan(rig, request, method).samplers, 1);
        expect_every_distribution(rig, request, method);
    }
}

TEST(Radix, NarrowKeysAreTallied) {
    Rig rig;
    const Method method{Algorithm::radix, 256, "tally_from=2,local_kib=48"};
    for (const KeyType type : {u8, i8, i16, f16}) {
        EXPECT_TRUE(plan_tally(pose_problem(rig.engine().facts(), {type, 2}, method.local_size, method.tuning)));
        expect_every_distribution(rig, {type, 70001, type.bytes == 1}, method);
        // Keys before and after the whole vectors take another way.
        for (std::uint64_t count = 2; count < 50; ++count) {
            Probe probe{{type, count, count % 2 == 0}, method, &distribution("any-bits"), count};
            probe.placement.offset = count % 17;
            EXPECT_EQ(probe.find_fault(rig.sorter()), std::nullopt) << probe.describe();
        }
    }
}

TEST(Radix, CountsIn64Bits) {
    Rig rig;
    expect_every_distribution(rig, {i32, 250000}, {Algorithm::radix, 64, "wide=1"});
}

TEST(Radix, SizesAroundEachTileAndPath) {
    Rig rig;
    const Method method{Algorithm::radix, 64, "pieces_limit=3072"};
    for (const std::uint64_t edge : {512U, 1024U, 2048U, 3072U, 4096U, 8192U}) {
        for (std::uint64_t count = edge - 17; count <= edge + 17; ++count) {
            EXPECT_TRUE(rig.sorts({i32, count}, method));
            EXPECT_TRUE(rig.sorts({i32, count, false, job::Sort{}, 4}, method, "zipf"));
        }
    }
}

TEST(Radix, DeviceWith256ItemGroupsAnd32KiB) {
    Rig rig{[](DeviceFacts& facts) {
        facts.max_group = std::min(facts.max_group, 256U);
        facts.local_bytes = 32 << 10;
    }};
    const Method method{Algorithm::radix, {}, "portable"};
    for (const char* keys : {"uniform", "zipf", "clustered"}) {
        EXPECT_TRUE(rig.sorts({f32, 2000003}, method, keys));
        EXPECT_TRUE(rig.sorts({f32, 500003, true, job::Sort{}, 4}, method, keys));
    }
}

// The sample sees these keys as ordered, and only the full test can tell.
TEST(Tuned, OneKeyOutOfPlace) {
    Rig rig;
    for (const Method& method :
         {Method{Algorithm::radix, 64}, Method{Algorithm::radix, 64, "max_fan=16,survey_from=32"},
          Method{Algorithm::radix_cpu}}) {
        for (const char* keys : {"sorted", "reversed", "equal"}) {
            for (const std::uint64_t place : {0U, 1023U, 1024U, 50175U, 50176U, 99998U, 99999U}) {
                const Request request{i32, 100000};
                HostData input = generate(request, distribution(keys), 1);
                input.keys.set(place, 12345);
                EXPECT_TRUE(rig.sorts(request, method, input)) << keys << " at " << place;
            }
        }
    }
}

TEST(Tuned, NarrowRangesAtTheEndsOfTheType) {
    Rig rig;
    std::mt19937 random{1};
    for (const Algorithm algorithm : {Algorithm::radix, Algorithm::radix_cpu}) {
        for (const std::uint32_t range : {2U, 3U, 100U, 300U, 9000U}) {
            for (const std::uint32_t low : {0U, 1U, 0U - range - 1, 0U - range}) {
                const Request request{u32, 220000};
                HostData input = allocate_operands(request);
                for (std::uint64_t i = 0; i < request.count; ++i) {
                    input.keys.set(i, i % 50000 == 7 ? random() : low + random() % range);
                }
                EXPECT_TRUE(rig.sorts(request, {algorithm, 64}, input)) << range << " from " << low;
            }
        }
    }
}

// The default tuning, at sizes that need every level.
TEST(Tuned, AutoOnLargeInputs) {
    Rig rig;
    for (const Distribution& each : distributions) {
        for (const Request& request :
             {Request{f32, 4500001}, Request{i32, 3500001, true, job::Sort{}, 4}, Request{f64, 3500002, true}}) {
            const HostData input = generate(request, each, 1);
            EXPECT_EQ(Checker(request, input, 0).find_fault(rig.sort(request, {}, input)), std::nullopt) << each.name;
        }
    }
}

// The sizes at which a tuning row changes its shapes.
TEST(Tuned, AutoAroundItsThresholds) {
    Rig rig;
    for (const std::uint64_t edge : {256U, 6144U, 12288U, 32768U, 65536U, 1U << 23, 1U << 26}) {
        for (const std::uint64_t count : {edge - 1, edge, edge + 1}) {
            const Request request{i32, count};
            const HostData input = generate(request, distribution("uniform"), 1);
            EXPECT_EQ(Checker(request, input, 1 << 20).find_fault(rig.sort(request, {}, input)), std::nullopt) << count;
        }
    }
}

TEST(Tuned, SortsHostMemory) {
    for (const bool shared : {true, false}) {
        // As a discrete GPU the device gets its data by copies, through pinned memory if it is large.
        Rig rig{[shared](DeviceFacts& facts) { facts.kind = shared ? facts.kind : DeviceKind::discrete_gpu; }};
        const Algorithm algorithm =
            Rig{}.engine().facts().kind == DeviceKind::cpu ? Algorithm::radix_cpu : Algorithm::automatic;
        for (const Request& request : {Request{i32, 0}, Request{i32, 999, false, job::Argsort{}, 4},
                                       Request{i32, 9000001, true, job::Sort{}, 4}}) {
            const HostData input = generate(request, distribution("uniform"), 1);
            HostData data = clone(input);
            call_sort_host(rig.sorter(), {algorithm}, request, pointers_to(data));
            EXPECT_EQ(Checker(request, input, 1000).find_fault(data), std::nullopt);
        }
    }
}

const Method by_bins{Algorithm::radix_cpu, {}, "quick=0"};

TEST(CpuRadix, EveryVectorWidth) {
    Rig rig;
    for (const std::string width : {"4", "8", "16"}) {
        for (const std::uint64_t count : {300U, 70000U}) {
            expect_every_payload(rig, i32, count, {Algorithm::radix_cpu, {}, "quick=0,width=" + width});
        }
    }
}

TEST(CpuRadix, LongAndShortKeysWithValues) {
    Rig rig;
    for (const std::uint64_t count : {5000U, 70000U}) {
        expect_every_payload(rig, f64, count, by_bins, 8);
        expect_every_payload(rig, i16, count, by_bins);
    }
}

TEST(CpuRadix, EverySizeOfLeaf) {
    Rig rig;
    for (std::uint64_t count = 71; count < 600; ++count) {
        EXPECT_TRUE(rig.sorts({i32, count}, by_bins, count % 2 == 0 ? "outlier" : "clustered"));
        EXPECT_TRUE(rig.sorts({u64, count}, by_bins, count % 2 == 0 ? "outlier" : "low-entropy"));
    }
}

// Some keys repeat often, some seldom and some never, and the type's first and last are among the commonest.
TEST(CpuRadix, RepeatsAreTakenOutAndPutBack) {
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
TEST(CpuRadix, BucketsLargerThanTheWarmSpace) {
    Rig rig{[](DeviceFacts& facts) { facts.compute_units = 64; }};
    for (const char* keys : {"low-entropy", "zipf", "clustered"}) {
        EXPECT_TRUE(rig.sorts({i32, 1100000}, by_bins, keys));
        EXPECT_TRUE(rig.sorts({i32, 1100000, false, job::Argsort{}, 4}, by_bins, keys));
        EXPECT_TRUE(rig.sorts({u64, 1100000}, by_bins, keys));
    }
}

// A width gets the processor's own instructions if it has them, and else their plain twin.
TEST(CpuQuicksort, EverySizeOfLeafAndOfSplit) {
    Rig rig;
    for (const char* tuning : {"quick=2,width=8", "quick=2,width=16", "quick=2,builtins=0"}) {
        for (std::uint64_t count = 2; count < 4300; count += count < 600 || count > 4090 ? 1 : 97) {
            EXPECT_TRUE(rig.sorts({f32, count, count % 2 == 0}, {Algorithm::radix_cpu, {}, tuning}, "any-bits"));
        }
    }
}

TEST(CpuQuicksort, EveryDistributionInBlocksAndWithoutPatience) {
    Rig rig;
    for (const char* tuning : {"quick=2,quick_alone=0,quick_bucket=16", "quick=2,quick_patience=0"}) {
        for (const Distribution& keys : distributions) {
            for (const std::uint64_t count : {5U, 4097U, 70001U}) {
                EXPECT_TRUE(rig.sorts({i32, count}, {Algorithm::radix_cpu, {}, tuning}, keys.name));
            }
        }
    }
}

TEST(CpuQuicksort, TheLeastAndGreatestKeysFillSeveralBuckets) {
    Rig rig;
    const Request request{u32, 100000};
    HostData input = generate(request, distribution("uniform"), 1);
    for (std::uint64_t i = 0; i < request.count; ++i) {
        input.keys.set(i, i % 5 == 0 ? input.keys[i] : i % 5 - 3);
    }
    EXPECT_TRUE(rig.sorts(request, {Algorithm::radix_cpu, {}, "quick=2"}, input));
}

}  // namespace
}  // namespace clsort::test
