// Plans for the kernels that add numbers by kernels/block/Pyramid.h.
#pragma once

#include <string>

#include "ops/operation.hpp"
#include "ops/sharing.hpp"

namespace clsort {

struct PyramidTuning {
    unsigned pyramid_items = 16;    ///< The keys of a tile for each work-item of a GPU.
    unsigned pyramid_stripes = 16;  ///< The most stripes for each compute unit.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("pyramid_items", pyramid_items, 8, 32);
        visit("pyramid_stripes", pyramid_stripes, 1, 64);
    }
};

/// How kernels with a pyramid are built and launched. The problem's keys are the numbers.
struct PyramidPlan {
    PyramidPlan(const Problem& problem, bool adds, Scratch& scratch, bool meets = false);

    [[nodiscard]] cl::Kernel kernel(const BuildContext& context, std::string_view file, const char* name,
                                    const std::string& more_options = "") const {
        return sharing.kernel(context, file, name, options + more_options);
    }

    Sharing sharing;
    unsigned tile;
    std::uint64_t tiles;
    Grid stripes;
    std::string options;
    Scratch::Region upper;
};

/// For a kernel whose groups each hold one tile, and meet. Each publishes `numbers` numbers.
struct MeetingPyramids {
    MeetingPyramids(const Problem& problem, bool adds, unsigned numbers);

    Scratch scratch;
    PyramidPlan pyramid;
    Grid tiles;
    Scratch::Region posts;
    bool suffice;  ///< The groups may meet, and can hold all the keys.
};

}  // namespace clsort
