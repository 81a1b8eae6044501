#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ops/problem.hpp"

namespace clsort {

/// The kernels of BitonicSort.cl and OddEvenSort.cl.
enum class NetworkKernel {
    bitonic_scalar,
    bitonic_first_stage,
    bitonic_int4,
    odd_even_naive,
    odd_even_half,
    odd_even_int4,
};

struct NetworkLaunch {
    NetworkKernel kernel;
    std::uint32_t items;  ///< Work-items, idle ones included.
    std::uint32_t stage;  ///< Bitonic only.
    std::uint32_t pass;   ///< The pass of a bitonic stage, or the phase of odd-even transposition.
};

/// The classic sample: every launch of one sort.
struct NetworkPlan {
    const char* file;
    unsigned group;        ///< May be drivers_choice.
    std::uint32_t length;  ///< The count, padded to what the network needs.
    bool descending;
    bool pairs = false;  ///< The kernels take values after the keys. That is not stable, so only lessons run it.
    std::vector<NetworkLaunch> schedule{};

    [[nodiscard]] std::string kernel_name(const NetworkLaunch& launch) const;

    /// What pads the keys: it sorts last.
    [[nodiscard]] std::int32_t padding() const;

    /// The kernel's arguments after its arrays.
    [[nodiscard]] std::vector<std::uint32_t> arguments(const NetworkLaunch& launch) const;
};

NetworkPlan plan_network(Algorithm algorithm, const Problem& problem);

}  // namespace clsort
