// Jobs of one launch, whose work-groups wait for each other. They must end, and be right, whether or not they meet.
#include "ops/meetings.hpp"

#include <atomic>
#include <future>

#include "base/text.hpp"
#include "helpers/rig.hpp"
#include "os/system.hpp"
#include "selftest/probe.hpp"

namespace clsort::test {
namespace {

/// Where the device's own plans hold no meetings, a few small groups stand in.
class Meetings : public testing::Test {
protected:
    [[nodiscard]] bool are_usual() { return meeting_groups(pose_problem(rig_.engine().facts(), {})) > 0; }

    [[nodiscard]] Method method(const std::string& tuning = "patience=100000", unsigned group = 64) {
        const std::string small =
            "meetings=2,most_groups=2,resident_from=2,resident_items=8,resident_bits=5,"
            "few_from=2,top_once_from=2,";
        return are_usual() ? Method{Algorithm::radix, {}, tuning} : Method{Algorithm::radix, group, small + tuning};
    }

    /// A count near the most that one launch of the radix sort takes, and one for the other jobs.
    [[nodiscard]] std::uint64_t many() { return are_usual() ? 1'000'003 : 1021; }

    void expect_one_launch(const Probe& probe) {
        const std::uint64_t before = rig_.engine().launches();
        EXPECT_EQ(probe.find_fault(rig_.sorter()), std::nullopt) << probe.describe();
        // One more launch blanks results that lie apart, in case the live count was bad.
        const Request& request = probe.request;
        const bool blanks = request.live_bytes > 0 && (request.apart || !request.is<job::Sort>());
        EXPECT_EQ(rig_.engine().launches() - before, blanks ? 2 : 1) << probe.describe();
    }

    /// Sorts pairs again and again, and returns how many results were wrong.
    static unsigned sort_often(clsort_sorter& sorter, const Method& method, std::uint64_t count) {
        unsigned wrong = 0;
        for (std::uint64_t seed = 1; seed <= 40; ++seed) {
            const Probe probe{{u32, count / (seed % 3 * 20 + 1), false, job::Sort{}, 4},
                              method,
                              &distributions[seed % distributions.size()],
                              seed};
            if (const auto fault = probe.find_fault(sorter)) {
                fmt::print(stderr, "{}: {}\n", probe.describe(), *fault);
                ++wrong;
            }
        }
        return wrong;
    }

