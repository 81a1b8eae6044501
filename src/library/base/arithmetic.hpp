#pragma once

#include <cstdint>

namespace clsort {

constexpr std::uint64_t ceil_div(std::uint64_t a, std::uint64_t b) {
    return (a + b - 1) / b;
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
