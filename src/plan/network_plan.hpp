#pragma once

#include <cstdint>
#include <vector>

#include "plan/plan.hpp"

namespace clsort {

/// One launch of a classic kernel, which takes (keys, size, step.., descending).
struct NetworkLaunch {
    const char* kernel;
    std::uint32_t items;  ///< Work-items, idle ones included.
    std::uint32_t stage;  ///< Bitonic only.
    std::uint32_t pass;   ///< The pass of a bitonic stage, or the phase of odd-even transposition.
};

/// The classic sample: BitonicSort.cl and OddEvenSort.cl.
struct NetworkPlan {
    const char* file;
    unsigned group;
    std::uint32_t length;  ///< The count, padded to what the network needs.
    std::vector<NetworkLaunch> schedule;
    Scratch scratch;
};

inline constexpr const char* bitonic_first_stage = "bitonic_first_stage";

NetworkPlan plan_network(Algorithm algorithm, const Problem& problem);

/// The work-group size of bitonic-fused, which works in place.
unsigned plan_fused_group(const Problem& problem);

}  // namespace clsort
