// The rarely taken parts of the sample sort, reached by changing its tuning.
#include <random>

#include "helpers/payloads.hpp"
#include "jobs/job.hpp"
#include "sorts/sample/plan.hpp"

namespace clsort::test {
namespace {

SamplePlan plan(Rig& rig, const Request& request, const Method& method) {
    const DeviceFacts& facts = rig.engine().facts();
    return plan_sample(pose_problem(facts, request, method.local_size, method.tuning));
}

TEST(SampleSort, OneTwoAndThreeLevels) {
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
TEST(SampleSort, SurveyInPlaceOfTheFirstCount) {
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

TEST(SampleSort, BucketsTooLargeForOneGroupAreMerged) {
    Rig rig;
    expect_every_payload(rig, i32, 80000, {Algorithm::radix, 64, "line_fill=350,tree_fill=350"});
    expect_every_payload(rig, i32, 80000, {Algorithm::radix, 64, "max_fan=16,line_fill=200,tree_fill=200"});
}

TEST(SampleSort, LongKeysAndValues) {
    Rig rig;
    for (const std::uint64_t count : {900U, 5000U, 250000U}) {
        expect_every_payload(rig, u64, count, {Algorithm::radix, 64}, 8);
    }
}

// A ticket has no room for these keys' lowest bits, and they differ in little else.
TEST(SampleSort, LongKeysThatTieInTheirHighBits) {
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
TEST(SampleSort, FewValuesAreSettledByTheirCounts) {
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

TEST(SampleSort, GroupsShareTheFirstSample) {
    Rig rig;
    const Method method{Algorithm::radix, 64, "samplers=8"};
    for (const Request& request : {Request{i32, 100000}, Request{u64, 100000, true}}) {
        EXPECT_GT(plan(rig, request, method).samplers, 1);
        expect_every_distribution(rig, request, method);
    }
}

TEST(SampleSort, NarrowKeysAreTallied) {
    Rig rig;
    const Method method{Algorithm::radix, 256, "tally_from=2,local_kib=48"};
    for (const KeyType type : {u8, i8, i16, f16}) {
        EXPECT_EQ(rig.engine().prepare({type, 2}, method)->operations, "tally");
        expect_every_distribution(rig, {type, 70001, type.bytes == 1}, method);
        // Keys before and after the whole vectors take another way.
        for (std::uint64_t count = 2; count < 50; ++count) {
            Probe probe{{type, count, count % 2 == 0}, method, &distribution("any-bits"), count};
            probe.placement.offset = count % 17;
            EXPECT_EQ(probe.find_fault(rig.sorter()), std::nullopt) << probe.describe();
        }
    }
}

TEST(SampleSort, CountsIn64Bits) {
    Rig rig;
    expect_every_distribution(rig, {i32, 250000}, {Algorithm::radix, 64, "wide=1"});
}

TEST(SampleSort, SizesAroundEachTileAndPath) {
    Rig rig;
    const Method method{Algorithm::radix, 64, "pieces_limit=3072"};
    for (const std::uint64_t edge : {512U, 1024U, 2048U, 3072U, 4096U, 8192U}) {
        for (std::uint64_t count = edge - 17; count <= edge + 17; ++count) {
            EXPECT_TRUE(rig.sorts({i32, count}, method));
            EXPECT_TRUE(rig.sorts({i32, count, false, job::Sort{}, 4}, method, "zipf"));
        }
    }
}

TEST(SampleSort, DeviceWith256ItemGroupsAnd32KiB) {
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
}  // namespace
}  // namespace clsort::test
