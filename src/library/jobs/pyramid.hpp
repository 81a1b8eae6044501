// Plans for the kernels that add numbers by kernels/block/Pyramid.h.
#pragma once

#include "ops/sharing.hpp"

namespace clsort {

struct PyramidTuning : Tunable {
    unsigned pyramid_items = setting("pyramid_items", 16, 8, 32);  ///< The keys of a tile for each work-item of a GPU.
    unsigned pyramid_stripes = setting("pyramid_stripes", 16, 1, 64);  ///< The most stripes for each compute unit.
};

TrialCases pyramid_trial_cases(const Problem& problem, std::uint64_t most);

/// How kernels with a pyramid are built and launched. The problem's keys are the numbers.
struct PyramidPlan {
    PyramidPlan(const Problem& problem, bool adds, bool meets = false);

    [[nodiscard]] cl::Kernel kernel(const BuildContext& context, std::string_view file, const char* name,
                                    const BuildOptions& more = {}) const {
        return sharing.kernel(context, file, name, options.with(more));
    }

    /// For the sums of the tiles, and the pyramid above them.
    [[nodiscard]] Scratch::Region take_upper(Scratch& scratch, unsigned number_bytes) const {
        return scratch.take(2 * tiles * number_bytes, Need::Kind::table);
    }

    Sharing sharing;
    unsigned tile;
    std::uint64_t tiles;
    Grid stripes;  ///< Groups that meet have a tile each.
    BuildOptions options;
};

}  // namespace clsort
