// Finds a few keys of one range in host memory, without sorting it. A sample says which keys are worth a closer look.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/column.hpp"
#include "host/tags.hpp"

namespace clsort {

/// The positions, rising, of the first `top` keys of the stable order and of some others. They are far fewer than
/// `count` only if `top` is.
std::vector<std::uint64_t> shortlist(const KeyColumn& column, std::uint64_t count, std::uint64_t top, unsigned threads);

/// Writes the codes of the keys that would sort to these places, which are below `count`, and may come in any order.
void find_codes_at(const KeyColumn& column, std::uint64_t count, std::span<const std::uint64_t> places,
                   std::uint64_t* codes, unsigned threads);

/// Writes the positions of the keys that come before the one at this place, then of those that equal it, and then of
/// the others. Each part rises.
void partition_positions(const KeyColumn& column, std::uint64_t count, std::uint64_t place, const Tags& positions,
                         unsigned threads);

}  // namespace clsort
