#pragma once

#include "ops/problem.hpp"

namespace clsort {

struct FusedTuning {
    unsigned fused_limit = 256;  ///< `auto` runs it on up to this many keys.
    unsigned fused_group = 256;
    unsigned fused_small = 32;  ///< The group for inputs that one such group holds.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("fused_limit", fused_limit, 0, 1 << 30);
        visit("fused_group", fused_group, 1, 1024);
        visit("fused_small", fused_small, 1, 1024);
    }
};

/// The work-group size of bitonic-fused, which works in place.
unsigned plan_fused_group(const Problem& problem);

}  // namespace clsort
