#include "sorts/segments/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace clsort {
namespace {

constexpr unsigned short_classes = device::segments::SHORT_CLASSES;
constexpr unsigned segment_classes = device::segments::CLASSES;
constexpr unsigned run = 16;

/// At least ShortSpace in kernels/sorts/segments/Short.cl.
std::uint64_t short_local_bytes(const Problem& problem, unsigned group) {
    return tile_bytes(problem, group) + 12ULL * group + 128;
}

}  // namespace

SegmentPlan plan_segments(const Problem& problem) {
    const Request& request = problem.request;
    const bool capped = problem.tuning.ptx != 0 && request.type.bytes < 8 && request.is_keys_alone();
    const auto tuning = problem.tuned<SegmentTuning>({{"short_registers", capped ? 40 : 0}});
    SegmentPlan plan;
    plan.group = std::bit_floor(std::min(tuning.short_group, problem.group_limit()));
    while (plan.group > 1 && short_local_bytes(problem, plan.group) > problem.local_bytes()) {
        plan.group /= 2;
    }
    plan.options = problem.group_options(plan.group, false, tuning.short_registers)
                       .with({{"-DLOCAL_BYTES", short_local_bytes(problem, plan.group)}});

    std::array<std::uint64_t, segment_classes> longest{};
    for (unsigned which = 0; which < short_classes && run << which <= std::min(tuning.short_limit, run * plan.group);
         ++which) {
        longest[which] = run << which;
    }
    const std::uint64_t tile = plan_sample(problem, Listed{}).finish_tile();
    longest[short_classes] = std::min(tile, small_finish_tile);
    longest[short_classes + 1] = tile;
    // The class that needs one level is kept narrow, because its tables grow with its most segments times their fan.
    longest[short_classes + 2] = 16 * tile;
    longest[short_classes + 3] = request.count;

    const std::uint64_t row_length = request.segments.row_length;
    std::uint64_t shortest = 1;
    std::uint64_t short_tiles = 0;
    plan.classes.lists[0] = sizeof(device::segments::Census) / sizeof(std::uint32_t);
    for (unsigned which = 0; which < segment_classes; ++which) {
        Listed listed{std::min(request.segment_count(), request.count / shortest),
                      std::min(longest[which], request.count)};
        if (longest[which] < shortest || (row_length > 0 && (row_length < shortest || row_length > longest[which]))) {
            listed.most_segments = 0;
        } else if (row_length > 0) {
            plan.row_class = which;
            listed.longest = row_length;
        }
        if (listed.most_segments > 0 && which < short_classes) {
            short_tiles += ceil_div(listed.most_segments, plan.group >> which);
        } else if (listed.most_segments > 0) {
            listed.small = which == short_classes;
            plan.tiers.push_back({which, listed.most_segments, plan_sample(problem, listed)});
            plan.scratch.nest(plan.tiers.back().sample.scratch);
        }
        plan.classes.longest[which] = listed.most_segments > 0 ? longest[which] : 0;
        plan.classes.lists[which + 1] = plan.classes.lists[which] + listed.most_segments;
        shortest = std::max(shortest, longest[which] + 1);
    }
    plan.short_groups = std::min(short_tiles, std::uint64_t{tuning.short_waves} * problem.facts.compute_units);
    plan.lists = plan.scratch.take(
        request.has_offsets() ? plan.classes.lists[segment_classes] * sizeof(std::uint32_t) : 0, Need::Kind::table);
    return plan;
}

}  // namespace clsort
