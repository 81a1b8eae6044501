#include "sorts/fused/plan.hpp"

#include <bit>

namespace clsort {

unsigned plan_fused_group(const Problem& problem) {
    const auto tuning = problem.tuning.changed<FusedTuning>();
    const unsigned wanted =
        problem.shaping_count() <= 8ULL * tuning.fused_small ? tuning.fused_small : tuning.fused_group;
    unsigned group = std::bit_floor(std::min(wanted, problem.group_limit()));
    while (group > 1 && 9ULL * group * problem.code_bytes() > problem.local_bytes()) {
        group /= 2;
    }
    return group;
}

}  // namespace clsort
