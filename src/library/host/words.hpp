// Sorts of 32 and 64-bit words on the calling thread, in the widest vectors that the processor has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#if defined(__x86_64__) && (defined(__clang__) || __GNUC__ >= 12)
#define CLSORT_X86_VECTORS
#endif

namespace clsort {

/// The map between keys that fill a word and their ranks, as KeyOrder has it in the default order.
template <class Word>
struct Coding {
    Word flip = 0;
    Word mantissa = 0;  ///< Its mask, or 0 for integers.

    static constexpr unsigned top_bit = 8 * sizeof(Word) - 1;
    static constexpr Word sign = Word{1} << top_bit;

    [[nodiscard]] constexpr Word rank(Word key) const {
        return (mantissa != 0 ? (key ^ ((0 - (key >> top_bit)) | sign)) - mantissa : key) ^ flip;
    }

    [[nodiscard]] constexpr Word key(Word rank) const {
        const Word bits = (rank ^ flip) + mantissa;
        return mantissa != 0 ? bits ^ (((bits >> top_bit) - 1) | sign) : bits;
    }
};

/// Sorts in place, with a few pages of the stack.
template <class Word>
using WordSort = void (*)(Word* words, std::size_t count, Coding<Word> coding);

/// The sorts for one instruction set.
struct WordSorts {
    std::string_view name;
    WordSort<std::uint32_t> narrow;
    WordSort<std::uint64_t> wide;

    template <class Word>
    void sort(Word* words, std::size_t count, Coding<Word> coding = {}) const {
        if constexpr (sizeof(Word) == 4) {
            narrow(words, count, coding);
        } else {
            wide(words, count, coding);
        }
    }
};

extern const WordSorts scalar_sorts;
extern const WordSorts avx2_sorts;
extern const WordSorts avx512_sorts;

/// Those that this processor can run, the fastest first.
std::span<const WordSorts* const> word_sorts();

/// Below a whole vector, masked loads and stores cost more than they save.
inline const WordSorts& best_sorts_for(std::size_t count) {
    return count <= 16 ? scalar_sorts : *word_sorts().front();
}

}  // namespace clsort
