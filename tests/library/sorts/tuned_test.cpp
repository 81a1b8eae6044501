// What every tuned sort must get right: keys and counts at the edges.
#include <random>

#include "devices/check.hpp"
#include "helpers/rig.hpp"
#include "jobs/job.hpp"
#include "selftest/probe.hpp"

namespace clsort::test {
namespace {

TEST(Tuned, OneKeyOutOfPlace) {
    Rig rig;
    for (const Method& method : {Method{Algorithm::radix, 64}, Method{Algorithm::radix, 64, "max_fan=16,broad_fan=0"},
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

}  // namespace
}  // namespace clsort::test
