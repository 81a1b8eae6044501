// A driver that lies must never cost a wrong result.
#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "devices/check.hpp"
#include "helpers/program.hpp"
#include "selftest/probe.hpp"
#include "shim/shim.hpp"
#include "sorts/sample/plan.hpp"

namespace clsort::test {
namespace {

class Trust : public Program {
protected:
    void TearDown() override {
        shim::lie("");
        Program::TearDown();
    }

    /// Sorts host memory under a lie. Gives the path that was right, or else the error, which must leave the data
    /// whole.
    static std::string outcome(const std::string& lie, const Request& request, const Method& method = {},
                               const std::function<void(DeviceFacts&)>& shrink = {}) {
        Rig rig{shrink};
        rig.expect_detours();
        const HostData input = generate(request, distribution("clustered"), 5);
        HostData data = clone(input);
        shim::lie(lie);
        try {
            call_sort_host(rig.sorter(), method, request, pointers_to(data));
        } catch (const DeviceFailure& error) {
            EXPECT_TRUE(contains(error.what(), rig.engine().facts().driver));
            EXPECT_EQ(elements_of(data.keys), elements_of(input.keys)) << lie;
            EXPECT_EQ(elements_of(data.values), elements_of(input.values)) << lie;
            return error.what();
        }
        EXPECT_EQ(Checker(request, input).find_fault(data), std::nullopt) << lie;
        return fmt::format("{} by {}, after {}", clsort_last_algorithm(), clsort_last_path(),
                           clsort_last_path_reason());
    }

    /// The start of a command line that runs under a lie.
    static std::string lying(const std::string& lie) {
        return "LD_PRELOAD=$(dirname \"$(command -v clsort)\")/libclsort_shim.so CLSORT_SHIM_LIE='" + lie + "' ";
    }

