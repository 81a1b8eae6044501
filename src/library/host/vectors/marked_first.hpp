#pragma once

#include <array>
#include <cstdint>

namespace clsort {

/// For each mask of up to eight lanes: those that it has and then the others, a byte each.
template <std::uint64_t lanes>
inline constexpr auto marked_first = [] {
    std::array<std::uint64_t, 1 << lanes> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
        unsigned place = 0;
        for (std::uint64_t turn = 0; turn < 2 * lanes; ++turn) {
            if ((mask >> turn % lanes & 1) != turn / lanes) {
                table[mask] |= turn % lanes << 8 * place++;
            }
        }
    }
    return table;
}();

}  // namespace clsort
