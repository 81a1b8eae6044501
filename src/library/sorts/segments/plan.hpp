#pragma once

#include <cstdint>
#include <vector>

#include "sorts/sample/plan.hpp"

namespace clsort {

namespace device::segments {
#include "kernels/sorts/segments/Records.h"
}

struct SegmentTuning : Tunable {
    unsigned short_limit = setting("short_limit", 1024, 16, 4096);  ///< Segments up to this long share a work-group.
    unsigned short_group = setting("short_group", 128, 1, 256);
    unsigned short_registers = setting("short_registers", 0, 0, 255);
    /// The most groups of that kernel, for each compute unit.
    unsigned short_waves = setting("short_waves", 64, 1, 4096);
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
