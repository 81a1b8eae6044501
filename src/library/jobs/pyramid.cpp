#include "jobs/pyramid.hpp"

#include <bit>

#include "base/error.hpp"

namespace clsort {
namespace {

/// Groups that meet run only once, so each work-item takes as few keys as it can.
unsigned pyramid_items(const Problem& problem, bool meets) {
    return meets ? 8 : std::bit_floor(problem.tuned<PyramidTuning>().pyramid_items);
}

/// A key takes two nodes and a start in local memory, and a work-item its spare words.
unsigned pyramid_group(const Problem& problem, bool meets) {
    const std::uint64_t each = pyramid_items(problem, meets) * (2 * problem.request.type.bytes + 2) + 16;
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(problem.local_bytes() * 15 / 16 / each, 1, meets ? 512 : 256));
}

}  // namespace

TrialCases pyramid_trial_cases(const Problem& problem, std::uint64_t most) {
    TrialCase trial =
        trial_case(problem, scale_down(problem.request, most), "pyramid_stripes=1", {"any-bits", "zipf", "two-values"});
    // Then a stripe has several tiles.
    trial.problem.facts.compute_units = std::min(trial.problem.facts.compute_units, 5U);
    return {trial};
}

PyramidPlan::PyramidPlan(const Problem& problem, bool adds, bool meets)
    : sharing{problem, pyramid_group(problem, meets)},
      tile{sharing.alone ? 256 : std::max(pyramid_items(problem, meets) * sharing.group, 64U)},
      tiles{ceil_div(problem.request.count, tile)},
      stripes{0, sharing.group},
      options{{"-DTILE", tile}, {"-DADDS", adds}} {
    if (adds && problem.request.type == f64 && !problem.facts.has_double) {
        throw Refusal{Fault::usage, "the device has no doubles, so it cannot add f64"};
    }
    const std::uint64_t most = problem.tuned<PyramidTuning>().pyramid_stripes * sharing.compute_units;
    stripes.groups = std::clamp<std::uint64_t>(sharing.alone ? tiles / 32 : tiles, 1,
                                               meets ? ~0U : std::min<std::uint64_t>(most, tile));
}

}  // namespace clsort
