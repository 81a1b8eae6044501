#pragma once

#include <cstdint>
#include <vector>

#include "ops/problem.hpp"

namespace clsort {

/// The shape of a sort by RadixSort.cl.
struct PlainRadixPlan {
    std::uint32_t count;
    bool descending;
    std::uint32_t digit_bits;
    std::uint32_t chunk_keys;
    unsigned group;  ///< May be drivers_choice.
    unsigned summing_group;

    [[nodiscard]] std::uint32_t digits() const { return 1U << digit_bits; }
    [[nodiscard]] std::uint32_t chunks() const { return static_cast<std::uint32_t>(ceil_div(count, chunk_keys)); }
    [[nodiscard]] std::uint32_t table_size() const { return digits() * chunks(); }
    [[nodiscard]] BuildOptions options() const { return {{"-DDIGIT_BITS", digit_bits}}; }

    /// A second array, and then the table.
    [[nodiscard]] Scratch scratch() const;

    /// The arguments of `histogram` and `scatter` after their arrays.
    [[nodiscard]] std::vector<std::uint32_t> arguments(std::uint32_t shift) const {
        return {count, chunks(), chunk_keys, shift, descending ? 1U : 0U};
    }
};

PlainRadixPlan plan_plain_radix(const Problem& problem);

}  // namespace clsort
