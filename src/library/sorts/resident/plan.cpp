#include "sorts/resident/plan.hpp"

#include <algorithm>

#include "model/records.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace device::resident {
#include "kernels/sorts/resident/Records.h"
}

namespace {

struct ResidentShape {
    unsigned group;
    unsigned items;
    unsigned least_items;
    unsigned bits;

    /// At least SortSpace in kernels/sorts/resident/Sort.cl.
    [[nodiscard]] std::uint64_t local_bytes(const Problem& problem) const {
        const std::uint64_t tile = std::uint64_t{group} * items;
        const std::uint64_t counters = (ceil_div(group, 64) << bits) + 4ULL * group + 4;
        return tile * (problem.request.type.bytes + problem.request.value_bytes) +
               4 * std::max(tile * 33 / 32 + 16, counters) + 64;
    }
};

std::uint64_t resident_groups(const Problem& problem) {
    return std::min(meeting_groups(problem), unsigned{device::resident::TEAM_GROUPS} * device::resident::MOST_TEAMS);
}

/// Each shape is another build, so the entries for each work-item go by powers of two.
ResidentShape resident_shape(const Problem& problem) {
    const auto tuning = problem.tuned<ResidentTuning>();
    const auto keys_each_group =
        std::min<std::uint64_t>(ceil_div(problem.shaping_count(), resident_groups(problem)), 1 << 20);
    ResidentShape shape{512, std::clamp(std::bit_ceil(static_cast<unsigned>(ceil_div(keys_each_group, 512))), 4U, 32U),
                        4, 9};
    const auto take = [](unsigned& field, unsigned setting) { field = setting > 0 ? setting : field; };
    take(shape.group, tuning.resident_group);
    take(shape.items, tuning.resident_items);
    take(shape.least_items, tuning.resident_least);
    take(shape.bits, tuning.resident_bits);
    shape.group = std::bit_floor(std::min(shape.group, problem.group_limit()));
    shape.items = shape.group < 4 ? std::min(shape.items, 16U) : shape.items;
    shape.bits = std::max(shape.bits, 4U);
    while (shape.items > 0 && shape.local_bytes(problem) > problem.most_local_bytes()) {
        --shape.items;
    }
    return shape;
}

}  // namespace

bool can_reside(const Problem& problem) {
    if (resident_groups(problem) == 0 || problem.request.is_segmented()) {
        return false;
    }
    const ResidentShape shape = resident_shape(problem);
    return std::max(problem.shaping_count(), problem.request.count) <=
           resident_groups(problem) * shape.group * shape.items;
}

ResidentPlan plan_resident(const Problem& problem) {
    const Request& request = problem.request;
    const ResidentShape shape = resident_shape(problem);
    ResidentPlan plan;
    plan.group = shape.group;
    const std::uint64_t items = std::max<std::uint64_t>(ceil_div(request.count, resident_groups(problem) * shape.group),
                                                        std::min(shape.least_items, shape.items));
    plan.groups = ceil_div(request.count, items * shape.group);
    plan.local_bytes = shape.local_bytes(problem);
    plan.options = problem.group_options(shape.group)
                       .with({{"-DITEMS", shape.items}, {"-DBITS", shape.bits}, {"-DLOCAL_BYTES", plan.local_bytes}});
    const std::uint64_t rows = 2 * std::uint64_t{device::resident::MOST_TEAMS} + plan.groups;
    plan.tables = plan.scratch.take(rows * ((4ULL << shape.bits) + 32), Need::Kind::table);
    plan.spare = take_entries(plan.scratch, request, request.count);
    plan.second_keys = plan.scratch.take(request.moves_keys() ? 0 : request.count * request.type.bytes);
    return plan;
}

}  // namespace clsort
