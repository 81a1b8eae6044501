#pragma once

#include <bit>

#include "base/arithmetic.hpp"

namespace clsort {

/// Random numbers that are the same on every machine, as the standard library's distributions are not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_{mix_bits(seed)} {}

    /// From 0 to `most`.
    std::uint64_t up_to(std::uint64_t most) { return mix_bits(++state_) % (most + 1); }
    bool one_in(std::uint64_t times) { return up_to(times - 1) == 0; }

    /// From 0 to `most`, with each number of digits about equally likely.
    std::uint64_t any_scale(std::uint64_t most) { return up_to(most >> up_to(std::bit_width(most | 1) - 1)); }

    template <class Table>
    auto pick(const Table& table) -> decltype(table[0]) {
        return table[up_to(table.size() - 1)];
    }

private:
    std::uint64_t state_;
};

}  // namespace clsort
