#pragma once

#include <exception>
#include <optional>
#include <string>

#include "engine/feasibility.hpp"

namespace clsort {

/// Whether a job's kernels may be built and tried for it.
enum class Building { as_needed, until_exit, never };

/// Thrown where they may not.
struct NotBuilt : std::exception {};

/// How to sort, beyond what the request says.
struct Method {
    Algorithm algorithm = Algorithm::automatic;
    std::optional<unsigned> local_size{};
    std::string tuning{};  ///< Settings for adjust().
    /// The most device memory to allocate, for scratch and for copies of host data.
    std::uint64_t memory_limit = uncapped;
    Building building = Building::as_needed;

    bool operator==(const Method&) const = default;
};

}  // namespace clsort
