#pragma once

#include <cstdint>
#include <vector>

#include "sorts/sample/plan.hpp"

namespace clsort {

namespace device::segments {
#include "kernels/sorts/segments/Records.h"
}

struct SegmentTuning {
    unsigned short_limit = 1024;  ///< Segments up to this long share a work-group.
    unsigned short_group = 128;
    unsigned short_registers = 0;
    unsigned short_waves = 64;  ///< The most groups of that kernel, for each compute unit.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("short_limit", short_limit, 16, 4096);
        visit("short_group", short_group, 1, 256);
        visit("short_registers", short_registers, 0, 255);
        visit("short_waves", short_waves, 1, 4096);
    }
};

/// The sample sort of one class of longer segments.
struct SegmentTier {
    std::uint32_t which;
    std::uint64_t most_segments;
    SamplePlan sample;
};

/// The segmented sort for GPUs. It has only the classes that the request could fill.
struct SegmentPlan {
    device::segments::Classes classes{};
    std::uint32_t row_class = 0;
    unsigned group = 0;
    std::uint64_t short_groups = 0;
    std::vector<SegmentTier> tiers;
    BuildOptions options;
    Scratch scratch;
    Scratch::Region lists;
};

SegmentPlan plan_segments(const Problem& problem);

}  // namespace clsort
