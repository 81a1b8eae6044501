#pragma once

#include <cstdint>

#include "host/vectors/words.hpp"

namespace clsort {

/// Sorts words in place on this thread. Where vectors are too narrow for a quicksort to win, it only cuts the words
/// into parts that fit the cache, and counting passes sort those. Without memory for them, the quicksort does it all.
template <class Word>
void sort_words_here(Word* words, std::uint64_t count) noexcept;

/// Whether each of some rows that follow each other is in order.
template <class Word>
bool are_rows_sorted(const Word* words, std::size_t length, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row, words += length) {
        if (!std::is_sorted(words, words + length)) {
            return false;
        }
    }
    return true;
}

/// Sorts each of such rows, of at most `batch_words` words in all. Given places, it may only partition them at those.
template <class Word>
void sort_word_rows(Word* words, std::size_t length, std::size_t rows, Places places) {
    const WordLoops<Word>& loops = best_sorts_for(length * rows).of<Word>();
    if (rows > 1 && length > 16 && are_rows_sorted(words, length, rows)) {
        return;
    }
    if (places.empty() || length <= 32 * places.size()) {
        loops.sort_rows(words, length, rows);
        return;
    }
    for (std::size_t row = 0; row < rows; ++row) {
        loops.select(words + row * length, length, places, 0);
    }
}

}  // namespace clsort
