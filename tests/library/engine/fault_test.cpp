// Each OpenCL call fails in turn.
#include <dlfcn.h>

#include <algorithm>
#include <thread>

#include "base/error_hints.hpp"
#include "base/text.hpp"
#include "helpers/program.hpp"
#include "os/path.hpp"
#include "os/system.hpp"
#include "selftest/probe.hpp"
#include "shim/shim.hpp"

namespace clsort::test {
namespace {

using Faults = Program;

/// Runs `work` with its first call failing, then its second, and so on until it makes no more. It must either say which
/// call failed, or get by without that call. `recover` follows, with no fault, and the two must leave no object behind.
void fail_each_call(const std::function<void()>& work, const std::function<void()>& recover, bool lasting = false) {
    work();
    recover();
    const std::size_t objects = shim::live_objects();
    std::size_t errors = 0;
    std::size_t skip = 0;
    for (; !testing::Test::HasFailure(); ++skip) {
        std::string message;
        shim::arm({skip, lasting});
        try {
            work();
        } catch (const cl::Error& error) {
            message = describe(error);
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        const std::string failed = shim::disarm();
        if (failed.empty()) {
            EXPECT_EQ(message, "");
            break;
        }
        SCOPED_TRACE(fmt::format("call {}, {}", skip, failed));
        errors += message.empty() ? 0 : 1;
        // With several threads, or after a failure that is passed over, a later call may be the one that is reported.
        EXPECT_TRUE(message.empty() ||
                    contains(lower(message), lower((lasting ? "" : failed) + " failed with CL_OUT_OF_RESOURCES")))
            << message;
        recover();
        EXPECT_EQ(shim::live_objects(), objects);
    }
    EXPECT_GT(errors, skip / 2);
}

/// The probe must be right on the same sorter, after each failure.
void fail_each_call(Rig& rig, const Probe& probe, bool lasting = false) {
    const auto sort = [&] { EXPECT_EQ(probe.find_fault(rig.sorter()), std::nullopt) << probe.describe(); };
    const auto recover = [&] {
        sort();
        // So that the next try allocates again.
        rig.sorter().device.open().host.trim(0);
    };
    fail_each_call(sort, recover, lasting);
}

TEST_F(Faults, TheShimCoversEveryCallThatTheProgramMakes) {
    EXPECT_EQ(
        output("calls() { nm -D $1 \"$(dirname \"$(command -v clsort)\")/$2\" | grep -o ' cl[A-Z][A-Za-z]*' | sort; }; "
               "calls -u clsort >used && calls --defined-only libclsort_shim.so >covered && grep -c clFinish used && "
               "comm -23 used covered"),
        "1\n");
}

TEST_F(Faults, WhileOpeningADeviceAndBuilding) {
    const auto open_and_sort = [] {
        Rig rig;
        EXPECT_TRUE(rig.sorts({i32, 8}, {Algorithm::bitonic}));
    };
    fail_each_call(open_and_sort, [] {});
}

TEST_F(Faults, ABuildThatFailedForWantOfResourcesIsTriedAgain) {
    for (const char* function :
         {"clCreateProgramWithSource", "clBuildProgram", "clCreateKernel", "clGetKernelWorkGroupInfo"}) {
        Rig rig;
        shim::arm({0, false, function});
        const Probe probe{{i32, 50}, {Algorithm::bitonic_fused}};
        EXPECT_TRUE(
            contains(error_from([&] { EXPECT_FALSE(probe.find_fault(rig.sorter())); }, Fault::failure), function));
        shim::disarm();
        EXPECT_EQ(probe.find_fault(rig.sorter()), std::nullopt) << function;
    }
}

TEST_F(Faults, WhileSortingBuffers) {
    Rig rig;
    fail_each_call(rig, {{i32, 70000}});
    fail_each_call(rig, {{i32, 3000, true, job::Argsort{}, 4, {0, 0, 4}}, {}, &distribution("zipf"), 1, 500});
    fail_each_call(rig, {{i32, 9000, false, job::Top{5}, 4}});
    fail_each_call(rig, {{.count = 9000, .records = {12, 5}}});
    fail_each_call(rig, {{f32, 100}, {Algorithm::bitonic}});
}

TEST_F(Faults, WhenTheDeviceIsLost) {
    Rig rig;
    fail_each_call(rig, {{i32, 70000}}, true);
}

TEST_F(Faults, WhileSortingInPieces) {
    Rig rig;
    const Method capped{Algorithm::bitonic_fused, 64, "", 16 << 10};
    fail_each_call(rig, {{i32, 4500}, capped, &distribution("uniform"), 1, 0, {0, true}});
}

TEST_F(Faults, WhileCopyingThroughPinnedMemory) {
    Rig rig{[](DeviceFacts& facts) { facts.kind = DeviceKind::discrete_gpu; }};
    const HostArray keys = generate({i32, 1500000}, distribution("uniform"), 1).keys;
    const auto there_and_back = [&] {
        Memory memory{rig.engine().queue(), rig.engine().facts(), 2};
        const cl::Buffer buffer = memory.allocate(keys.bytes());
        HostArray back{keys.size(), 4};
        memory.upload({keys.span()}, buffer);
        memory.download(buffer, back.span());
        EXPECT_EQ(std::memcmp(back.data(), keys.data(), keys.bytes()), 0);
    };
    fail_each_call(there_and_back, [] {});
}

// The caller may free an array as soon as the call returns.
TEST_F(Faults, NothingRunsOnHostMemoryAfterAFailedSort) {
    Rig rig;
    const Request request{i32, 400000};
    const HostData input = generate(request, distribution("uniform"), 1);
    HostData data = clone(input);
    const auto sort = [&] {
        std::memcpy(data.keys.data(), input.keys.data(), input.keys.bytes());
        call_sort_host(rig.sorter(), {}, request, pointers_to(data));
    };
    const auto overwrite = [&] {
        std::ranges::fill(data.keys.span(), std::byte{7});
        rig.engine().queue().finish();
        EXPECT_EQ(std::ranges::count(data.keys.span(), std::byte{7}), data.keys.bytes());
    };
    fail_each_call(sort, overwrite);
}

TEST_F(Faults, HostArraysKeepEveryEntry) {
    const auto entries = [](const HostData& data) {
        std::vector<std::pair<std::uint64_t, std::uint64_t>> all(data.keys.size());
        for (std::uint64_t i = 0; i < all.size(); ++i) {
            all[i] = {data.keys[i], data.values[i]};
        }
        std::ranges::sort(all);
        return all;
    };
    const Request whole{u32, 50000, false, job::Sort{}, 4};
    const Request rows{u32, 50000, false, job::Sort{}, 4, {1000}};
    for (const bool in_place : {true, false}) {
        Rig rig{[&](DeviceFacts& facts) {
            facts.compute_units = 2;
            facts.shares_host_memory = facts.shares_host_memory && in_place;
        }};
        for (const auto& [request, cap] : {std::pair{whole, uncapped}, {whole, 600 << 10}, {rows, 600 << 10}}) {
            const HostData input = generate(request, distribution("uniform"), 1);
            const auto expected = entries(input);
            HostData data;
            const auto sort = [&, job = request, limit = cap] {
                data = clone(input);
                call_sort_host(rig.sorter(), {.memory_limit = limit}, job, pointers_to(data));
            };
            sort();
            for (const char* function : {"clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clEnqueueWriteBuffer",
                                         "clEnqueueMapBuffer", "clFinish", "clWaitForEvents"}) {
                for (std::size_t skip = 0;; ++skip) {
                    shim::arm({skip, false, function, CL_MEM_OBJECT_ALLOCATION_FAILURE});
                    try {
                        sort();
                    } catch (const Failure& error) {
                        EXPECT_TRUE(contains(error.what(), function));
                    }
                    ASSERT_TRUE(entries(data) == expected) << function << " " << skip;
                    if (shim::disarm().empty()) {
                        break;
                    }
                }
            }
        }
    }
}

TEST_F(Faults, ABuildThatFailsOnceAsAnInterruptedOneDoesClosesNoPath) {
    Rig rig;
    shim::arm({0, false, "clBuildProgram", CL_BUILD_PROGRAM_FAILURE});
    EXPECT_TRUE(rig.sorts({i32, 50}, {}));
    EXPECT_EQ(shim::disarm(), "clBuildProgram");
}

TEST_F(Faults, TheProgramNamesTheCallAndKeepsTheFile) {
    const std::string preload = "LD_PRELOAD=$(dirname \"$(command -v clsort)\")/libclsort_shim.so CLSORT_SHIM_FAIL=";
    write("keys", "3\n1\n2\n");
    for (const char* function :
         {"clGetPlatformIDs", "clCreateContext", "clCreateCommandQueue", "clCreateBuffer", "clFinish"}) {
        EXPECT_TRUE(fails(preload + function + " clsort sort -t all keys -o keys", 1,
                          fmt::format("clsort: {} failed with", function)));
        EXPECT_EQ(read("keys"), "3\n1\n2\n");
    }
    for (const std::string function :
         {"clBuildProgram", "clCreateKernel", "clSetKernelArg", "clEnqueueNDRangeKernel"}) {
        const Outcome outcome = shell(preload + function + " clsort sort -t all keys");
        EXPECT_EQ(outcome.out, "1\n2\n3\n");
        EXPECT_TRUE(contains(outcome.err, function + " failed with"));
    }
    const Outcome outcome = shell(preload + "clEnqueueNDRangeKernel clsort selftest --only odd-even");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contains(outcome.err, "clEnqueueNDRangeKernel failed with"));
    EXPECT_TRUE(contains(outcome.out, "passed\n")) << "the other paths still run";
}

TEST_F(Faults, ADeviceThatDoesNotAnswerHidesNoOther) {
    const std::string listing = output(
        "POCL_DEVICES='pthread pthread' LD_PRELOAD=$(dirname \"$(command -v clsort)\")/libclsort_shim.so "
        "CLSORT_SHIM_FAIL=clGetDeviceInfo clsort devices");
    EXPECT_TRUE(contains(listing, "for device 0, clGetDeviceInfo failed"));
    EXPECT_TRUE(contains(listing, " -d 1  cpu"));
}

TEST_F(Faults, HardshipsOfTheMachineAreNamed) {
    EXPECT_TRUE(fails("ulimit -v 100000; clsort", 3, "limited to 97.66 MiB of address space (ulimit -v)"));
    // /proc has no room, as a full disk has none.
    EXPECT_TRUE(
        fails("POCL_CACHE_DIR=/proc/cache TMPDIR=/proc clsort -t cpu -a auto", 3, "The disk of '/proc' is full"));
}

TEST_F(Faults, ACacheThatTakesNoBuildIsNamedBeforeTheBuild) {
    Rig rig;
    if (!rig.engine().facts().compiles_natively) {
        GTEST_SKIP() << "The device is not PoCL's.";
    }
    const std::string usual = os::text_of(pocl_cache_folder());
    os::set_environment("POCL_CACHE_DIR", "/proc/cache");
    shim::take_tally();
    EXPECT_TRUE(contains(error_from([&] { rig.engine().prepare({i32, 50}, {}); }, Fault::failure), "'/proc' is full"));
    EXPECT_EQ(shim::take_tally().builds, 0);
    os::set_environment("POCL_CACHE_DIR", usual);
    EXPECT_TRUE(rig.sorts({i32, 50}, {}));
}

TEST_F(Faults, TheLastWordsNameADamagedCache) {
    const std::string sort = "POCL_CACHE_DIR=$PWD/cache clsort -p portable -a bitonic -s 8 --repeat 1";
    const Outcome outcome = shell(sort + " && find cache -name '*.so' -exec truncate -s 900 {} + && " + sort);
    EXPECT_TRUE(contains(outcome.err, "deleting the folder '" + (folder_ / "cache").string() + "'"));
}

// Its shared sorter is never destroyed, so each new copy of the library would leak one.
TEST_F(Faults, TheLibraryStaysLoaded) {
    const std::string path{trim(output("echo $(dirname \"$(command -v clsort)\")/libclsort.so"))};
    std::thread{[&] {
        void* library = dlopen(path.c_str(), RTLD_NOW);
        ASSERT_NE(library, nullptr);
        EXPECT_EQ(dlclose(library), 0);
    }}.join();
    EXPECT_NE(dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD), nullptr);
}

}  // namespace
}  // namespace clsort::test
