#pragma once

#include <cstdint>

namespace clsort {

/// Sorts words in place on this thread. Where vectors are too narrow for a quicksort to win, it only cuts the words
/// into parts that fit the cache, and counting passes sort those. Without memory for them, the quicksort does it all.
template <class Word>
void sort_words_here(Word* words, std::uint64_t count) noexcept;

}  // namespace clsort
