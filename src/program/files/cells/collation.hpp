// Turns what is to be compared into bytes whose plain order is the wanted one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clsort {

/// Appends the lowest `size` bytes of a number, the highest first.
void append_big_endian(std::uint64_t number, unsigned size, std::string& bytes);

/// Reverses the order of what follows `start`, which must not be the start of any other such ending.
void invert_from(std::size_t start, std::string& bytes);

/// Appends a text with a mark for its end, so that more can follow it.
void append_terminated(std::string_view text, std::string& bytes);

/// Appends a text whose runs of digits then compare by their values: chr2 before chr10.
void append_natural(std::string_view text, std::string& bytes);

}  // namespace clsort
