#include "ops/top/plan.hpp"

#include <algorithm>
#include <bit>

#include "ops/operation.hpp"

namespace clsort {

SelectPlan plan_select(const Problem& problem) {
    const Request& request = problem.request;
    SelectPlan plan;
    // Blocks of sqrt(count / top) keys make the two large sorts equal. Under 4 keys they save nothing.
    const auto balanced =
        static_cast<std::uint32_t>(std::bit_width(request.count / std::max<std::uint64_t>(request.top, 1)) / 2);
    plan.bits =
        balanced < 2 || request.count < problem.tuning.changed<TopTuning>().select_from ? 0 : std::min(balanced, 12U);
    const std::uint64_t blocks = plan.bits > 0 ? ceil_div(request.count, 1ULL << plan.bits) : 0;
    plan.leaders = {request.type, blocks, request.descending, Payload::values, request.value_bytes};
    plan.chosen = {request.value_bytes == 8 ? u64 : u32, blocks > 0 ? request.top : 0};
    plan.candidates = plan.leaders;
    plan.candidates.count = blocks > 0 ? request.top << plan.bits : request.count;
    plan.leader_list = take_entries(plan.scratch, request, blocks);
    plan.candidate_list = take_entries(plan.scratch, request, plan.candidates.count);
    for (const Request& inner : {plan.leaders, plan.chosen, plan.candidates}) {
        plan.scratch.nest(scratch_for(problem.with(inner)));
    }

    if (problem.on_cpu_kernels()) {
        plan.file = "top/Cpu.cl";
        plan.options = problem.vector_options();
        plan.most_groups = std::clamp<std::uint64_t>(request.count >> 16, 1, 4ULL * problem.facts.compute_units);
        plan.leader_groups = plan.most_groups;
        return plan;
    }
    plan.file = "top/Gpu.cl";
    plan.group = std::bit_floor(std::min(256U, problem.group_limit()));
    plan.options = problem.group_options(plan.group);
    // A work-item reads 16 keys or more, and a block gets a wave at most.
    plan.lane_bits = std::min<std::uint32_t>({std::max(plan.bits, 4U) - 4, 5, std::bit_width(plan.group) - 1});
    plan.leader_groups = ceil_div(blocks << plan.lane_bits, plan.group);
    plan.most_groups = 32ULL * problem.facts.compute_units;
    return plan;
}

}  // namespace clsort
