// Sorts and other loops over 32 and 64-bit words, for one thread, in the widest vectors that the processor has.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#if defined(__clang__) || __GNUC__ >= 12
#ifdef __x86_64__
#define CLSORT_X86_VECTORS
#define CLSORT_AVX2 "avx2,bmi,bmi2,popcnt"
#define CLSORT_AVX512 "avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt"
#elif defined(__aarch64__)
#define CLSORT_ARM_VECTORS
#endif
#endif

namespace clsort {

/// The map between keys that fill a word and their codes, as KeyOrder has it while no two keys are equal.
template <class Word>
struct Coding {
    Word flip = 0;
    Word mantissa = 0;  ///< Its mask, or 0 for integers.
    Word negation = 0;  ///< The sign bit, for floats that descend with NaNs last.

    static constexpr unsigned top_bit = 8 * sizeof(Word) - 1;
    static constexpr Word sign = Word{1} << top_bit;

    [[nodiscard]] constexpr bool changes_keys() const { return (flip | mantissa) != 0; }

    [[nodiscard]] constexpr Word code(Word key) const {
        key ^= negation;
        return static_cast<Word>((mantissa != 0 ? (key ^ ((0 - (key >> top_bit)) | sign)) - mantissa : key) ^ flip);
    }

    [[nodiscard]] constexpr Word key(Word code) const {
        const auto bits = static_cast<Word>((code ^ flip) + mantissa);
        return static_cast<Word>((mantissa != 0 ? bits ^ (((bits >> top_bit) - 1) | sign) : bits) ^ negation);
    }
};

template <class Word>
struct Extremes {
    Word least = ~Word{0};
    Word most = 0;

    void add(Extremes other) {
        least = other.least < least ? other.least : least;
        most = other.most > most ? other.most : most;
    }
};

/// A pivot for a selection among sorted samples. It lies a little nearer the middle than the wanted share of all words,
/// which then most likely fall on its shorter side.
inline std::size_t sample_beside(double share, std::size_t samples) {
    const auto size = static_cast<double>(samples);
    const double from_end = (share < 0.5 ? share : 1 - share) * size;
    const auto steps = std::min(static_cast<std::size_t>(from_end + std::sqrt(from_end) + 1), samples / 2);
    return share < 0.5 ? steps : samples - 1 - steps;
}

/// How many words lie below the two ends of a window, and how many up to them.
struct WindowTally {
    std::uint64_t below_low = 0;
    std::uint64_t up_to_low = 0;
    std::uint64_t below_high = 0;
    std::uint64_t up_to_high = 0;
};

using BucketNumber = std::uint16_t;

/// Gives each word a bucket, in rising order. The range is cut into equal cells. A cell's entry holds its first bucket
/// above 8 bits that say how far to shift a word's offset within the cell. Words outside count as the nearer end.
template <class Word>
struct BucketMap {
    Extremes<Word> range;
    unsigned cell_shift;
    const std::uint32_t* cells;
};

/// The sums of the aligned blocks that make up the numbers so far, from the largest on.
template <class Number>
struct BlockSums {
    std::array<Number, 64> sums{};
    unsigned size = 0;

    /// Takes equal blocks in turn. Each two halves become one block.
    void add(Number block, std::uint64_t index) {
        for (; index % 2 != 0; index /= 2) {
            block += sums[--size];
        }
        sums[size++] = block;
    }

