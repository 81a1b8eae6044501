#pragma once

#include <optional>
#include <string>

#include "engine/feasibility.hpp"

namespace clsort {

/// How to sort, beyond what the request says.
struct Method {
    Algorithm algorithm = Algorithm::automatic;
    std::optional<unsigned> local_size{};
    std::string tuning{};  ///< Settings for adjust().
    /// The most device memory to allocate, for scratch and for copies of host data.
    std::uint64_t memory_limit = uncapped;

    bool operator==(const Method&) const = default;
};

}  // namespace clsort
