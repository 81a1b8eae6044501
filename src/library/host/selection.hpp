// Finds a few keys of one range in host memory, without sorting it. A sample says which keys are worth a closer look.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/column.hpp"

namespace clsort {

/// The positions, rising, of the first `top` keys of the stable order and of some others. They are far fewer than
/// `count` only if `top` is.
std::vector<std::uint64_t> shortlist(const KeyColumn& column, std::uint64_t count, std::uint64_t top, unsigned threads);

/// The keys that would sort to these places, which are below `count`. In NumPy's order, zeros and NaNs come in their
/// standard form.
std::vector<std::uint64_t> keys_at(const KeyColumn& column, std::uint64_t count, std::span<const std::uint64_t> places,
                                   unsigned threads);

}  // namespace clsort
