#pragma once

#include <cstddef>

namespace clsort {

/// The part of `Lanes` that the compiler's own vectors provide.
template <class Element, std::size_t bytes>
struct VectorLanes {
    using Word = Element;
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias.
    typedef Word Vector __attribute__((vector_size(bytes)));
    static constexpr std::size_t width = bytes / sizeof(Word);
    /// The bits that are inverted in the words that order() gets.
    static constexpr Word bias = 0;

    [[gnu::always_inline]] static void order(Vector& a, Vector& b) {
        const Vector least = a < b ? a : b;
        b = a < b ? b : a;
        a = least;
    }

    template <std::size_t... lane>
    [[gnu::always_inline]] static Vector shuffle(Vector a, Vector b) {
        return __builtin_shufflevector(a, b, lane...);
    }
};

}  // namespace clsort
