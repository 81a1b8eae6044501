#pragma once

#include <cstdint>
#include <optional>

#include "ops/problem.hpp"

namespace clsort {

struct TallyTuning : Tunable {
    /// From this many keys on, they are counted and written out.
    unsigned tally_from = setting("tally_from", (1 << 16) + 1, 2, ~0U);
    unsigned tally_group = setting("tally_group", 1024, 32, 1024);
    unsigned tally_waves = setting("tally_waves", 2, 1, 64);  ///< The groups that count, for each compute unit.
};

/// The GPU sort of keys so narrow that each possible one can be counted: kernels/sorts/tally/Tally.cl.
struct TallyPlan {
    unsigned group = 0;
    std::uint64_t keys = 0;  ///< How many the type has.
    std::uint64_t tally_groups = 0;
    std::uint64_t write_groups = 0;
    std::uint32_t write_rows = 0;
    BuildOptions options;
    Scratch scratch;
    Scratch::Region tables;
};

/// Nothing, if the problem is one for another operation.
std::optional<TallyPlan> plan_tally(const Problem& problem);

}  // namespace clsort
