// What the files for AVX2 and AVX-512 share. Each compiles only its own code for its instruction set: were a standard
// function compiled so, the linker could give that copy to every caller. So the standard headers come first, here.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include "host/vectors/words.hpp"
#include "os/intrinsics.hpp"

namespace clsort {

/// For each mask of eight lanes: those that it has and then the others, a byte each.
inline constexpr std::array<std::uint64_t, 256> marked_first = [] {
    std::array<std::uint64_t, 256> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
        unsigned place = 0;
        for (std::uint64_t turn = 0; turn < 16; ++turn) {
            if ((mask >> turn % 8 & 1) != turn / 8) {
                table[mask] |= turn % 8 << 8 * place++;
            }
        }
    }
    return table;
}();

}  // namespace clsort

#define CLSORT_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define CLSORT_BEGIN_TARGET(features) \
    CLSORT_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define CLSORT_END_TARGET CLSORT_PRAGMA(clang attribute pop)
#else
#define CLSORT_BEGIN_TARGET(features) CLSORT_PRAGMA(GCC push_options) CLSORT_PRAGMA(GCC target(features))
#define CLSORT_END_TARGET CLSORT_PRAGMA(GCC pop_options)
#endif
