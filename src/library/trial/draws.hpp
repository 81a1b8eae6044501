// The random draws from which keys are made. They give the same numbers on every machine.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "trial/generate.hpp"

namespace clsort {

/// Random words for one key.
class Stream {
public:
    Stream(std::uint64_t seed, std::uint64_t index) : state_{mix_bits(mix_bits(seed) + index)} {}
    explicit Stream(const KeyDraw& draw) : Stream{draw.seed, draw.index} {}

    std::uint64_t word() { return mix_bits(state_ += 0x9E3779B97F4A7C15); }
    double signed_unit() { return static_cast<double>(word() >> 11) * 0x1p-52 - 1; }
    double unit() { return static_cast<double>(word() >> 11) * 0x1p-53; }

    /// A whole number from 1 to 2^octaves - 1, each in proportion to its inverse.
    std::uint64_t zipf(unsigned octaves) {
        while (true) {
            const std::uint64_t least = std::uint64_t{1} << (word() >> 32) * octaves / (std::uint64_t{1} << 32);
            const std::uint64_t number = least + (word() & (least - 1));
            if ((word() >> 32) * number < least << 32) {
                return number;
            }
        }
    }

private:
    std::uint64_t state_;
};

inline std::uint64_t whole_number(KeyType type, std::uint64_t number) {
    return type.is_float() ? float_key(type, static_cast<double>(number)) : number;
}

/// The C library's logarithm differs between machines; this one does not.
inline double logarithm(double x) {
    int exponent = 0;
    const double fraction = std::frexp(x, &exponent);
    const double z = (fraction - 1) / (fraction + 1);
    double sum = 0;
    for (int odd = 21; odd > 0; odd -= 2) {
        sum = sum * z * z + 1.0 / odd;
    }
    return 2 * z * sum + exponent * std::numbers::ln2;
}

}  // namespace clsort
