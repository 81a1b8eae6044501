// Sorts keys of any type on the calling thread, as words.
#pragma once

#include <cstddef>
#include <cstdint>

#include "model/key_type.hpp"

namespace clsort {

/// Keys alone. `from` and `to` are the same or apart, and need no alignment. In NumPy's order, zeros and NaNs come out
/// in their standard form.
void sort_keys(KeyType type, bool descending, FloatOrder floats, const std::byte* from, std::byte* to,
               std::uint64_t count);

/// The same in place and in the default order, with the least delay. It returns false and does nothing if the keys are
/// not aligned words.
bool sort_word_keys(const KeyType& type, bool descending, std::byte* keys, std::uint64_t count) noexcept;

}  // namespace clsort
