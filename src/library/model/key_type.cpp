#include "model/key_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clsort {
namespace {

constexpr int half_least_exponent = -24;

std::uint64_t half_key(double number) {
    const std::uint64_t sign = std::signbit(number) ? f16.sign() : 0;
    if (!std::isfinite(number)) {
        return sign | f16.infinity() | (std::isnan(number) ? 0x200 : 0);
    }
    if (number == 0) {
        return sign;
    }
    // The significand's leading bit, or a carry from rounding, adds to the exponent field.
    const int unit = std::max(std::ilogb(number) - 10, half_least_exponent);
    const auto significand = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(std::abs(number), -unit)));
    return sign |
           std::min((static_cast<std::uint64_t>(unit - half_least_exponent) << 10) + significand, f16.infinity());
}

double half_value(std::uint64_t key) {
    const auto exponent = static_cast<int>((key & f16.infinity()) >> 10);
    const auto mantissa = static_cast<double>(key & f16.mantissa_mask());
    double magnitude = std::ldexp(exponent == 0 ? 2 * mantissa : 1024 + mantissa, exponent - 1 + half_least_exponent);
    if (exponent == 31) {
        magnitude = mantissa == 0 ? HUGE_VAL : std::nan("");
    }
    return (key & f16.sign()) != 0 ? -magnitude : magnitude;
}

}  // namespace

std::uint64_t float_key(KeyType type, double number) {
    if (type == f16) {
        return half_key(number);
    }
    return type == f32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                       : std::bit_cast<std::uint64_t>(number);
}

double float_value(KeyType type, std::uint64_t key) {
    if (type == f16) {
        return half_value(key);
    }
    return type == f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(key)) : std::bit_cast<double>(key);
}

std::string format_key(KeyType type, std::uint64_t key) {
    if (type.is_float()) {
        return fmt::format("{} (bits {:#x})", float_value(type, key), key);
    }
    const bool negative = type.kind == KeyKind::signed_integer && (key & type.sign()) != 0;
    return negative ? fmt::format("-{}", (0 - key) & type.mask()) : std::to_string(key);
}

}  // namespace clsort
