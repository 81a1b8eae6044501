#pragma once

#include "ops/problem.hpp"

namespace clsort {

/// A shape's setting of 0 leaves the choice to the count.
struct ResidentTuning : Tunable {
    /// Fewer keys are left to one work-group of the sample sort.
    unsigned resident_from = setting("resident_from", 1 << 13, 0, ~0U);
    unsigned resident_group = setting("resident_group", 0, 0, 1024);
    unsigned resident_items = setting("resident_items", 0, 0, 32);  ///< The most entries for each work-item.
    /// The fewest, for which fewer groups are launched.
    unsigned resident_least = setting("resident_least", 0, 0, 32);
    unsigned resident_bits = setting("resident_bits", 0, 0, 12);  ///< Of a digit.
};

/// The GPU's sort in one launch: kernels/sorts/resident/Sort.cl.
struct ResidentPlan {
    unsigned group = 0;
    std::uint64_t groups = 0;
    std::uint64_t local_bytes = 0;
    BuildOptions options;
    Scratch scratch;
    Scratch::Region tables, second_keys;
    EntryRegions spare;
};

/// Whether the groups may meet, and can hold all the entries.
bool can_reside(const Problem& problem);

ResidentPlan plan_resident(const Problem& problem);

}  // namespace clsort
