// Plans for devices that are described, not present.
#include "sorts/classic/plan.hpp"

#include <random>
#include <set>

#include "engine/feasibility.hpp"
#include "engine/rows.hpp"
#include "helpers/rig.hpp"
#include "jobs/job.hpp"
#include "ops/driver.hpp"
#include "sorts/segments/plan.hpp"

namespace clsort::test {
namespace {

DeviceFacts device(DeviceKind kind, unsigned max_group, std::uint64_t local_kib, unsigned nvidia_major = 0) {
    DeviceFacts facts;
    facts.kind = kind;
    facts.compute_units = kind == DeviceKind::cpu ? 16 : 132;
    facts.max_group = max_group;
    facts.nvidia_major = nvidia_major;
    facts.local_bytes = local_kib << 10;
    facts.global_bytes = 128ULL << 30;
    facts.max_buffer_bytes = 64ULL << 30;
    return facts;
}

std::vector<Request> requests(std::uint64_t count) {
    return {{u32, count},
            {f64, count},
            {u32, count, false, job::Sort{}, 4},
            {u32, count, false, job::Sort{}, 8},
            {i64, count, false, job::Sort{}, 8}};
}

/// As `auto` first has it.
Problem usual_problem(const DeviceFacts& facts, const Request& request) {
    Problem problem = pose_problem(facts, request);
    problem.alone = rows_for(problem).front().alone;
    return problem;
}

Scratch scratch_of(const DeviceFacts& facts, const Request& request) {
    return scratch_for(usual_problem(facts, request));
}

/// The operations that a job gets, if those that are `closed` have failed.
std::string operations_for(const DeviceFacts& facts, const Request& request, std::set<std::string_view> closed = {}) {
    struct Names final : Loader {
        bool admit(const Operation& operation, const Problem& /*problem*/) override {
            const bool open = !closed.contains(operation.name);
            all += open ? fmt::format("{};", operation.name) : "";
            return open;
        }
        std::set<std::string_view> closed;
        std::string all;
    } names;
    names.closed = std::move(closed);
    make_driver(usual_problem(facts, request), names);
    return names.all;
}

TEST(Plan, AutoDependsOnDeviceAndSize) {
    const DeviceFacts gpu = device(DeviceKind::discrete_gpu, 256, 32);
    EXPECT_EQ(operations_for(gpu, {i32, 100}), "bitonic-fused;");
    EXPECT_EQ(operations_for(gpu, {i32, 100, false, job::Argsort{}, 4}), "sample;");
    EXPECT_EQ(operations_for(gpu, {i32, 1 << 20}), "sample;");
    EXPECT_EQ(operations_for(device(DeviceKind::cpu, 4096, 512), {i32, 100}), "sample-cpu;");
    const DeviceFacts hopper = device(DeviceKind::discrete_gpu, 1024, 48, 9);
    EXPECT_EQ(operations_for(hopper, {i32, 9000}), "few;");
    EXPECT_EQ(operations_for(hopper, {i32, 1 << 20, false, job::Sort{}, 16}), "by-order;resident;");
    EXPECT_EQ(operations_for(hopper, {u8, 1 << 24}), "tally;");
}

TEST(Plan, AClosedOperationGivesWayToTheNextOfItsJobButAnAdapterToNone) {
    const DeviceFacts hopper = device(DeviceKind::discrete_gpu, 1024, 48, 9);
    EXPECT_EQ(operations_for(hopper, {i32, 9000}, {"few"}), "resident;");
    EXPECT_EQ(operations_for(hopper, {i32, 9000}, {"few", "resident"}), "sample;");
    const Request top{i32, 1 << 20, false, job::Top{9}, 4};
    EXPECT_EQ(operations_for(hopper, top, {"top-at-once"}), "top-pick;");
    EXPECT_EQ(operations_for(hopper, top, {"top-at-once", "top-pick", "top-filter", "resident"}),
              "top-by-sort;sample;");
    EXPECT_THROW(operations_for(hopper, {i32, 9000, false, job::Sort{}, 0, {90}}, {"segments"}), NoOperation);
    EXPECT_THROW(operations_for(hopper, {.type = f32, .count = 9000, .floats = FloatOrder::numpy}, {"numpy-order"}),
                 NoOperation);
}

// The kernels refuse to compile if they declare more local memory than the plan says.
TEST(Plan, ShapesFitTheDevice) {
    for (const unsigned group : {1U, 16U, 64U, 256U, 896U, 1024U}) {
        for (const unsigned local_kib : {16U, 32U, 64U}) {
            for (const Request& request : requests(1 << 26)) {
                const SamplePlan plan =
                    plan_sample(pose_problem(device(DeviceKind::integrated_gpu, group, local_kib), request));
                EXPECT_LE(std::max(plan.carve.group, plan.finish_group), group);
                EXPECT_LE(plan.local_bytes, local_kib << 10);
                EXPECT_TRUE(contains(plan.carve_options.text(), "-DUSE_PTX=0"));
            }
        }
    }
}

TEST(Plan, PtxNeedsARecentNvidiaGpu) {
    EXPECT_TRUE(contains(
        plan_sample(pose_problem(device(DeviceKind::discrete_gpu, 1024, 48, 9), {u32, 1 << 24})).carve_options.text(),
        "-DUSE_PTX=1"));
    EXPECT_TRUE(contains(
        plan_sample(pose_problem(device(DeviceKind::discrete_gpu, 1024, 48, 7), {u32, 1 << 24})).carve_options.text(),
        "-DUSE_PTX=0"));
}

TEST(Plan, NvidiaBeforeHopperGetsTunedShapesIn48KiB) {
    for (const Request& request : requests(1 << 26)) {
        const SamplePlan plan = plan_sample(pose_problem(device(DeviceKind::discrete_gpu, 1024, 48, 8), request));
        EXPECT_TRUE(contains(plan.carve_options.text(), "-DUSE_PTX=1"));
        EXPECT_LE(plan.local_bytes, 48 << 10);
    }
}

TEST(Plan, AmdAndIntelKeepRoomForASecondGroupOfWholeWaves) {
    DeviceFacts facts = device(DeviceKind::discrete_gpu, 1024, 64);
    for (const char* vendor : {"Advanced Micro Devices, Inc.", "Intel(R) Corporation"}) {
        facts.vendor = vendor;
        for (const Request& request : requests(1 << 26)) {
            const SamplePlan plan = plan_sample(pose_problem(facts, request));
            EXPECT_LE(plan.local_bytes, 32 << 10);
            EXPECT_EQ((plan.carve.group | plan.finish_group) % 64, 0);
        }
    }
}

TEST(Plan, LocalMemoryThatIsMainMemoryStaysWithinACache) {
    DeviceFacts facts = device(DeviceKind::integrated_gpu, 512, 32);
    facts.local_is_global = true;
    for (const Request& request : requests(1 << 24)) {
        EXPECT_LE(plan_sample(pose_problem(facts, request)).local_bytes, 19 << 10);
    }
}

TEST(Plan, RowsGoFromTheFastestToThePlainest) {
    const auto names = [](Algorithm wanted, const DeviceFacts& facts, const Request& request) {
        std::string all;
        Problem problem = pose_problem(facts, request);
        problem.wanted = info(wanted).name;
        for (const TuningRow& row : rows_for(problem)) {
            all += row.label(row.wanted.empty() ? (row.alone ? "alone" : "groups") : row.wanted) + "; ";
        }
        return all;
    };
    const DeviceFacts hopper = device(DeviceKind::discrete_gpu, 1024, 48, 9);
    const Request keys{u32, 1 << 20};
    const Request pairs{u32, 1 << 20, false, job::Sort{}, 4};
    EXPECT_EQ(names(Algorithm::automatic, hopper, keys),
              "groups; groups (compact); groups (portable); groups (small); bitonic-fused; ");
    // A CPU's kernels would keep a GPU busy for too long with more keys than these.
    EXPECT_EQ(names(Algorithm::automatic, device(DeviceKind::discrete_gpu, 256, 32), pairs.shortened(9000)),
              "groups; groups (small); alone (portable); ");
    EXPECT_EQ(names(Algorithm::automatic, device(DeviceKind::cpu, 4096, 512), pairs),
              "alone; alone (portable); groups (small); ");
    EXPECT_EQ(names(Algorithm::radix, device(DeviceKind::discrete_gpu, 256, 32), keys), "groups; groups (small); ");
    DeviceFacts tuned = device(DeviceKind::discrete_gpu, 256, 32);
    tuned.tuned_rows[0] = "finish_group=64";
    EXPECT_EQ(names(Algorithm::radix, tuned, keys), "groups; groups (untuned); groups (small); ");
    EXPECT_EQ(names(Algorithm::bitonic, hopper, keys), "groups; ");
}

TEST(Plan, ScratchIsOneCopyAndFifteenPercent) {
    constexpr std::uint64_t floor = 24 << 20;
    for (const DeviceFacts& facts :
         {device(DeviceKind::discrete_gpu, 1024, 48, 9), device(DeviceKind::discrete_gpu, 1024, 48),
          device(DeviceKind::discrete_gpu, 256, 32), device(DeviceKind::cpu, 4096, 512)}) {
        for (std::uint64_t count = 1000; count < 1ULL << 33; count = count * 51 / 50) {
            for (const Request& request : requests(count)) {
                EXPECT_LE(scratch_of(facts, request).total(),
                          operand_bytes(request) + std::max(operand_bytes(request) * 15 / 100, floor))
                    << count << " keys of " << request.type.bytes << " + " << request.value_bytes
                    << " bytes, groups of " << facts.max_group;
            }
        }
    }
}

// What `reserve` relies on.
TEST(Plan, TheReserveSizesCoverEverySmallerCount) {
    std::mt19937_64 random{1};
    DeviceFacts small_buffers = device(DeviceKind::discrete_gpu, 256, 32);
    small_buffers.max_buffer_bytes = 9ULL << 30;
    for (const DeviceFacts& facts : {small_buffers, device(DeviceKind::discrete_gpu, 1024, 48, 9),
                                     device(DeviceKind::discrete_gpu, 256, 32), device(DeviceKind::cpu, 4096, 512)}) {
        for (const std::uint64_t count : {7000U, 65600U, 3000000U, 9000000U, 70000000U, 1U << 30}) {
            std::vector<Request> all = requests(count);
            all.push_back({u32, count, false, job::Argsort{}, 4});
            all.push_back({u32, count, false, job::Top{1000}, 4});
            all.push_back({u32, count, false, job::Sort{}, 4, {0, count / 20, 4}});
            all.push_back(Request{u64, count, false, job::Sort{}, 0, {7000}}.shortened(count));
            for (const Request& request : all) {
                Scratch most;
                for (const Request& sized : reserve_sizes(request)) {
                    most.nest(scratch_of(facts, sized));
                }
                const Packing packing = Packing::of(facts);
                const std::vector<std::uint64_t> reserved = most.with_headroom(packing).buffers(packing);
                for (int trial = 0; trial < 200; ++trial) {
                    Request smaller = request.shortened(count - random() % (count >> trial % 8));
                    smaller.segments.ragged -= random() % std::max<std::uint64_t>(smaller.segments.ragged, 1);
                    ASSERT_TRUE(scratch_of(facts, smaller).fits(packing, reserved)) << smaller.count << " of " << count;
                }
            }
        }
    }
}

TEST(Plan, SegmentsNeedOnlyTheClassesThatTheyCanFill) {
    const DeviceFacts facts = device(DeviceKind::discrete_gpu, 1024, 48, 9);
    const auto plan = [&](std::uint64_t count, Segments segments) {
        return plan_segments(pose_problem(facts, {u32, count, false, job::Sort{}, 0, segments}));
    };
    EXPECT_EQ(plan(1 << 26, {32}).tiers.size(), 0);
    EXPECT_EQ(plan(1 << 26, {32}).scratch.total(), 0);
    EXPECT_EQ(plan(1 << 26, {16384}).short_groups, 0);
    EXPECT_EQ(plan(1 << 26, {16384}).tiers.at(0).sample.levels.size(), 1);
    EXPECT_EQ(plan(500, {0, 40, 4}).tiers.size(), 0);
    EXPECT_EQ(plan(1 << 26, {0, 1 << 21, 4}).tiers.size(), 4);
    EXPECT_LT(plan(1 << 26, {0, 1 << 21, 4}).scratch.total(), (4U << 26) / 4 * 5);
}

TEST(Plan, BroadShapesServeOnlyWhereTheySaveALevel) {
    const DeviceFacts facts = device(DeviceKind::discrete_gpu, 1024, 48, 9);
    const auto shapes = [&](std::uint64_t count) {
        const SamplePlan plan = plan_sample(pose_problem(facts, {u32, count, false, job::Sort{}, 4}));
        return std::tuple{plan.levels.size(), plan.carve.max_fan, plan.finish_group};
    };
    EXPECT_EQ(shapes(1 << 20), std::tuple(1, 512, 256));
    EXPECT_EQ(shapes(1 << 22), std::tuple(1, 2048, 256));
    EXPECT_EQ(shapes(1 << 23), std::tuple(1, 2048, 448));
    EXPECT_EQ(shapes(1 << 26), std::tuple(2, 512, 256));
}

TEST(Plan, HugeInputsGetLongTilesAndKeepToTwoLevels) {
    const DeviceFacts facts = device(DeviceKind::discrete_gpu, 1024, 48, 9);
    const auto shapes = [&](std::uint64_t count) {
        const SamplePlan plan = plan_sample(pose_problem(facts, {u32, count, false, job::Sort{}, 4}));
        return std::tuple{plan.levels.size(), plan.carve.tile(), plan.carve.max_fan};
    };
    EXPECT_EQ(shapes(1 << 27), std::tuple(2, 4096, 512));
    EXPECT_EQ(shapes(1 << 28), std::tuple(2, 8192, 512));
    EXPECT_EQ(shapes(1 << 30), std::tuple(2, 8192, 1024));
}

TEST(Plan, LaunchesStayBelow2To31Items) {
    const SamplePlan plan = plan_sample(pose_problem(device(DeviceKind::discrete_gpu, 1024, 48, 9), {u8, 1ULL << 33}));
    EXPECT_TRUE(plan.wide);
    EXPECT_LT(plan.finish_groups * plan.finish_group, 1U << 31);
    for (const LevelPlan& each : plan.levels) {
        EXPECT_LT(std::uint64_t{each.level.rows} * plan.carve.group, 1U << 31);
    }
}

TEST(Plan, ClassicSchedules) {
    const Problem sixteen = pose_problem(device(DeviceKind::cpu, 4096, 512), {i32, 16});
    EXPECT_EQ(plan_network(Algorithm::bitonic_scalar, sixteen).schedule.size(), 10);
    EXPECT_EQ(plan_network(Algorithm::bitonic, sixteen).schedule.size(), 4);
    const Problem eleven = pose_problem(device(DeviceKind::cpu, 4096, 512), {i32, 11});
    EXPECT_EQ(plan_network(Algorithm::odd_even, eleven).schedule.size(), 11);
    EXPECT_EQ(plan_network(Algorithm::odd_even_naive, eleven).schedule.front().items, 11);
    EXPECT_EQ(plan_network(Algorithm::odd_even_half, eleven).schedule.front().items, 6);
    EXPECT_EQ(plan_network(Algorithm::odd_even, eleven).schedule.front().items, 3);
}

TEST(Plan, OneKeyTooManyIsRefusedWithBothSizes) {
    DeviceFacts facts = device(DeviceKind::discrete_gpu, 256, 32);
    facts.max_buffer_bytes = 1 << 28;
    const auto check = [&](std::string_view wanted, std::uint64_t count) {
        Problem problem = pose_problem(facts, {i32, count});
        problem.wanted = wanted;
        problem.alone = rows_for(problem).front().alone;
        check_fits(problem, scratch_for(problem));
    };
    for (const char* wanted : {"auto", "bitonic-fused", "radix", "radix-cpu"}) {
        EXPECT_NO_THROW(check(wanted, 1 << 26));
        const std::string message = error_from([&] { check(wanted, (1 << 26) + 1); }, Fault::failure);
        EXPECT_TRUE(contains(message, "268435460 bytes"));
        EXPECT_TRUE(contains(message, "268435456 bytes"));
    }
    facts.global_bytes = 1 << 28;
    EXPECT_TRUE(contains(error_from([&] { check("radix", 1 << 25); }, Fault::failure), "needs memory of"));
}

TEST(Plan, BadTuningIsNamed) {
    EXPECT_EQ(sample_tuning(pose_problem({}, {}, {}, "carve_items=12,max_fan=64")).max_fan, 64);
    EXPECT_TRUE(contains(error_from([] { check_settings("speed=11"); }), "unknown tuning setting 'speed'"));
    EXPECT_TRUE(contains(error_from([] { check_settings("carve_items=0"); }), "from 1 to"));
}

}  // namespace
}  // namespace clsort::test
