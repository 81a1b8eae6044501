#pragma once

#include <cstdint>
#include <vector>

#include "base/key_type.hpp"

namespace clsort {

/// Sorted runs of keys, end to end. All but the last have `length` keys.
struct Runs {
    const std::byte* keys;
    KeyType type;
    KeyOrder order;
    std::uint64_t count;
    std::uint64_t length;

    /// For each run, the position in `keys` that parts what is among the first `taken` of the runs' stable merge
    /// from what is not.
    [[nodiscard]] std::vector<std::uint64_t> cut(std::uint64_t taken) const;
};

}  // namespace clsort
