#include "jobs/top/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "jobs/ranks/records.hpp"

namespace clsort {
namespace {

/// The shape depends on k alone, so that one build serves any count.
bool choose_pick_shape(const Problem& problem, const TopTuning& tuning, PickPlan& plan) {
    const auto top = static_cast<unsigned>(problem.request.own<job::Top>().k);
    const unsigned group = tuning.pick_group > 0 ? tuning.pick_group : (top <= 128 ? 256 : 1024);
    const unsigned room = tuning.pick_room > 0 ? tuning.pick_room : (top <= 128 ? 1024 : std::max(4096U, 4 * top));
    plan.group = problem.alone ? 1 : std::bit_floor(std::min(group, problem.group_limit()));
    plan.room = std::bit_ceil(std::max({room, plan.group, 2 * top}));
    while (pick_local_bytes(problem, plan) > problem.local_bytes()) {
        if (plan.group > 512 || (plan.room < 4 * top && plan.group > 64)) {
            plan.group /= 2;
        } else if (plan.room >= 4 * top && plan.room > plan.group) {
            plan.room /= 2;
        } else {
            return false;
        }
    }
    plan.local_bytes = pick_local_bytes(problem, plan);
    return true;
}

/// With l levels of blocks of B keys, a group reads n / B^l leaders and then l times k * B. Those are made about equal.
void choose_pick_levels(const Problem& problem, const TopTuning& tuning, PickPlan& plan) {
    const Request& request = problem.request;
    const auto top = static_cast<double>(request.own<job::Top>().k);
    const auto longest = static_cast<double>(request.has_offsets() ? request.count : request.mean_length());
    const double ratio_bits = std::log2(longest / top);
    const auto bits_with = [&](unsigned levels) { return ratio_bits / (levels + 1); };
    // One level is worth its launch far sooner than more are: all the device finds leaders, and one group reads.
    const double first_limit = tuning.pick_stream / (problem.alone ? 32.0 : 4.0);
    while (plan.levels < plan.level_starts.size() && bits_with(plan.levels + 1) >= 2.5 &&
           (top * std::exp2(bits_with(plan.levels)) > (plan.levels == 0 ? first_limit : tuning.pick_stream * 1.5) ||
            bits_with(plan.levels) > most_block_bits(problem) + 2)) {
        ++plan.levels;
    }
    plan.bits = std::clamp(static_cast<std::uint32_t>(std::max(std::lround(bits_with(plan.levels)), 0L)), 3U,
                           most_block_bits(problem));
    std::uint64_t end = 0;
    for (unsigned level = 0; level < plan.levels; ++level) {
        plan.level_starts[level] = static_cast<std::uint32_t>(end);
        end += ((request.count >> (plan.bits * (level + 1))) / 64 + 1) * 64;
    }
    plan.leaders = plan.scratch.take(end * request.type.bytes);
}

}  // namespace

std::uint64_t pick_local_bytes(const Problem& problem, const PickPlan& plan) {
    return std::uint64_t{plan.room} * (problem.code_bytes() + 6) + 16ULL * plan.group +
           (4 << device::ranks::GROUP_BIN_BITS) + 128;
}

BuildOptions PickPlan::options(const Problem& problem) const {
    return problem.shared_options(group).with({{"-DROOM", room}, {"-DLOCAL_BYTES", local_bytes}});
}

std::uint32_t most_block_bits(const Problem& problem) {
    return problem.alone ? 10 : std::min<std::uint32_t>(4 + std::bit_width(problem.group_limit()), 10);
}

std::optional<PickPlan> plan_pick(const Problem& problem) {
    const Request& request = problem.request;
    const auto tuning = problem.tuned<TopTuning>();
    PickPlan plan;
    if (request.own<job::Top>().k > tuning.pick_most || request.count > 0xFFFFFFFF ||
        !choose_pick_shape(problem, tuning, plan)) {
        return std::nullopt;
    }
    choose_pick_levels(problem, tuning, plan);
    return plan;
}

}  // namespace clsort
