#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/problem.hpp"

namespace clsort {

/// One way to sort on a device: an algorithm, and the row of tuning that it is built with. Users call it a path.
struct Path {
    Algorithm algorithm;
    std::string_view row{};  ///< A word for tuning_for(), or empty for the device's own.

    /// "radix", or "radix (portable)".
    [[nodiscard]] std::string name() const;

    /// The problem, as this path solves it.
    [[nodiscard]] Problem apply(const Problem& problem) const;
};

/// What `auto` stands for here. Any other algorithm stands for itself.
Algorithm resolve(Algorithm algorithm, const Problem& problem);

/// The paths for an algorithm, from the fastest to the plainest. A named one has only its own rows.
std::vector<Path> paths_for(Algorithm wanted, const Problem& problem);

}  // namespace clsort
