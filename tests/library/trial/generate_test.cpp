#include <clsort/clsort.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

constexpr std::uint64_t many_draws = 100000;

Bits keys(KeyType type, std::string_view name, std::uint64_t seed = 1) {
    return elements_of(generate({type, many_draws}, distribution(name), seed).keys);
}

template <class Test>
double share(const Bits& all, Test test) {
    return static_cast<double>(std::count_if(all.begin(), all.end(), test)) / many_draws;
}

// A seed names the same keys on every machine and in every release.
TEST(Generate, KeysNeverChange) {
    const auto digest_of = [](std::span<const Distribution> some) {
        std::uint64_t digest = 0;
        for (const Distribution& each : some) {
            for (const KeyType type : std::span{key_types}.first(CLSORT_U8)) {
                for (const std::uint64_t key : elements_of(generate({type, 1000}, each, 7).keys)) {
                    digest = mix_bits(digest + key);
                }
            }
        }
        return digest;
    };
    EXPECT_EQ(digest_of(std::span{distributions}.first(first_hard_distribution)), 7129514757897494599U);
    EXPECT_EQ(digest_of(std::span{distributions}.first(first_real_distribution).subspan(first_hard_distribution)),
              15636987609214368449U);
    EXPECT_EQ(digest_of(std::span{distributions}.subspan(first_real_distribution)), 8770355429143934038U);
    EXPECT_NE(keys(i32, "uniform", 1), keys(i32, "uniform", 2));
}

TEST(Generate, UniformCoversTheTypeOrTheUnitInterval) {
    EXPECT_NEAR(share(keys(i32, "uniform"), [](std::uint64_t key) { return key >> 31 == 1; }), 0.5, 0.01);
    for (const KeyType type : {f16, f32, f64}) {
        EXPECT_EQ(share(keys(type, "uniform"),
                        [&](std::uint64_t key) { return float_value(type, key) >= 0 && float_value(type, key) < 1; }),
                  1.0);
        EXPECT_NEAR(share(keys(type, "uniform"), [&](std::uint64_t key) { return float_value(type, key) < 0.25; }),
                    0.25, 0.01);
    }
}

TEST(Generate, NormalAndZipfHaveTheirShapes) {
    EXPECT_NEAR(share(keys(f64, "normal"), [](std::uint64_t key) { return std::abs(float_value(f64, key)) < 1; }),
                0.6827, 0.005);
    const double ones = share(keys(u32, "zipf"), [](std::uint64_t key) { return key == 1; });
    EXPECT_NEAR(ones / share(keys(u32, "zipf"), [](std::uint64_t key) { return key == 3; }), 3, 0.3);
}

TEST(Generate, OrderedKeysAreOrdered) {
    const Bits rising = keys(u32, "sorted");
    const Bits falling = keys(u32, "reversed");
    EXPECT_TRUE(std::is_sorted(rising.begin(), rising.end()));
    EXPECT_EQ(falling, Bits(rising.rbegin(), rising.rend()));
    const Bits nearly = keys(u32, "nearly-sorted");
    EXPECT_NEAR(share(nearly, [&](const std::uint64_t& key) { return key != rising[&key - nearly.data()]; }), 0.01,
                0.002);
}

TEST(Generate, FewValues) {
    const auto distinct = [](const Bits& all) { return std::set(all.begin(), all.end()).size(); };
    EXPECT_EQ(distinct(keys(i32, "few-unique")), 16);
    EXPECT_EQ(distinct(keys(i32, "equal")), 1);
    EXPECT_NEAR(share(keys(u32, "low-entropy"), [](std::uint64_t key) { return (key & 64) != 0; }), 1.0 / 16, 0.005);
}

TEST(Generate, RealKindsFillTheirBits) {
    const std::vector<std::pair<const char*, unsigned>> kinds{{"splats", 45}, {"morton30", 30}, {"morton63", 63},
                                                              {"cells", 21},  {"edges", 44},    {"tokens", 17},
                                                              {"experts", 8}};
    for (const auto& [name, bits] : kinds) {
        EXPECT_EQ(std::bit_width(std::ranges::max(keys(distribution(name).usual_type, name))), bits) << name;
    }
    EXPECT_EQ(std::ranges::max(keys(u16, "morton30")), std::ranges::max(keys(u64, "morton63")) >> 47);
}

TEST(Generate, RealKindsHaveTheirShapes) {
    const Bits splats = keys(u64, "splats");
    EXPECT_EQ(splats[3] - splats[0], std::uint64_t{121} << 32);
    EXPECT_LT(std::ranges::max(splats) >> 32, 8160);
    EXPECT_NEAR(share(keys(u64, "edges"), [](std::uint64_t key) { return (key & 0x400001) == 1; }), 0.19, 0.01);
    const Bits tokens = keys(u32, "tokens");
    std::map<std::uint64_t, int> counts;
    int commonest = 0;
    for (const std::uint64_t token : tokens) {
        commonest = std::max(commonest, ++counts[token]);
    }
    EXPECT_NEAR(commonest, many_draws / 12.36, 400);
    const Bits experts = keys(u32, "experts");
    EXPECT_EQ(std::set(experts.begin(), experts.end()).size(), 256);
}

}  // namespace
}  // namespace clsort::test
