#pragma once

#include <cstdint>
#include <span>

#include "base/arithmetic.hpp"

namespace clsort {

/// Fills the words around keys that a student's kernel sorts. They are in no order, so a stray comparator moves some.
inline void fill_guards(std::span<std::int32_t> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = static_cast<std::int32_t>(mix_bits(i + 1));
    }
}

}  // namespace clsort
