#pragma once

#include <cstdint>

#include "host/vectors/words.hpp"

namespace clsort {

/// Sorts codes in place on several threads, and turns them into keys by the coding. It needs no scratch, and cannot
/// fail. Given places, it only partitions the codes at those.
template <class Word>
void shared_quicksort(Word* codes, std::uint64_t count, Coding<Word> coding, Places places, unsigned threads);

}  // namespace clsort