    Rig rig_;
};

/// No meeting is abandoned on purpose, or any one of the first five, or each that is not instant.
const std::vector<std::string> fates{"patience=100000", "doomed=0", "doomed=1",  "doomed=2",
                                     "doomed=3",        "doomed=4", "patience=0"};

TEST_F(Meetings, PairsAreSortedStablyWhicheverIsAbandoned) {
    std::uint64_t seed = 0;
    for (const std::string& fate : fates) {
        for (const char* keys : {"any-bits", "few-unique", "experts", "equal"}) {
            for (const job::Parameters job : {job::Parameters{job::Sort{}}, {job::Argsort{}}}) {
                ++seed;
                Request request{f32, many() - seed, seed % 3 == 0, job, 4};
                request.apart = seed / 2 % 2 == 0;
                request.live_bytes = seed % 5 == 0 ? 4 : 0;
                expect_one_launch({.request = request,
                                   .method = method(fate),
                                   .distribution = &distribution(keys),
                                   .seed = seed,
                                   .dead = request.live_bytes > 0 ? seed * 7 : 0});
            }
        }
    }
}

TEST_F(Meetings, KeysOfEachWidth) {
    for (const KeyType& type : {i8, f16, i64}) {
        for (const char* fate : {"patience=100000", "doomed=1"}) {
            expect_one_launch({{type, many(), true}, method(fate)});
        }
    }
}

TEST_F(Meetings, AFewKeysArePlacedByCounting) {
    for (const std::string& fate : fates) {
        for (const char* keys : {"any-bits", "two-values"}) {
            const std::uint64_t count = are_usual() ? 20011 : 499;
            expect_one_launch({{i32, count, true, job::Sort{}, 4}, method(fate, 256), &distribution(keys)});
            expect_one_launch({{i32, count, false, job::Argsort{}, 4}, method(fate, 256), &distribution(keys)});
        }
    }
}

TEST_F(Meetings, TopKAndGroups) {
    for (const std::string& fate : fates) {
        for (const char* keys : {"any-bits", "few-unique", "sorted", "reversed"}) {
            const std::uint64_t top = are_usual() ? 1000 : 20;
            expect_one_launch({{f32, many(), true, job::Top{top}, 4}, method(fate), &distribution(keys)});
            expect_one_launch({{u32, many(), false, job::Groups{many()}, 4}, method(fate), &distribution(keys)});
        }
    }
}

TEST_F(Meetings, ScansAndReductions) {
    for (const char* fate : {"patience=100000", "doomed=0", "patience=0"}) {
        for (const KeyType& type : {f32, i64}) {
            expect_one_launch({{type, many(), false, job::Scan{}}, method(fate)});
        }
        for (const char* keys : {"any-bits", "zipf", "equal"}) {
            const Request sum{.count = many(), .job = job::Reduce{many(), CLSORT_F32}, .value_bytes = 4};
            expect_one_launch({sum, method(fate), &distribution(keys)});
        }
    }
}

TEST_F(Meetings, ALongScanEndsWhetherOrNotEarlierGroupsHaveRun) {
    // Small windows make several levels of posts.
    for (const std::string fate : {"patience=100000,scan_fan=4", "patience=0,scan_fan=4", "patience=100000"}) {
        for (const KeyType& type : {u32, f32, f64}) {
            for (const bool apart : {false, true}) {
                const Probe probe{{.type = type, .count = 29 * many() + 3, .job = job::Scan{!apart}, .apart = apart},
                                  method(fate + ",scan_rows=8", 8)};
                EXPECT_EQ(probe.find_fault(rig_.sorter()), std::nullopt) << probe.describe();
            }
        }
    }
}

TEST_F(Meetings, TwoQueuesSortAtOnce) {
    const Programs& programs = rig_.engine().programs();
    clsort_sorter second{cl::CommandQueue{programs.context(), programs.device()}};
    const Method usual = method("doomed=1000");
    const std::uint64_t count = many();
    auto other = std::async(std::launch::async, [&] { return sort_often(second, usual, count); });
    EXPECT_EQ(sort_often(rig_.sorter(), usual, count), 0);
    EXPECT_EQ(other.get(), 0);
}

/// Khronos's loader cuts this list short in the environment, so a child would find only the first driver.
const std::string listed_drivers = os::environment("OCL_ICD_FILENAMES");

TEST_F(Meetings, TwoProcessesSortAtOnce) {
    if (!listed_drivers.empty()) {
        os::set_environment("OCL_ICD_FILENAMES", listed_drivers);
    }
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const Method usual = method("doomed=1000");
    const std::uint64_t count = many();
    std::atomic<bool> stop = false;
    auto here = std::async(std::launch::async, [&] {
        while (!stop) {
            EXPECT_EQ(sort_often(rig_.sorter(), usual, count), 0);
        }
    });
    EXPECT_EXIT(std::_Exit(static_cast<int>(sort_often(Rig{}.sorter(), usual, count))), testing::ExitedWithCode(0), "");
    stop = true;
    here.get();
}

TEST_F(Meetings, BesideAKernelThatHoldsMostOfTheDevice) {
    const Programs& programs = rig_.engine().programs();
    const DeviceFacts& facts = rig_.engine().facts();
    const Method usual = method("doomed=1000");
    EXPECT_EQ(sort_often(rig_.sorter(), usual, many()), 0);

    const cl::Program program{programs.context(),
                              "kernel void hold(global uint* out, uint rounds) {"
                              "    uint x = get_global_id(0);"
                              "    for (uint i = 0; i < rounds; ++i) x = x * x + i;"
                              "    if (x == 1) *out = x;"
                              "}",
                              true};
    const cl::Buffer out{programs.context(), CL_MEM_WRITE_ONLY, sizeof(cl_uint)};
    cl::CommandQueue queue{programs.context(), programs.device()};
    // On a GPU, two such groups fill a compute unit. They run for about a second.
    const std::size_t group = are_usual() ? 1024 : 1;
    const std::size_t groups = std::max(facts.compute_units * (are_usual() ? 7 : 2) / 4, 1U);
    cl::KernelFunctor<cl::Buffer, cl_uint>{program, "hold"}(cl::EnqueueArgs{queue, groups * group, group}, out,
                                                            are_usual() ? 60'000'000 : 600'000'000);
    queue.flush();
    EXPECT_EQ(sort_often(rig_.sorter(), usual, many()), 0);
    queue.finish();
}

}  // namespace
}  // namespace clsort::test
