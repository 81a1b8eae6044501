#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ops/radix/plan.hpp"

namespace clsort {

inline constexpr unsigned short_classes = 9;
inline constexpr unsigned segment_classes = short_classes + 4;

/// Classes in kernels/segments/Classes.h.
struct SegmentClasses {
    std::array<std::uint64_t, segment_classes> longest;
    std::array<std::uint64_t, segment_classes + 1> lists;
};

/// The radix sort of one class of longer segments.
struct SegmentTier {
    std::uint32_t which;
    std::uint64_t most_segments;
    RadixPlan radix;
};

/// The segmented sort for GPUs. It has only the classes that the request could fill.
struct SegmentPlan {
    SegmentClasses classes{};
    std::uint32_t row_class = 0;
    unsigned group = 0;
    std::uint64_t short_groups = 0;
    std::vector<SegmentTier> tiers;
    std::string options;
    Scratch scratch;
};

SegmentPlan plan_segments(const Problem& problem);

}  // namespace clsort
