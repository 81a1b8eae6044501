// The ordering contract, on every algorithm, with inputs that are known to break other sorters.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <random>
#include <span>

#include "classroom/networks/proof.hpp"
#include "helpers/rig.hpp"
#include "jobs/job.hpp"
#include "os/system.hpp"
#include "selftest/probe.hpp"

namespace clsort::test {
namespace {

constexpr std::uint64_t int_min = 0x80000000;
constexpr std::uint64_t int_max = 0x7FFFFFFF;

std::uint64_t bits(float number) {
    return std::bit_cast<std::uint32_t>(number);
}

using ByteCounts = std::array<std::uint64_t, 256>;

/// Drawing billions of keys would take longer than sorting them. The block's length is odd, so an index that wraps at a
/// power of two reads other keys.
ByteCounts fill_with_repeated_block(std::span<std::byte> keys) {
    const HostArray block = generate({u8, 1000003}, distribution("any-bits"), 1).keys;
    for (std::uint64_t at = 0; at < keys.size(); at += block.size()) {
        std::copy_n(block.data(), std::min<std::uint64_t>(block.size(), keys.size() - at), &keys[at]);
    }
    ByteCounts counts{};
    for (std::uint64_t i = 0; i < block.size(); ++i) {
        counts[block[i]] += keys.size() / block.size() + (i < keys.size() % block.size() ? 1 : 0);
    }
    return counts;
}

/// Whether the keys are a run of each byte in turn, of these lengths.
testing::AssertionResult has_runs(std::span<const std::byte> keys, const ByteCounts& counts) {
    for (std::uint64_t key = 0, at = 0; key < counts.size(); at += counts[key++]) {
        const std::vector run(counts[key], static_cast<std::byte>(key));
        if (!std::equal(run.begin(), run.end(), &keys[at])) {
            return testing::AssertionFailure() << "the " << run.size() << " keys from " << at << " are not all " << key;
        }
    }
    return testing::AssertionSuccess();
}

class Contract : public testing::TestWithParam<AlgorithmInfo> {
protected:
    // Groups of 64 keep tiles small, so that modest inputs cross every boundary.
    [[nodiscard]] static Method method() { return {GetParam().id, 64}; }

    Bits sorted(KeyType type, const Bits& keys, bool descending = false) {
        return elements_of(rig_.sort({type, keys.size(), descending}, method(), {array_of(keys, type.bytes), {}}).keys);
    }

    Bits argsort(KeyType type, const Bits& keys, bool descending = false) {
        const HostData input{array_of(keys, type.bytes), array_of(Bits(keys.size(), 99999), 4)};
        const HostData result = rig_.sort({type, keys.size(), descending, job::Argsort{}, 4}, method(), input);
        EXPECT_EQ(elements_of(result.keys), keys) << "an argsort leaves the keys as they are";
        return elements_of(result.values);
    }

