#pragma once

#include <cstdint>
#include <vector>

#include "api/sorter.hpp"

namespace clsort {

/// Sorts a file's keys by one method.
struct KeySorter {
    clsort_sorter* device;  ///< Null for an algorithm that runs on the host.
    Method method;
    bool descending;
    bool verify;  ///< Compare each result with the reference sort, and throw if it differs.

    [[nodiscard]] HostArray sorted(KeyType type, HostArray keys) const;

    /// The stable order: for each place, the index of its key.
    [[nodiscard]] std::vector<std::uint64_t> order(KeyType type, HostArray keys) const;
};

}  // namespace clsort
