// A bit for each of some keys, as the loops of vectors/words.hpp mark them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "base/host_array.hpp"
#include "host/vectors/marked_first.hpp"

namespace clsort {

constexpr std::uint64_t mark_words(std::uint64_t count) {
    return ceil_div(count, 64);
}

/// The bits of this word that stand for any of the keys.
constexpr std::uint64_t marks_in(std::uint64_t word, std::uint64_t count) {
    return ~std::uint64_t{0} >> (64 - std::min<std::uint64_t>(count - 64 * word, 64));
}

/// Calls visit(first + i) for each bit i that is set, from the lowest.
template <class Visit>
[[gnu::always_inline]] inline void for_marks(std::uint64_t bits, std::uint64_t first, Visit visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(first + std::countr_zero(bits));
    }
}

/// For each byte, the bits that it has.
inline constexpr auto marked_lanes = [] {
    std::array<std::array<std::uint32_t, 8>, 256> table{};
    for (std::size_t at = 0; at < 8 * table.size(); ++at) {
        table[at / 8][at % 8] = marked_first<8>[at / 8] >> at % 8 * 8 & 0xFF;
    }
    return table;
}();

/// Writes the marked positions from this place on, and returns the next. It may write anything up to the place `end`.
template <class Stored>
[[gnu::always_inline]] inline std::uint64_t list_marked(std::uint64_t bits, std::uint64_t first, std::byte* to,
                                                        std::uint64_t place, std::uint64_t end) {
    if (std::popcount(bits) <= 4 || place + 64 > end) {
        for_marks(bits, first, [&](std::uint64_t position) { store_element(to, sizeof(Stored), place++, position); });
        return place;
    }
    // Eight at a time, there is no branch on their number.
    for (unsigned byte = 0; byte < 8; ++byte, bits >>= 8, first += 8) {
        std::array<Stored, 8> positions;
        for (unsigned i = 0; i < 8; ++i) {
            positions[i] = static_cast<Stored>(first) + marked_lanes[bits & 0xFF][i];
        }
        std::memcpy(to + place * sizeof(Stored), positions.data(), sizeof positions);
        place += std::popcount(bits & 0xFF);
    }
    return place;
}

}  // namespace clsort