    Rig rig_;
};

/// The algorithms that carry values.
class StableContract : public Contract {};

/// Those that take keys of any width.
class AnyKeyContract : public Contract {};

/// The comparator networks.
class NetworkContract : public Contract {};

auto those(bool (*wanted)(const AlgorithmInfo&)) {
    std::vector<AlgorithmInfo> chosen;
    std::copy_if(algorithms.begin(), algorithms.end(), std::back_inserter(chosen), wanted);
    return testing::ValuesIn(chosen);
}

std::string test_name(const testing::TestParamInfo<AlgorithmInfo>& about) {
    std::string name{about.param.name};
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(All, Contract, testing::ValuesIn(algorithms), test_name);
INSTANTIATE_TEST_SUITE_P(All, StableContract, those([](const AlgorithmInfo& a) { return a.stable; }), test_name);
INSTANTIATE_TEST_SUITE_P(All, NetworkContract, those([](const AlgorithmInfo& a) { return is_network(a); }), test_name);
INSTANTIATE_TEST_SUITE_P(All, AnyKeyContract, those([](const AlgorithmInfo& a) {
                             return a.stable || a.on_host || a.id == Algorithm::bitonic_fused;
                         }),
                         test_name);

TEST_P(Contract, DescendingPutsTheLeastIntegerLast) {
    Bits keys{int_min};
    Bits expected;
    for (int key = -20; key <= 18; ++key) {
        keys.push_back(static_cast<std::uint32_t>(key));
        expected.insert(expected.begin(), keys.back());
    }
    expected.push_back(int_min);
    EXPECT_EQ(sorted(i32, keys, true), expected);
}

TEST_P(Contract, KeysThatEqualThePaddingSurvive) {
    EXPECT_EQ(sorted(i32, {1, int_max, 2, int_min, int_max}), (Bits{int_min, 1, 2, int_max, int_max}));
    EXPECT_EQ(sorted(i32, {1, int_min, 2, int_max, int_min}, true), (Bits{int_max, 2, 1, int_min, int_min}));
    EXPECT_EQ(sorted(u32, {0xFFFFFFFF, 0, int_min}), (Bits{0, int_min, 0xFFFFFFFF}));
}

TEST_P(Contract, NaNsGoLastAndKeepTheirBits) {
    const std::uint64_t nan = 0x7FC00001;
    const std::uint64_t negative_nan = 0xFFC00000;
    const std::uint64_t minus_infinity = 0xFF800000;
    const Bits keys{bits(3), nan, bits(1), negative_nan, minus_infinity, bits(2), bits(0.0F), bits(-0.0F)};
    Bits expected{minus_infinity, bits(-0.0F), bits(0.0F), bits(1), bits(2), bits(3), nan, negative_nan};
    EXPECT_EQ(sorted(f32, keys), expected);
    std::reverse(expected.begin(), expected.end());
    EXPECT_EQ(sorted(f32, keys, true), expected);
}

TEST_P(Contract, EveryCountUpTo70) {
    for (std::uint64_t count = 0; count <= 70; ++count) {
        EXPECT_TRUE(rig_.sorts({i32, count}, method()));
        EXPECT_TRUE(rig_.sorts({f32, count, true}, method()));
    }
}

TEST_P(Contract, PowersOfTwoAndTheirNeighbours) {
    for (std::uint64_t power = 128; power <= (GetParam().quadratic ? 1U << 11 : 1U << 17); power *= 2) {
        for (const std::uint64_t count : {power - 1, power, power + 1}) {
            EXPECT_TRUE(rig_.sorts({count % 2 == 0 ? i32 : u32, count, count > power}, method()));
        }
    }
}

TEST_P(Contract, EveryDistribution) {
    for (const Distribution& each : distributions) {
        EXPECT_TRUE(rig_.sorts({i32, GetParam().quadratic ? 500U : 70001U}, method(), each.name));
        EXPECT_TRUE(rig_.sorts({f32, GetParam().quadratic ? 501U : 70002U, true}, method(), each.name));
    }
}

TEST_P(Contract, WorkGroupLimits) {
    for (const unsigned limit : {1U, 64U, 896U}) {
        Rig limited{[limit](DeviceFacts& facts) { facts.max_group = std::min(facts.max_group, limit); }};
        EXPECT_TRUE(limited.sorts({i32, 1024}, {GetParam().id})) << limit;
        EXPECT_TRUE(limited.sorts({i32, 5000}, {GetParam().id})) << limit;
    }
}

TEST_P(Contract, OutOfOrderQueue) {
    const auto supported = rig_.engine().queue().getInfo<CL_QUEUE_DEVICE>().getInfo<CL_DEVICE_QUEUE_PROPERTIES>();
    if ((supported & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) {
        GTEST_SKIP() << "the device has no out-of-order queues";
    }
    Rig unordered{{}, cl::QueueProperties::OutOfOrder};
    for (const std::uint64_t count : {0U, 1U, GetParam().quadratic ? 300U : 100000U}) {
        EXPECT_TRUE(unordered.sorts({i32, count}, method()));
    }
}

// A CPU device works in the caller's memory, which need not be aligned for a vector.
TEST_P(Contract, HostMemoryAtAnyElementOffset) {
    for (std::uint64_t offset = 0; offset < 4 && !GetParam().on_host; ++offset) {
        const Probe probe{{i32, 256}, method(), &distribution("uniform"), 1, 0, {offset, true}};
        EXPECT_EQ(probe.find_fault(rig_.sorter()), std::nullopt) << offset;
    }
}

TEST_P(NetworkContract, FallingKeysOfOddLength) {
    EXPECT_EQ(sorted(i32, {11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}), (Bits{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
}

// By the 0-1 principle, this proves the network right for any keys of these counts.
TEST_P(NetworkContract, EveryInputOfZerosAndOnesUpTo16Keys) {
    const Proof proof = prove(&rig_.sorter(), GetParam().id, 16);
    EXPECT_FALSE(proof.counterexample) << testing::PrintToString(proof.counterexample->input);
    EXPECT_EQ(proof.inputs, 2 * ((1 << 17) - 4));
}

// The proof launches the classic kernels itself. This goes through the driver, with its padding and its copies.
TEST_P(NetworkContract, EveryInputOfZerosAndOnesUpTo8KeysThroughTheDriver) {
    for (unsigned count = 2; count <= 8; ++count) {
        for (unsigned input = 0; input < 1U << count; ++input) {
            Bits keys(count);
            for (unsigned i = 0; i < count; ++i) {
                keys[i] = input >> i & 1;
            }
            const Bits result = sorted(i32, keys);
            std::ranges::sort(keys);
            ASSERT_EQ(result, keys) << input;
        }
    }
}

TEST_P(NetworkContract, RefusesValues) {
    const Request pairs{i32, 10, false, job::Sort{}, 4};
    EXPECT_TRUE(contains(error_from([&] { rig_.sorts(pairs, method()); }), "sorts keys alone"));
}

TEST_P(StableContract, DescendingKeepsTiesInInputOrder) {
    EXPECT_EQ(argsort(i32, {2, 1, 2, 1}, true), (Bits{0, 2, 1, 3}));
}

TEST_P(StableContract, PaddingNeverTiesWithKeys) {
    EXPECT_EQ(argsort(i32, {1, int_max, 2}), (Bits{0, 2, 1}));
    Bits indices(1023);
    std::iota(indices.begin(), indices.end(), 0);
    EXPECT_EQ(argsort(f32, Bits(1023, 0x7FC00000)), indices);
    EXPECT_EQ(argsort(f32, Bits(1023, 0xFF800001)), indices) << "the greatest key of all";
}

TEST_P(StableContract, ValuesSurviveTies) {
    const Request request{i32, 450000, false, job::Sort{}, 4};
    HostData input = allocate_operands(request);
    for (std::uint64_t i = 0; i < request.count; ++i) {
        input.keys.set(i, i % 500);
        input.values.set(i, i);
    }
    EXPECT_TRUE(rig_.sorts(request, method(), input));
}

TEST_P(StableContract, EveryCountUpTo70) {
    for (std::uint64_t count = 0; count <= 70; ++count) {
        EXPECT_TRUE(rig_.sorts({i32, count, true, job::Sort{}, 4}, method(), "few-unique"));
        EXPECT_TRUE(rig_.sorts({i32, count, false, job::Argsort{}, 4}, method()));
    }
}

TEST_P(StableContract, CountsBeyond32Bits) {
    if (os::environment("CLSORT_TEST_HUGE").empty()) {
        GTEST_SKIP() << "set CLSORT_TEST_HUGE=1 to run it; it needs 13 GiB";
    }
    for (const std::uint64_t count : {(1ULL << 31) + 42, (1ULL << 32) - 1, (1ULL << 32) + 42}) {
        const Request request{u8, count};
        HostData data = allocate_operands(request);
        const ByteCounts counts = fill_with_repeated_block(data.keys.span());
        call_sort_host(rig_.sorter(), {GetParam().id}, request, pointers_to(data));
        EXPECT_TRUE(has_runs(data.keys.span(), counts)) << count;
    }
}

TEST_P(AnyKeyContract, EveryHalfFloat) {
    Bits keys(1 << 16);
    std::iota(keys.begin(), keys.end(), 0);
    std::shuffle(keys.begin(), keys.end(), std::mt19937{1});
    // -inf to -0, +0 to +inf and on through the positive NaNs, then the negative NaNs.
    Bits expected;
    for (std::uint64_t key = 0xFC00; key >= 0x8000; --key) {
        expected.push_back(key);
    }
    for (std::uint64_t key = 0; key < 0x8000; ++key) {
        expected.push_back(key);
    }
    for (std::uint64_t key = 0xFFFF; key > 0xFC00; --key) {
        expected.push_back(key);
    }
    EXPECT_EQ(sorted(f16, keys), expected);
}

TEST_P(AnyKeyContract, EveryKeyType) {
    for (const KeyType type : key_types) {
        for (const char* keys : {"any-bits", "zipf", "outlier", "low-entropy"}) {
            EXPECT_TRUE(rig_.sorts({type, GetParam().quadratic ? 300U : 70003U, keys[0] == 'z'}, method(), keys));
        }
    }
}

}  // namespace
}  // namespace clsort::test
