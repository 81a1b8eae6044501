#pragma once

#include <cstdint>

#include "host/vectors/words.hpp"

namespace clsort {

/// Sorts ranks in place on several threads, and turns them into keys by the coding. It needs no scratch.
template <class Word>
void shared_quicksort(Word* ranks, std::uint64_t count, Coding<Word> coding, unsigned threads);

}  // namespace clsort
