#include "sorts/tally/plan.hpp"

#include <algorithm>
#include <bit>

namespace clsort {

std::optional<TallyPlan> plan_tally(const Problem& problem) {
    const Request& request = problem.request;
    const auto tuning = problem.tuned<TallyTuning>();
    TallyPlan plan;
    plan.group = std::bit_floor(std::min(tuning.tally_group, problem.group_limit()));
    if (request.type.bytes > 2 || request.has_values() || request.is_segmented() || request.live_bytes > 0 ||
        problem.shaping_count() > 1U << 31 || plan.group < 32) {
        return std::nullopt;
    }
    plan.keys = std::uint64_t{1} << request.type.bits();
    // A driver may keep a little local memory for itself.
    const std::uint64_t counters = std::min(std::bit_floor(problem.local_bytes() / 5), 32 * plan.keys);
    const std::uint64_t slices = ceil_div(plan.keys, counters);
    // Each slice reads all the keys, so many take longer than two levels.
    if (slices > 8) {
        return std::nullopt;
    }
    const std::uint64_t vectors = ceil_div(request.entry_bytes(), 16);
    const std::uint64_t resident = std::uint64_t{tuning.tally_waves} * problem.facts.compute_units;
    plan.tally_groups = slices * std::max<std::uint64_t>(std::min(vectors / 4 / plan.group, resident / slices), 1);
    plan.write_rows = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(vectors / plan.group / resident, 1, 16));
    plan.write_groups = ceil_div(vectors, std::uint64_t{plan.write_rows} * plan.group);
    plan.options = problem.group_options(plan.group).with({{"-DCOUNTERS", counters}});
    plan.tables = plan.scratch.take(2 * plan.keys * sizeof(std::uint32_t), Need::Kind::table);
    return plan;
}

}  // namespace clsort
