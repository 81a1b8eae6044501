#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ops/problem.hpp"

namespace clsort {

/// The GPU sort of keys so narrow that each possible one can be counted: kernels/tally/Tally.cl.
struct TallyPlan {
    unsigned group = 0;
    std::uint64_t keys = 0;  ///< How many the type has.
    std::uint64_t tally_groups = 0;
    std::uint64_t write_groups = 0;
    std::uint32_t write_rows = 0;
    std::string options;
    Scratch scratch;
};

/// Nothing, if the problem is one for plan_radix().
std::optional<TallyPlan> plan_tally(const Problem& problem);

}  // namespace clsort
