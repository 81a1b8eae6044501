#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/algorithm.hpp"

namespace clsort {

/// As a limit on device memory.
inline constexpr std::uint64_t uncapped = ~std::uint64_t{0};

/// How to sort, beyond what the request says.
struct Method {
    Algorithm algorithm = Algorithm::automatic;
    std::optional<unsigned> local_size{};
    std::string tuning{};  ///< Settings for tuning_for().
    /// The most device memory to allocate, for scratch and for copies of host data.
    std::uint64_t memory_limit = uncapped;
    std::string_view operation{};  ///< If not empty, the algorithm is `auto`, and this one of its operations must run.

    bool operator==(const Method&) const = default;

    [[nodiscard]] std::string_view name() const { return operation.empty() ? info(algorithm).name : operation; }

    /// Takes one of algorithm_names().
    void choose(std::string_view name);
};

struct AlgorithmName {
    std::string_view name;
    Algorithm algorithm;
};

/// All that -a takes.
const std::vector<AlgorithmName>& algorithm_names();

}  // namespace clsort
