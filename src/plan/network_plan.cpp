#include "plan/network_plan.hpp"

#include <algorithm>
#include <bit>

namespace clsort {
namespace {

void schedule_bitonic(NetworkPlan& plan, std::uint32_t lanes) {
    plan.file = "BitonicSort.cl";
    plan.length = std::max(std::bit_ceil(plan.length), lanes);
    const std::uint32_t elements = plan.length / lanes;
    if (lanes > 1) {
        plan.schedule.push_back({bitonic_first_stage, elements, 0, 0});
    }
    for (std::uint32_t stage = 0; (2U << stage) <= elements; ++stage) {
        for (std::uint32_t pass = 0; pass <= stage; ++pass) {
            plan.schedule.push_back({lanes > 1 ? "bitonic_int4" : "bitonic_scalar", elements / 2, stage, pass});
        }
    }
}

void schedule_odd_even(NetworkPlan& plan, const char* kernel, std::uint32_t keys_each) {
    plan.file = "OddEvenSort.cl";
    for (std::uint32_t phase = 0; phase < plan.length; ++phase) {
        plan.schedule.push_back({kernel, static_cast<std::uint32_t>(ceil_div(plan.length, keys_each)), 0, phase});
    }
}

}  // namespace

NetworkPlan plan_network(Algorithm algorithm, const Problem& problem) {
    // One size for every launch: PoCL compiles a kernel again for each work-group size.
    const unsigned group = problem.local_size.value_or(std::min(256U, problem.facts.max_group));
    NetworkPlan plan{"", group, static_cast<std::uint32_t>(problem.request.count), {}, {}};
    switch (algorithm) {
        case Algorithm::bitonic: schedule_bitonic(plan, 4); break;
        case Algorithm::bitonic_scalar: schedule_bitonic(plan, 1); break;
        case Algorithm::odd_even: schedule_odd_even(plan, "odd_even_int4", 4); break;
        case Algorithm::odd_even_half: schedule_odd_even(plan, "odd_even_half", 2); break;
        default: schedule_odd_even(plan, "odd_even_naive", 1); break;
    }
    plan.scratch.keys = plan.length * sizeof(std::int32_t);
    return plan;
}

unsigned plan_fused_group(const Problem& problem) {
    const unsigned wanted = problem.request.count <= 256 ? 32 : problem.tuning.fused_group;
    unsigned group = std::bit_floor(std::min(wanted, problem.group_limit()));
    while (group > 1 && 9ULL * group * problem.rank_bytes() > problem.local_bytes()) {
        group /= 2;
    }
    return group;
}

}  // namespace clsort
