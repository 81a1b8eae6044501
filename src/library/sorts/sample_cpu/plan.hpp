#pragma once

#include <cstdint>
#include <optional>

#include "ops/trial_cases.hpp"

namespace clsort {

struct CpuTuning : Tunable {
    /// Up to this many keys are sorted by one thread, in one launch.
    unsigned single_limit = setting("single_limit", 1 << 16, 0, 1 << 30);
    /// All threads share a segment of this many keys, if it is half a thread's share too.
    unsigned long_from = setting("long_from", 1 << 19, 1, 1 << 30);
    unsigned bucket_kib = setting("bucket_kib", 256, 1, 1 << 20);  ///< The size of bucket to aim for.
    /// A bin's expected size, in percent of what the network sorts.
    unsigned leaf_fill = setting("leaf_fill", 78, 10, 100);
};

/// One thread sorts the input, or each segment; or all share one cut of the input, or of each long segment.
struct CpuPlan {
    std::uint32_t cuts = 0;
    std::uint64_t cut_step = 0;  ///< The bytes of a cut's tables.
    std::uint32_t fan = 0;
    std::uint32_t leaf_goal = 0;
    std::uint64_t stripes = 0;
    std::uint64_t workers = 1;
    std::uint64_t warm_size = 0;  ///< Entries of cache-resident working space for each worker; twice that for segments.

    std::uint64_t workspaces = 0;  ///< Where the workers' memory starts in the tables, in bytes.

    BuildOptions options;
    Scratch scratch;
    Scratch::Region tables, second_keys;
    EntryRegions warm, copy;
};

/// For kernels/sorts/sample_cpu/Sort.cl. With `long_segments`, it sorts up to that many from a list, and not the whole
/// input.
CpuPlan plan_cpu(const Problem& problem, std::uint32_t long_segments = 0);

struct CpuSegmentPlan {
    explicit CpuSegmentPlan(const Problem& problem);

    CpuPlan short_ones;
    std::uint64_t long_size = ~std::uint64_t{0};
    std::optional<CpuPlan> long_ones;
    Scratch scratch;
    Scratch::Region list;
};

TrialCases cpu_trial_cases(const Problem& problem, std::uint64_t most);

}  // namespace clsort
