#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/inspect.hpp"

namespace clsort {

inline constexpr std::uint32_t most_keys_proved = 24;

struct Counterexample {
    std::vector<std::int32_t> input{};
    std::vector<std::int32_t> output{};
    std::vector<std::int32_t> values{};  ///< Of pairs: where each key of the output was in the input.
    bool descending = false;
    bool zeros_and_ones = false;
    bool trespassed = false;  ///< Memory after the keys changed.
    std::string pair_fault{};
};

struct Proof {
    std::uint64_t inputs = 0;  ///< Of zeros and ones, in both directions together.
    /// With the fewest keys, and of those the fewest ones.
    std::optional<Counterexample> counterexample{};
    /// The first pairs that were sorted, but not stably.
    std::optional<Counterexample> unstable{};
};

/// By the 0-1 principle, a network of comparators that sorts every input of zeros and ones sorts every input. This
/// runs them all, for each count up to `most_keys`. Code that does more than compare can pass that and still be wrong,
/// so some random keys follow. `sorter` may be null for an algorithm that runs on the host.
Proof prove(clsort_sorter* sorter, Algorithm algorithm, unsigned most_keys, bool pairs = false);

/// Refuses an algorithm to which the principle does not apply.
void check_provable(const Method& method);

}  // namespace clsort
