#pragma once

#include <cstddef>

namespace clsort {

/// The `Lanes` of a quicksort without vectors.
template <class Element>
struct OneLane {
    using Word = Element;
    using Vector = Word;
    static constexpr std::size_t width = 1;
    static constexpr Word bias = 0;

    static void order(Word& a, Word& b) {
        // With a second comparison, compilers would branch.
        const Word least = a < b ? a : b;
        b ^= a ^ least;
        a = least;
    }

    static Word load(const Word* words, std::size_t count) { return count > 0 ? *words : ~Word{0}; }

    static void store(Word word, Word* words, std::size_t count) {
        if (count > 0) {
            *words = word;
        }
    }

    static unsigned below(Word a, Word b) { return a < b; }

    static std::size_t part(Word& word, Word pivot) { return word < pivot; }
};

}  // namespace clsort