    [[nodiscard]] Number total() const {
        Number sum = size > 0 ? sums[size - 1] : 0;
        for (unsigned block = size; block > 1; --block) {
            sum += sums[block - 2];
        }
        return sum;
    }
};

template <class Word>
using FloatOf = std::conditional_t<sizeof(Word) == 4, float, double>;

/// The room that an output needs after its last word, for a whole vector to be stored.
inline constexpr std::size_t vector_slack = 16;

/// Places in a sorted order. They rise, or repeat.
using Places = std::span<const std::uint64_t>;

/// The most words that WordLoops::sort_rows takes.
inline constexpr std::size_t batch_words = 1024;

/// The loops for one size of word. None allocates. Those that mark set bit i % 64 of bits[i / 64] for word i, and clear
/// the rest of the last 64. Their words need no alignment.
template <class Word>
struct WordLoops {
    void (*sort)(Word* words, std::size_t count, const Coding<Word>& coding);
    /// Sorts each of some rows that follow each other.
    void (*sort_rows)(Word* words, std::size_t length, std::size_t rows);
    /// Puts at each place the word that would sort there, with no greater one before it, and no lesser one after. The
    /// first word has the place `first`.
    void (*select)(Word* words, std::size_t count, Places places, std::uint64_t first);
    /// Moves the words below the pivot to the front, and returns their number.
    std::size_t (*partition)(Word* words, std::size_t count, Word pivot);
    /// The keys have `bytes` each, need no alignment, and may be `codes`. Narrow ones are coded as the top of a word.
    /// With `ties`, zeros and NaNs first take their standard form.
    void (*encode)(const std::byte* keys, unsigned bytes, Word* codes, std::size_t count, Coding<Word> coding,
                   bool ties);
    void (*decode)(const Word* codes, std::size_t count, Coding<Word> coding, std::byte* keys, unsigned bytes);
    Extremes<Word> (*extremes)(const Word* words, std::size_t count, Extremes<Word> so_far);
    void (*mark_up_to)(const void* words, std::size_t count, Word limit, std::uint64_t* bits);
    /// These two mark each word that is greater than the next, or differs from it above some low bits. So they read
    /// one more.
    void (*mark_falls)(const void* words, std::size_t count, std::uint64_t* bits);
    void (*mark_changes)(const void* words, std::size_t count, Word low_bits, std::uint64_t* bits);
    /// Adds to the tally, and copies the words strictly inside the window. Returns their number.
    std::size_t (*sift)(const Word* words, std::size_t count, Extremes<Word> window, WindowTally& tally, Word* inside);
    void (*find_buckets)(const Word* words, std::size_t count, BucketMap<Word> map, BucketNumber* buckets);
    /// Writes running sums, and adds the keys to `blocks`, each of which is at least `count` long. `keys` may be
    /// `sums`.
    void (*scan_floats)(const std::byte* keys, std::byte* sums, std::size_t count, bool inclusive,
                        BlockSums<FloatOf<Word>>& blocks);
};

/// The loops for one instruction set.
struct WordSorts {
    std::string_view name;
    std::size_t vector_bytes;  ///< 0 if it has no vectors.
    WordLoops<std::uint32_t> narrow;
    WordLoops<std::uint64_t> wide;

    template <class Word>
    [[nodiscard]] const WordLoops<Word>& of() const {
        if constexpr (sizeof(Word) == 4) {
            return narrow;
        } else {
            return wide;
        }
    }

    template <class Word>
    void sort(Word* words, std::size_t count, const Coding<Word>& coding = {}) const {
        of<Word>().sort(words, count, coding);
    }
};

/// Some of those loops, for words of 16 bits.
struct HalfLoops {
    void (*sort)(std::uint16_t* words, std::size_t count, const Coding<std::uint16_t>& coding);
    void (*select)(std::uint16_t* words, std::size_t count, Places places, std::uint64_t first);
};

extern const HalfLoops avx512_halves;

/// Null where such keys are better sorted as wider words.
extern const HalfLoops* half_loops;

extern const WordSorts scalar_sorts;
extern const WordSorts avx2_sorts;
extern const WordSorts avx512_sorts;
extern const WordSorts neon_sorts;

/// The fastest that this processor can run, and that is no wider than the one named in the variable CLSORT_VECTORS.
/// A constructor that sorts before the choice is made finds the scalar ones.
extern const WordSorts* chosen_sorts;

inline const WordSorts& best_sorts() {
    return *chosen_sorts;
}

template <class Word>
const WordLoops<Word>& word_loops() {
    return best_sorts().of<Word>();
}

/// Below a whole vector, masked loads and stores cost more than they save.
inline const WordSorts& best_sorts_for(std::size_t count) {
    return count <= 16 ? scalar_sorts : best_sorts();
}

}  // namespace clsort
