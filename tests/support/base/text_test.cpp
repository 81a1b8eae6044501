#include "base/text.hpp"

#include <cmath>

#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

TEST(Sizes, EverySpelling) {
    for (const char* text : {"1048576", "2^20", "1M", "1024k"}) {
        EXPECT_EQ(parse_size(text, "-s"), 1 << 20) << text;
    }
    EXPECT_EQ(parse_size("0", "-s"), 0);
    EXPECT_EQ(parse_size("5G", "-s"), 5ULL << 30);
}

TEST(Sizes, BadOnesAreRefused) {
    for (const char* text : {"", "-5", "1.5M", "2^", "2^-1", "M", "3^4", "2^3K", "1e6"}) {
        EXPECT_TRUE(contains(error_from([&] { parse_size(text, "-s"); }), "takes a count")) << text;
    }
    for (const char* text : {"2^49", "2^64", "18446744073709551616", "17179869184G"}) {
        EXPECT_TRUE(contains(error_from([&] { parse_size(text, "-s"); }), "too large")) << text;
    }
}

TEST(HalfFloats, EveryValueSurvivesConversion) {
    EXPECT_EQ(float_value(f16, 0x3C00), 1.0);
    EXPECT_EQ(float_value(f16, 0x0001), 0x1p-24);
    EXPECT_EQ(float_key(f16, 65520), 0x7C00);
    for (std::uint64_t key = 0; key < 1 << 16; ++key) {
        if (!std::isnan(float_value(f16, key))) {
            ASSERT_EQ(float_key(f16, float_value(f16, key)), key);
        }
    }
}

}  // namespace
}  // namespace clsort::test
