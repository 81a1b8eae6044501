#pragma once

#include <cstdint>

#include "model/key_type.hpp"

namespace clsort {

/// A number that orders keys as the words of the manual do. It shares no code with the sorts' own ranks.
std::uint64_t standing(KeyType type, bool descending, FloatOrder floats, std::uint64_t key);

}  // namespace clsort
