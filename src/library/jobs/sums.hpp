// Adds numbers on the host, in the order that kernels/block/Pyramid.h fixes.
#pragma once

#include <cstring>
#include <limits>

#include "model/request.hpp"

namespace clsort {

/// Calls visit(T{}) for the type in which numbers of 4 or 8 bytes are added. Integers wrap around.
template <class Visit>
auto with_number(KeyType type, Visit visit) {
    if (type.is_float()) {
        return type.bytes == 8 ? visit(double{}) : visit(float{});
    }
    return type.bytes == 8 ? visit(std::uint64_t{}) : visit(std::uint32_t{});
}

/// Numbers at any address.
template <class Number>
struct Numbers : Elements<Number> {
    /// Adding -0 changes no float.
    static constexpr Number nothing = std::is_floating_point_v<Number> ? -Number{} : Number{};

    template <std::uint64_t size>
    [[nodiscard, gnu::always_inline]] Number block(std::uint64_t at) const {
        if constexpr (size == 1) {
            return (*this)[at];
        } else {
            return block<size / 2>(at) + block<size / 2>(at + size / 2);
        }
    }

    /// The sum of a power of two of numbers, as the sum of its halves.
    [[nodiscard]] Number block(std::uint64_t at, std::uint64_t size) const {  // NOLINT(misc-no-recursion)
        switch (size) {
            case 1: return block<1>(at);
            case 8: return block<8>(at);
            case 64: return block<64>(at);
            default: return block(at, size / 2) + block(at + size / 2, size / 2);
        }
    }
};

/// Any NaN becomes the positive quiet one.
template <class Number>
void store_sum(std::byte* sums, std::uint64_t index, Number sum) {
    if constexpr (std::is_floating_point_v<Number>) {
        sum = is_nan(sum) ? std::numeric_limits<Number>::quiet_NaN() : sum;
    }
    std::memcpy(sums + index * sizeof sum, &sum, sizeof sum);
}

/// For a reference: the sum of [begin, end), which is cut in two at its roundest index. The result is in bits.
std::uint64_t sum_plainly(KeyType type, const HostArray& numbers, std::uint64_t begin, std::uint64_t end);
std::uint64_t add_plainly(KeyType type, std::uint64_t a, std::uint64_t b);

/// Fills an array with numbers of both signs. Floats have many sizes, so that each order of adding rounds its own way.
void draw_numbers(KeyType type, HostArray& numbers);

}  // namespace clsort
