#pragma once

#include "files/columns/column.hpp"

namespace clsort {

struct Disagreement {
    std::uint64_t first;
    std::uint64_t second;
    bool proved;  ///< Otherwise the keys were too many to compare.
};

/// Two rows that these readings of one column put in different orders, or that only one of them finds equal.
std::optional<Disagreement> find_disagreement(Parts& parts, const Column& one, const Column& other);

}  // namespace clsort
