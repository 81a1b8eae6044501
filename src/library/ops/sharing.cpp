#include "ops/sharing.hpp"

#include <algorithm>
#include <bit>

namespace clsort {

// No such kernel needs more than 96 bytes of local memory for each work-item, unless its plan says so.
Sharing::Sharing(const Problem& problem, unsigned wanted_group)
    : alone{problem.alone},
      group{alone ? 1
                  : std::bit_floor(std::min(
                        {wanted_group, problem.group_limit(), static_cast<unsigned>(problem.local_bytes() / 96)}))},
      compute_units{problem.facts.compute_units},
      options{problem.shared_options(group)} {}

Grid Sharing::over(std::uint64_t elements) const {
    const std::uint64_t groups = alone ? elements >> 15 : ceil_div(elements, group);
    return {std::clamp<std::uint64_t>(groups, 1, (alone ? 1ULL : 128ULL) * compute_units), group};
}

Grid Sharing::stripes(std::uint64_t keys) const {
    const std::uint64_t groups = alone ? keys >> 16 : ceil_div(keys, 32ULL * group);
    return {std::clamp<std::uint64_t>(groups, 1, (alone ? 1ULL : 8ULL) * compute_units), group};
}

SpanFinder::SpanFinder(const BuildContext& context, Scratch& scratch)
    : request_{context.problem.request}, sharing_{context.problem.with({u32}), 1024} {
    if (request_.reads_its_extent()) {
        span_ = scratch.take(2 * sizeof(cl_ulong), Need::Kind::table);
        find_span_ = sharing_.kernel(context, "core/Span.cl", "find_span");
    }
}

SpanArgument SpanFinder::find(Chain& chain, const DeviceData& data, const Regions& regions, const Arena& arena) {
    const DeviceArray region = regions.at(span_);
    const BoundsArgument bounds = bounds_argument(request_, data, arena);
    const bool many = request_.has_offsets() && request_.segment_count() > 1 << 14;
    if (many) {
        chain.launch(find_span_, sharing_.over(request_.segment_count()), bounds, DeviceArray{}, cl_uint{0});
    }
    if (request_.reads_its_extent()) {
        chain.launch(find_span_, {1, sharing_.group}, bounds, region, many);
    }
    return {region, request_.count};
}

}  // namespace clsort
