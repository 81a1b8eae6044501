#include "jobs/pyramid.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/error.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

/// Groups that meet run only once, so each work-item takes as few keys as it can.
unsigned pyramid_items(const Problem& problem, bool meets) {
    return meets ? 8 : std::bit_floor(problem.tuning.changed<PyramidTuning>().pyramid_items);
}

/// A key takes two nodes and a start in local memory, and a work-item its spare words.
unsigned pyramid_group(const Problem& problem, bool meets) {
    const std::uint64_t each = pyramid_items(problem, meets) * (2 * problem.request.type.bytes + 2) + 16;
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(problem.local_bytes() * 15 / 16 / each, 1, meets ? 512 : 256));
}

}  // namespace

PyramidPlan::PyramidPlan(const Problem& problem, bool adds, Scratch& scratch, bool meets)
    : sharing{problem, pyramid_group(problem, meets)},
      tile{sharing.alone ? 256 : std::max(pyramid_items(problem, meets) * sharing.group, 64U)},
      tiles{ceil_div(problem.request.count, tile)},
      stripes{0, sharing.group},
      options{fmt::format(" -DTILE={} -DADDS={:d}", tile, adds)},
      upper{scratch.take(2 * tiles * problem.request.type.bytes, Need::Kind::table)} {
    if (adds && problem.request.type == f64 && !problem.facts.has_double) {
        throw Refusal{Fault::usage, "{} has no doubles, so it cannot add f64", problem.facts.name};
    }
    const std::uint64_t most = problem.tuning.changed<PyramidTuning>().pyramid_stripes * sharing.compute_units;
    stripes.groups =
        std::clamp<std::uint64_t>(sharing.alone ? tiles / 32 : tiles, 1, std::min<std::uint64_t>(most, tile));
}

// Two such groups fit a compute unit.
MeetingPyramids::MeetingPyramids(const Problem& problem, bool adds, unsigned numbers)
    : pyramid{problem, adds, scratch, true},
      tiles{std::max<std::uint64_t>(pyramid.tiles, 1), pyramid.sharing.group},
      posts{scratch.take(tiles.groups * numbers * problem.request.type.bytes, Need::Kind::table)},
      suffice{meeting_groups(problem) > 0 && ceil_div(problem.shaping_count(), pyramid.tile) <=
                                                 std::min(2 * meeting_groups(problem), pyramid.sharing.group)} {}

}  // namespace clsort
