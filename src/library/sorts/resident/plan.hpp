#pragma once

#include "ops/problem.hpp"

namespace clsort {

/// A shape's setting of 0 leaves the choice to the count.
struct ResidentTuning {
    unsigned resident_from = 1 << 13;  ///< Fewer keys are left to one work-group of the sample sort.
    unsigned resident_group = 0;
    unsigned resident_items = 0;  ///< The most entries for each work-item.
    unsigned resident_least = 0;  ///< The fewest, for which fewer groups are launched.
    unsigned resident_bits = 0;   ///< Of a digit.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("resident_from", resident_from, 0, ~0U);
        visit("resident_group", resident_group, 0, 1024);
        visit("resident_items", resident_items, 0, 32);
        visit("resident_least", resident_least, 0, 32);
        visit("resident_bits", resident_bits, 0, 12);
    }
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
