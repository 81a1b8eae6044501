// A device takes host jobs over from the host's cores. Here any device counts as a GPU, and is always worth opening.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "api/sorter.hpp"
#include "runtime/devices.hpp"
#include "shim/shim.hpp"
#include "support/rig.hpp"
#include "trial/audit.hpp"

namespace clsort::test {
namespace {

using namespace std::chrono_literals;
using Side = JobTimes::Side;

constexpr TakeoverTerms eager{0, 0, 0, 1e30, false};

std::unique_ptr<OpenDevice> open_best() {
    const cl::Device device = select_device(take_inventory(), {}).device;
    const cl::Context context{device};
    return std::make_unique<OpenDevice>(cl::CommandQueue{context, device});
}

std::unique_ptr<clsort_sorter> sorter_with(const TakeoverTerms& terms, DeviceSlot::Opener opener = open_best) {
    auto sorter = std::make_unique<clsort_sorter>(std::move(opener));
    sorter->takeover = std::make_shared<Takeover>(sorter->device, terms);
    return sorter;
}

/// Sorts, checks the result, and returns "PATH: REASON".
std::string sort_once(clsort_sorter& sorter) {
    const Request request{i32, 140000, true, CLSORT_SORT, 4};
    HostData data = generate(request, distribution("zipf"), 1);
    const Audit audit{request, pointers_to(data), Witness::reference};
    call_sort_host(sorter, request, pointers_to(data));
    EXPECT_EQ(audit.find_fault(), std::nullopt);
    return std::string{clsort_last_path()} + ": " + clsort_last_path_reason();
}

std::string sort_until_prepared(clsort_sorter& sorter) {
    sort_once(sorter);
    std::string path;
    while ((path = sort_once(sorter)) == "host: a GPU is being prepared" || path.ends_with("using the sorter")) {
        std::this_thread::sleep_for(100ms);
    }
    return path;
}

TEST(Takeover, ALittleWorkOpensNoDriver) {
    shim::arm({0, true});
    const auto sorter = sorter_with({});
    for (int round = 0; round < 3; ++round) {
        EXPECT_EQ(sort_once(*sorter), "host: the work so far would not repay preparing a GPU");
    }
    EXPECT_EQ(shim::disarm(), "");
}

TEST(Takeover, TheHostServesWhileTheDriverIsSlowToOpen) {
    const auto may_open = std::make_shared<std::atomic<bool>>(false);
    const auto sorter = sorter_with(eager, [may_open] {
        may_open->wait(false);
        return open_best();
    });
    sort_once(*sorter);
    EXPECT_EQ(sort_once(*sorter), "host: a GPU is being prepared");
    *may_open = true;
    may_open->notify_all();
    EXPECT_TRUE(sort_until_prepared(*sorter).starts_with("radix"));
    shim::take_tally();
    EXPECT_TRUE(sort_once(*sorter).starts_with("radix"));
    EXPECT_TRUE(contains(sort_once(*sorter), "has been faster at such jobs"));
    EXPECT_EQ(shim::take_tally().builds, 0);
}

TEST(Takeover, TheHostRedoesAJobAtWhichTheDeviceFails) {
    for (const char* function : {"clEnqueueNDRangeKernel", "clSetKernelArg"}) {
        const auto sorter = sorter_with(eager);
        ASSERT_TRUE(sort_until_prepared(*sorter).starts_with("radix"));
        shim::arm({0, true, function});
        EXPECT_TRUE(contains(sort_once(*sorter), "host: the GPU failed at this job"));
        EXPECT_EQ(shim::disarm(), function);
        EXPECT_TRUE(contains(sort_once(*sorter), "host: the GPU failed at such a job"));
    }
}

TEST(Takeover, ABrokenDriverLeavesTheHostToIt) {
    shim::arm({0, true});
    EXPECT_TRUE(contains(sort_until_prepared(*sorter_with(eager)), "host: there is no GPU: "));
    EXPECT_NE(shim::disarm(), "");
}

TEST(Takeover, ACpuIsNoGpu) {
    shim::lie("type:2");
    TakeoverTerms terms = eager;
    terms.gpus_only = true;
    EXPECT_TRUE(contains(sort_until_prepared(*sorter_with(terms)), "host: there is no GPU: the best device is"));
    shim::lie("");
}

/// Starts the preparation, and after the delay forks, drops the sorter and exits.
[[noreturn]] void leave_after(std::chrono::milliseconds delay) {
    auto sorter = sorter_with(eager);
    sort_once(*sorter);
    std::this_thread::sleep_for(delay);
    const pid_t child = fork();
    if (child == 0) {
        const bool on_host = sort_once(*sorter) == "host: drivers do not survive a fork";
        std::_Exit(on_host && !testing::Test::HasFailure() ? 0 : 1);
    }
    int status = 1;
    waitpid(child, &status, 0);
    sorter.reset();
    std::exit(status == 0 ? 0 : 1);  // NOLINT(concurrency-mt-unsafe)
}

TEST(Takeover, AProcessMayForkAndExitAtAnyMoment) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    for (const auto delay : {0ms, 3ms, 20ms, 60ms, 150ms, 400ms}) {
        EXPECT_EXIT(leave_after(delay), testing::ExitedWithCode(0), "") << delay.count();
    }
}

TEST(JobTimes, TheFasterSideGetsAllButAFewJobs) {
    for (const auto& [host, device] : {std::pair{1.0, 4.0}, {4.0, 1.0}}) {
        JobTimes times;
        times.note(Side::host, host, 100);
        double total = 0;
        unsigned slow_jobs = 0;
        for (int job = 0; job < 2000; ++job) {
            const Side side = times.next(100);
            const double seconds = side == Side::host ? host : device;
            times.note(side, seconds, 100);
            total += seconds;
            slow_jobs += seconds > 1 ? 1 : 0;
        }
        EXPECT_LT(total, 2000 * 1.03);
        EXPECT_GE(slow_jobs, 5);
    }
}

}  // namespace
}  // namespace clsort::test
