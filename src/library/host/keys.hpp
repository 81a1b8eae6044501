// Sorts keys of any type in host memory, without values.
#pragma once

#include <cstddef>
#include <cstdint>

#include "host/column.hpp"

namespace clsort {

/// `to` is the column's own memory, or lies apart from it, and needs no alignment. In NumPy's order, zeros and NaNs
/// may come out in their standard form. If it throws, it has written nothing. Given places, it only sees that each has
/// its own key, with no later key before it and no earlier one after.
void sort_keys(const KeyColumn& column, std::uint64_t count, std::byte* to, unsigned threads, Places places = {});

/// The same for each of some rows that follow each other, and have at most `batch_words` keys in all.
void sort_key_rows(const KeyColumn& column, std::size_t length, std::size_t rows, std::byte* to, Places places = {});

/// Sorts in place, on this thread and in the default order, with the least delay. It returns false and does nothing
/// if the keys are neither aligned words nor a short row.
bool sort_few_keys(const KeyType& type, bool descending, std::byte* keys, std::uint64_t count) noexcept;

/// For elements of 1, 2, 4 or 8 bytes, at any address.
void reverse_elements(std::byte* elements, unsigned bytes, std::uint64_t count, unsigned threads);

}  // namespace clsort
