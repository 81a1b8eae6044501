// Those of the package's kernels that serve NumPy arrays too, compiled for the host.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "native/arrays.hpp"

namespace clsort::python::kernels {

using Long = std::int64_t;
using ulong = std::uint64_t;
using uint = std::uint32_t;
using ushort = std::uint16_t;
using uchar = std::uint8_t;
// NOLINTBEGIN(misc-unused-using-decls): the linter does not see the kernels' calls.
using std::max;
using std::min;
// NOLINTEND(misc-unused-using-decls)

template <class Word>
int clz(Word word) {
    return std::countl_zero(word);
}

/// The most that a term of a fraction may have, of 32 bits each.
inline constexpr int DIGITS = 128;

namespace {  // NOLINT(misc-anonymous-namespace-in-header): their functions are not declared inline.
#define kernel
#define global
#define FOR_MY(index) for (Long index = 0; (index) < size; ++(index))
#include "Numbers.h"
ulong quickly_between(Number below, Number above, const uint* weights, int digits, Format format);
#include "Interpolate.cl"
#include "Search.cl"
#undef global
#undef kernel

/// As between(). Most fractions have terms of one digit, and most neighbours lie close, so that one division does it.
ulong quickly_between(Number below, Number above, const uint* weights, int digits, Format format) {
#ifdef __SIZEOF_INT128__
    __extension__ using Wide = __int128;
    const int exponent = min(below.exponent, above.exponent);
    if (digits == 1 && format.mantissa > 0 && !below.infinite && !above.infinite &&
        max(below.exponent, above.exponent) - exponent <= 30) {
        const auto product = [=](Number number, uint weight) {
            const Wide size = Wide{number.magnitude} * weight << (number.exponent - exponent);
            return number.negative ? -size : size;
        };
        const Wide sum = product(below, weights[0]) + product(above, weights[1]);
        if (sum == 0) {
            return with_sign(0, below.negative && above.negative, format);
        }
        const Wide size = sum < 0 ? -sum : sum;
        const auto high = static_cast<ulong>(size >> 64);
        // The quotient gets 63 or 64 bits, and a last digit shows whether more follow.
        const int excess = (high != 0 ? 128 - clz(high) : 64 - clz(static_cast<ulong>(size))) - 95;
        const Wide scaled = excess > 0 ? size >> excess : size << -excess;
        const auto quotient = static_cast<ulong>(scaled / weights[2]);
        const bool inexact = Wide{quotient} * weights[2] != scaled || (excess > 0 && scaled << excess != size);
        const std::array<Long, 3> parts{inexact ? 1 : 0, static_cast<uint>(quotient),
                                        static_cast<Long>(quotient >> 32)};
        return with_sign(round_sum(parts.data(), 3, exponent + excess - 32, format), sum < 0, format);
    }
#endif
    return between(below, above, weights, digits, format);
}
}  // namespace

/// The code that format_of() reads.
inline Long format_code(const Dtype& dtype) {
    const Long is_signed = dtype.kind != 'b' && dtype.kind != 'u' ? 1 : 0;
    return (dtype.kind == 'b' ? 1 : 8 * static_cast<Long>(dtype.bytes)) |
           (dtype.keys != nullptr ? dtype.keys->mantissa_bits : 0) << 8 | is_signed << 16 |
           (dtype.is_time() ? 1 : 0) << 17;
}

}  // namespace clsort::python::kernels
