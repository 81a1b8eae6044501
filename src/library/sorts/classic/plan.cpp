#include "sorts/classic/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace clsort {
namespace {

void schedule_bitonic(NetworkPlan& plan, std::uint32_t lanes) {
    plan.file = plan.pairs ? "classroom/BitonicPairs.cl" : "BitonicSort.cl";
    plan.length = std::max(std::bit_ceil(plan.length), lanes);
    const std::uint32_t elements = plan.length / lanes;
    if (lanes > 1) {
        plan.schedule.push_back({NetworkKernel::bitonic_first_stage, elements, 0, 0});
    }
    const NetworkKernel kernel = lanes > 1 ? NetworkKernel::bitonic_int4 : NetworkKernel::bitonic_scalar;
    for (std::uint32_t stage = 0; (2U << stage) <= elements; ++stage) {
        for (std::uint32_t pass = 0; pass <= stage; ++pass) {
            plan.schedule.push_back({kernel, elements / 2, stage, pass});
        }
    }
}

void schedule_odd_even(NetworkPlan& plan, NetworkKernel kernel, std::uint32_t keys_each) {
    plan.file = "OddEvenSort.cl";
    for (std::uint32_t phase = 0; phase < plan.length; ++phase) {
        plan.schedule.push_back({kernel, static_cast<std::uint32_t>(ceil_div(plan.length, keys_each)), 0, phase});
    }
}

}  // namespace

std::string NetworkPlan::kernel_name(const NetworkLaunch& launch) const {
    constexpr std::array names{"bitonic_scalar", "bitonic_first_stage", "bitonic_int4",
                               "odd_even_naive", "odd_even_half",       "odd_even_int4"};
    return std::string{names[static_cast<std::size_t>(launch.kernel)]} + (pairs ? "_pairs" : "");
}

std::int32_t NetworkPlan::padding() const {
    return descending ? std::numeric_limits<std::int32_t>::min() : std::numeric_limits<std::int32_t>::max();
}

std::vector<std::uint32_t> NetworkPlan::arguments(const NetworkLaunch& launch) const {
    const std::uint32_t down = descending ? 1 : 0;
    switch (launch.kernel) {
        case NetworkKernel::bitonic_first_stage: return {launch.items, down};
        case NetworkKernel::bitonic_scalar:
        case NetworkKernel::bitonic_int4: return {launch.items, launch.stage, launch.pass, down};
        default: return {length, launch.pass % 2, down};
    }
}

NetworkPlan plan_network(Algorithm algorithm, const Problem& problem) {
    NetworkPlan plan{"", problem.classic_group(), static_cast<std::uint32_t>(problem.request.count),
                     problem.request.descending, problem.request.is_pairs()};
    switch (algorithm) {
        case Algorithm::bitonic: schedule_bitonic(plan, 4); break;
        case Algorithm::bitonic_scalar: schedule_bitonic(plan, 1); break;
        case Algorithm::odd_even: schedule_odd_even(plan, NetworkKernel::odd_even_int4, 4); break;
        case Algorithm::odd_even_half: schedule_odd_even(plan, NetworkKernel::odd_even_half, 2); break;
        default: schedule_odd_even(plan, NetworkKernel::odd_even_naive, 1); break;
    }

    return plan;
}

}  // namespace clsort
