#pragma once

#include <cstdint>

namespace clsort {

constexpr std::uint64_t ceil_div(std::uint64_t a, std::uint64_t b) {
    return (a + b - 1) / b;
}

/// The splitmix64 finaliser: a bijection that scrambles all bits.
constexpr std::uint64_t mix_bits(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
}

/// The first index of [begin, end) that passes the test, or else `end`. All after it must pass too.
template <class Test>
std::uint64_t first_where(std::uint64_t begin, std::uint64_t end, Test passes) {
    while (begin < end) {
        const std::uint64_t middle = begin + (end - begin) / 2;
        if (passes(middle)) {
            end = middle;
        } else {
            begin = middle + 1;
        }
    }
    return begin;
}

}  // namespace clsort