    static constexpr Request keys_alone{i32, 100000};
    static constexpr Request with_values{i32, 100000, true, job::Sort{}, 4};
};

/// The kernels that a sort launches.
std::set<std::string> kernels_of(const Request& request, const Method& method) {
    Rig rig;
    std::set<std::string> names;
    rig.engine().watch([&](const Step& step) { names.insert(step.kernel); },
                       [&] { EXPECT_TRUE(rig.sorts(request, method)); });
    return names;
}

TEST_F(Trust, EveryKernelIsTriedOnAnotherQueueFirst) {
    const std::vector<Request> requests{{i32, 100},
                                        {i32, 9000},
                                        {i32, 50000},
                                        {i32, 9000000},
                                        {u8, 100000},
                                        {i32, 900000, false, job::Argsort{}, 4},
                                        {i32, 120000, false, job::Sort{}, 0, {40000}},
                                        {i32, 120000, false, job::Sort{}, 0, {0, 0, 4}},
                                        {i32, 3000000, false, job::Top{5000}, 4},
                                        {i32, 500, false, job::Top{5}, 4},
                                        {i32, 300000, false, job::Top{50}, 4},
                                        {i32, 300000, false, job::Top{50000}, 4},
                                        {i32, 300000, false, job::Top{5}, 4, {30}},
                                        {i32, 300000, false, job::Ranks{1}, 0},
                                        {i32, 300000, false, job::Ranks{1}, 0, {30}},
                                        {i32, 300000, false, job::Groups{300000}, 4},
                                        {i32, 300000, false, job::Sort{}, 16},
                                        {.type = i32, .count = 300000, .live_bytes = 4},
                                        {.type = f32, .count = 300000, .floats = FloatOrder::numpy}};
    for (const Method& method : {Method{}, named_method(Algorithm::radix)}) {
        for (const Request& request : requests) {
            Rig rig;
            shim::take_launches();
            const Probe probe{request, method, &distribution("zipf"), 1, 50000};
            EXPECT_EQ(probe.find_fault(rig.sorter()), std::nullopt);
            std::set<const void*> tried;
            for (const auto& [queue, kernel, name] : shim::take_launches()) {
                if (queue != rig.engine().queue()()) {
                    tried.insert(kernel);
                }
                EXPECT_TRUE(tried.contains(kernel)) << name << " in " << probe.describe();
            }
        }
    }
}

TEST_F(Trust, ATrustedKernelIsNotTriedAgain) {
    Rig rig;
    EXPECT_TRUE(rig.sorts({i32, 200000}, {}));
    shim::take_launches();
    EXPECT_TRUE(rig.sorts({i32, 150000, true}, {}));
    EXPECT_TRUE(std::ranges::all_of(
        shim::take_launches(), [&](const shim::Launch& launch) { return launch.queue == rig.engine().queue()(); }));
}

TEST_F(Trust, TheTrialMissesNoKernelThatIsDropped) {
    for (const Method& method : {Method{Algorithm::radix_cpu}, named_method(Algorithm::radix)}) {
        for (const Request& request : {with_values, Request{i32, 90000, false, job::Sort{}, 0, {30}},
                                       Request{i32, 90000, false, job::Top{9}, 4}}) {
            shim::lie("");
            for (const std::string& kernel : kernels_of(request, method)) {
                // A sort of these has no other operation to give way to, and top-k has.
                const std::string error = outcome("drop:" + kernel, request, method);
                EXPECT_TRUE(contains(error, request.is_sort() ? fmt::format("{} does not work on", method.name())
                                                              : ", after top-pick failed"))
                    << kernel;
                EXPECT_TRUE(contains(error, "in a trial on")) << kernel;
            }
        }
    }
}

TEST_F(Trust, AutoMovesOnWhateverTheStatus) {
    const DeviceFacts facts = Rig{}.engine().facts();
    if (const Tuning tuning = tuning_for(facts); tuning.ptx == 0 && tuning.builtins == 0) {
        GTEST_SKIP() << "this device uses no vendor code";
    }
    const std::string vendor_code = facts.kind == DeviceKind::cpu ? "USE_BUILTINS=1" : "USE_PTX=1";
    for (const int status : {-11, -42, -9999, -6}) {
        const std::string path = outcome(fmt::format("build:{}:{}", vendor_code, status), with_values);
        EXPECT_TRUE(contains(path, " (portable), after "));
        EXPECT_TRUE(contains(path, fmt::format("({})", status)));
    }
}

TEST_F(Trust, TheOtherRadixSortAndThenTheNetworkStandIn) {
    const bool cpu = Rig{}.engine().facts().kind == DeviceKind::cpu;
    const std::string own_kernel = cpu ? "test_order" : "list";
    for (const std::string& lie : {"drop:" + own_kernel, "launch:" + own_kernel + ":-54"}) {
        EXPECT_TRUE(contains(outcome(lie, with_values), cpu ? "radix (small), after" : "radix-cpu (portable), after"));
    }
    EXPECT_TRUE(contains(outcome("drop:finish", keys_alone), "bitonic-fused, after"));
    EXPECT_TRUE(contains(outcome("drop:finish", with_values), "auto does not work on"));
    EXPECT_TRUE(contains(outcome("launch::-5", keys_alone), "bitonic-fused failed: clEnqueueNDRangeKernel failed"));
}

/// Lets two small groups meet on any device, as if `clsort tune` had found that.
void with_meetings(DeviceFacts& facts) {
    facts.tuned_rows.fill("meetings=2,most_groups=2,patience=100000,resident_from=2,resident_items=16,resident_bits=5");
}

TEST_F(Trust, AFailedResidentSortGivesWayToTheSampleSortWithTheSameTuning) {
    const Request pairs = with_values.shortened(2000);
    const Method method = named_method(Algorithm::radix);
    EXPECT_EQ(outcome("", pairs, method, with_meetings), "resident by radix, after ");
    for (const char* lie : {"drop:sort_resident", "launch:sort_resident:-5", "build:-DBITS=:-11"}) {
        const std::string taken = outcome(lie, pairs, method, with_meetings);
        EXPECT_TRUE(taken.starts_with("sample by radix, after resident failed: ")) << taken;
        EXPECT_EQ(taken.find('\n'), std::string::npos) << taken;
    }
}

TEST_F(Trust, OnlyTheOperationAtFaultIsGivenUp) {
    const Method method = named_method(Algorithm::radix);
    const Request wide{i32, 2000, false, job::Sort{}, 16};
    EXPECT_TRUE(outcome("drop:sort_resident", wide, method, with_meetings)
                    .starts_with("by-order + sample by radix, after resident failed"));
    EXPECT_TRUE(contains(outcome("drop:gather", wide, method, with_meetings), "\nby-order failed"));
    const Request top{i32, 90000, false, job::Top{9}, 4};
    EXPECT_TRUE(outcome("drop:pick", top, {Algorithm::radix_cpu})
                    .starts_with("top-by-sort + sample-cpu by radix-cpu, after top-pick failed"));
}

TEST_F(Trust, ANamedOperationNeverGivesWay) {
    const std::string error = outcome("drop:sort_resident", with_values.shortened(2000),
                                      {.local_size = 64, .operation = "resident"}, with_meetings);
    EXPECT_TRUE(error.starts_with("resident does not work on")) << error;
}

TEST_F(Trust, CorruptedSourceIsFoundOut) {
    EXPECT_TRUE(
        contains(outcome("corrupt:from.values[index]:from.values[index] | 1", with_values, {Algorithm::radix_cpu}),
                 "keys were lost, doubled or changed"));
    EXPECT_TRUE(contains(outcome("corrupt:#define RISING 1U:#error no", keys_alone), "bitonic-fused, after"));
}

TEST_F(Trust, HostDataInPiecesIsPlannedAgainForTheNextPath) {
    const Method capped{Algorithm::automatic, {}, "", 3 << 20};
    EXPECT_TRUE(contains(outcome("drop:finish", {i32, 1000003}, capped), "bitonic-fused, after"));
    EXPECT_TRUE(contains(outcome("drop:finish", {i32, 1000003, false, job::Argsort{}, 4}, capped), "does not work"));
}

TEST_F(Trust, ASorterRecoversWhenItsDriverDoes) {
    Rig rig;
    shim::lie("build::-6");
    EXPECT_TRUE(
        contains(error_from([&] { EXPECT_TRUE(rig.sorts(keys_alone, {})); }, Fault::failure), "clBuildProgram"));
    shim::lie("");
    EXPECT_TRUE(rig.sorts(keys_alone, {}));
}

TEST_F(Trust, TheProgramSaysOnceThatItTookAnotherPath) {
    EXPECT_EQ(output("seq 99999 -1 1 | sed 's/.*/&,-&.25/' >rows.csv && sort -n rows.csv >expected"), "");
    const Outcome outcome =
        shell(lying("build:USE_BUILTINS=1:-9999") + "clsort sort -t cpu rows.csv -c 1 -c 2 -o rows.csv");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(read("rows.csv") == read("expected"));
    EXPECT_TRUE(outcome.err.starts_with("Sorting with radix-cpu (portable), because")) << outcome.err;
    EXPECT_EQ(outcome.err.rfind("Sorting with"), 0);
}

TEST_F(Trust, TheSelfTestFailsADriverThatNeedsADetour) {
    const Outcome outcome = shell(lying("build:USE_BUILTINS=1:-11") + "clsort selftest -t cpu --only 'one key'");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.err, "it was right only by the path radix-cpu (portable)"));
}

// One launch is lost, in the trial or after it. No number is.
TEST_F(Trust, TheProgramWritesOnlyARightResult) {
    EXPECT_EQ(output("seq 1 99999 >expected && sort -r expected >given"), "");
    int refusals = 0;
    for (const char* kernel : {"sample", "count", "split", "finish"}) {
        for (const int launch : {0, 4, 6}) {
            const std::string lie = fmt::format("drop:{}:{}", kernel, launch);
            const Outcome outcome = shell("cp given keys && " + lying(lie) + "clsort sort -t cpu keys -o keys");
            EXPECT_TRUE(read("keys") == read(outcome.status == 0 ? "expected" : "given")) << lie;
            if (outcome.status != 0) {
                EXPECT_EQ(outcome.status, 1) << lie;
                EXPECT_TRUE(contains(outcome.err, "gave a wrong result")) << lie;
                EXPECT_TRUE(contains(outcome.err, "so nothing was written")) << lie;
                ++refusals;
            }
        }
    }
    EXPECT_EQ(refusals, 4);
}

}  // namespace
}  // namespace clsort::test
