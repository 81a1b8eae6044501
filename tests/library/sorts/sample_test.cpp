// The rarely taken parts of the sample sort, reached by changing its tuning.
#include <random>

#include "helpers/payloads.hpp"
#include "jobs/job.hpp"
#include "selftest/probe.hpp"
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
    const Method method{Algorithm::radix, 64, "max_fan=16,broad_fan=0,line_fill=20,tree_fill=15,pieces_limit=0"};
    std::size_t expected = 1;
    for (const std::uint64_t count : {3000U, 25000U, 60000U}) {
        EXPECT_EQ(plan(rig, {i32, count}, method).levels.size(), expected++);
        expect_every_payload(rig, i32, count, method);
    }
}

// One level takes these, with long tiles that are read twice, and waves that take turns at their counters.
TEST(SampleSort, TheBroadShape) {
    Rig rig;
    const Method method{Algorithm::radix, 128, "max_fan=16,broad_fan=512,broad_items=32,broad_stash=2,broad_team=64"};
    const SamplePlan broad = plan(rig, {i32, 300000}, method);
    EXPECT_EQ(std::tuple(broad.levels.size(), broad.carve.items), std::tuple(1, 32));
    expect_every_payload(rig, i32, 300001, method);
}

// A bucket's runs then take several rounds to find, and a large one is cut at the sums of its chunks.
TEST(SampleSort, MoreTilesThanAChunk) {
    Rig rig;
    const Method method{Algorithm::radix, 32, "carve_items=2,max_fan=64,broad_fan=0,pieces_limit=0"};
    for (const std::uint64_t count : {20000U, 70001U}) {
        EXPECT_GT(plan(rig, {i32, count}, method).levels.front().level.rows, device::sample::CHUNK_TILES);
        expect_every_payload(rig, i32, count, method);
    }
}

// The pieces of a large bucket are found from the last one's chunk on, and many chunks are summed in rounds.
TEST(SampleSort, ManyChunks) {
    Rig rig;
    const Method method{Algorithm::radix, 32, "carve_items=2,max_fan=64,broad_fan=0,pieces_limit=0"};
    const Request request{i32, 300001, false, job::Sort{}, 4};
    EXPECT_GT(plan(rig, request, method).levels.front().level.rows, 16 * device::sample::CHUNK_TILES);
    for (const char* keys : {"uniform", "needles", "nearly-sorted", "few-unique"}) {
        EXPECT_TRUE(rig.sorts(request, method, keys));
    }
}

TEST(SampleSort, ATreeHasTwoBucketsHoweverFullTheyMayBe) {
    Rig rig;
    EXPECT_TRUE(rig.sorts({i32, 3000}, {Algorithm::radix, 64, "line_fill=60,tree_fill=400,pieces_limit=0"}, "zipf"));
}

TEST(SampleSort, BucketsTooLargeForOneGroupOverflow) {
    Rig rig;
    expect_every_payload(rig, i32, 80000, {Algorithm::radix, 64, "line_fill=350,tree_fill=350"});
    expect_every_payload(rig, i32, 80000, {Algorithm::radix, 64, "max_fan=16,broad_fan=0,line_fill=200,tree_fill=200"});
}

TEST(SampleSort, ValuesThatAreHeldDuringTheSort) {
    Rig rig;
    expect_every_distribution(rig, {i32, 80000, false, job::Sort{}, 4}, {Algorithm::radix, 64, "finish_holds=1"});
}

TEST(SampleSort, LongKeysAndValues) {
    Rig rig;
    for (const std::uint64_t count : {900U, 5000U, 250000U}) {
        expect_every_payload(rig, u64, count, {Algorithm::radix, 64}, 8);
    }
}

// A ticket has no room for these keys' lowest bits, and they differ in little else: in pairs, short runs and long ones.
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

// Lumps of any width, around any keys: their leading bits may differ or agree, and they may straddle a power of two.
TEST(SampleSort, TightLumpsFarApart) {
    Rig rig;
    std::mt19937_64 random{1};
    const Request alone{i32, 1000};
    const Request long_keys{u64, 1000};
    for (const Request& request : {alone, alone.as_pairs(4), long_keys, long_keys.as_argsort(8)}) {
        for (int round = 0; round < 200; ++round) {
            Bits centres{~0ULL, 0, 1ULL << 31, random(), random() >> 20, random(), random()};
            std::ranges::shuffle(centres, random);
            centres.resize(2 + round % 6);
            const std::uint64_t width = 1ULL << random() % 24;
            HostData input = generate(request, distribution("uniform"), 1);
            for (std::uint64_t i = 0; i < request.count; ++i) {
                const std::uint64_t centre = centres[round % 5 == 0 ? i / 999 : random() % centres.size()];
                input.keys.set(i, (centre + random() % width - width / 2) & (~0ULL >> (64 - request.type.bits())));
            }
            EXPECT_TRUE(rig.sorts(request, {Algorithm::radix, 64}, input)) << round;
        }
    }
}

// One level gives each of these values a bucket, or two do; a stray key, which the sample misses, spoils that.
TEST(SampleSort, FewValuesAreSettledByTheirCounts) {
    Rig rig;
    std::mt19937 random{1};
    const Method method{Algorithm::radix, 64, "line_fill=20,tree_fill=15"};
    const Request alone{i32, 140000};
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
    const Method method{Algorithm::radix, 64, "oversampling=128"};
    for (const Request& request : {Request{i32, 100000}, Request{u64, 100000, true}}) {
        EXPECT_GT(plan(rig, request, method).levels.front().level.draws, 1024);
        expect_every_distribution(rig, request, method);
    }
}

// The splitters then agree in their leading 32 bits, and few groups find two of them.
TEST(SampleSort, ATightClusterOfLongKeysIsCutEvenly) {
    Rig rig{[](DeviceFacts& facts) { facts.compute_units = 64; }};
    const Method method{Algorithm::radix, 64, "pieces_limit=0,line_fill=30,tree_fill=30"};
    const Request request{u64, 3000};
    HostData input = generate(request, distribution("uniform"), 1);
    for (std::uint64_t i = 30; i < request.count; ++i) {
        input.keys.set(i, (1ULL << 62) + (input.keys[i] >> 40));
    }
    EXPECT_TRUE(rig.sorts(request, method, input));
    const std::uint64_t buckets = request.count / plan(rig, request, method).levels.front().level.tree_goal;
    for (int sample = 0; sample < 30; ++sample) {
        EXPECT_GE(rig.engine().watch({}, [&] { EXPECT_TRUE(rig.sorts(request, method, input)); }).tiles, buckets);
    }
}

TEST(SampleSort, FewValuesAmongManyKeysStillTakeTwoLevels) {
    Rig rig;
    const Method method{Algorithm::radix, 8};
    const Request request{i32, 140000};
    EXPECT_GT(request.count, plan(rig, request, method).levels.front().level.stray_limit);
    EXPECT_TRUE(rig.sorts(request, method, "rare-high"));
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
    expect_every_distribution(rig, {i32, 250000}, {Algorithm::radix, 64, "wide=1,level_fan=32"});
    expect_every_distribution(rig, {i32, 50000, false, job::Sort{}, 4},
                              {Algorithm::radix, 64, "wide=1,pieces_limit=0,line_fill=200,tree_fill=200"});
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

}  // namespace
}  // namespace clsort::test
