#include "base/key_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace clsort {
namespace {

/// The power of two that is the least float above 0.
int least_exponent(KeyType type) {
    const int bias = (1 << (type.bits() - type.mantissa_bits - 2)) - 1;
    return 1 - bias - static_cast<int>(type.mantissa_bits);
}

std::uint64_t short_float_key(KeyType type, double number) {
    const std::uint64_t sign = std::signbit(number) ? type.sign() : 0;
    if (is_nan(number) || std::abs(number) == HUGE_VAL) {
        return sign | (is_nan(number) ? type.standard_form(type.mask()) : type.infinity());
    }
    if (number == 0) {
        return sign;
    }
    // The significand's leading bit, or a carry from rounding, adds to the exponent field.
    const int unit = std::max(std::ilogb(number) - static_cast<int>(type.mantissa_bits), least_exponent(type));
    const auto significand = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(std::abs(number), -unit)));
    return sign |
           std::min((static_cast<std::uint64_t>(unit - least_exponent(type)) << type.mantissa_bits) + significand,
                    type.infinity());
}

double short_float_value(KeyType type, std::uint64_t key) {
    const auto exponent = static_cast<int>((key & type.infinity()) >> type.mantissa_bits);
    const std::uint64_t mantissa = key & type.mantissa_mask();
    const std::uint64_t significand = exponent == 0 ? 2 * mantissa : type.mantissa_mask() + 1 + mantissa;
    double magnitude = std::ldexp(static_cast<double>(significand), exponent - 1 + least_exponent(type));
    if ((key & type.infinity()) == type.infinity()) {
        magnitude = mantissa == 0 ? HUGE_VAL : std::nan("");
    }
    return (key & type.sign()) != 0 ? -magnitude : magnitude;
}

}  // namespace

std::uint64_t float_key(KeyType type, double number) {
    if (type.bytes == 2) {
        return short_float_key(type, number);
    }
    return type == f32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                       : std::bit_cast<std::uint64_t>(number);
}

double float_value(KeyType type, std::uint64_t key) {
    if (type.bytes == 2) {
        return short_float_value(type, key);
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
