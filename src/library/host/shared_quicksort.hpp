#pragma once

#include <cstdint>

#include "host/vectors/words.hpp"

namespace clsort {

/// Sorts codes in place on several threads, and turns them into keys by the coding. It needs no scratch, and cannot
/// fail.
template <class Word>
void shared_quicksort(Word* codes, std::uint64_t count, Coding<Word> coding, unsigned threads);

}  // namespace clsort
