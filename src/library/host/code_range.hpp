#pragma once

#include "host/column.hpp"

namespace clsort {

/// The least and the greatest code of some keys. It may stop early, once they are more than `widest` apart.
Extremes<std::uint64_t> range_of_codes(const KeyColumn& column, std::uint64_t count, unsigned threads,
                                       std::uint64_t widest = ~std::uint64_t{0});

}  // namespace clsort
