#pragma once

#include <cstdint>
#include <string>

#include "ops/scenes.hpp"

namespace clsort {

struct CpuTuning {
    unsigned single_limit = 1 << 16;  ///< Up to this many keys are sorted by one thread, in one launch.
    unsigned bucket_kib = 256;        ///< The size of bucket to aim for.
    unsigned leaf_fill = 78;          ///< A bin's expected size, in percent of what the network sorts.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("single_limit", single_limit, 0, 1 << 30);
        visit("bucket_kib", bucket_kib, 1, 1 << 20);
        visit("leaf_fill", leaf_fill, 10, 100);
    }
};

/// The CPU sort. With a `fan` of 0 there is no first cut: one thread sorts the input, or each segment.
struct CpuPlan {
    CpuTuning tuning;
    std::uint32_t fan = 0;
    std::uint32_t leaf_goal = 0;
    std::uint64_t stripes = 0;
    std::uint64_t workers = 1;
    std::uint64_t warm_size = 0;  ///< Entries of cache-resident working space for each worker; twice that for segments.

    std::uint64_t workspaces = 0;  ///< Where the workers' memory starts in the tables, in bytes.

    std::string options;
    Scratch scratch;
    Scratch::Region tables, second_keys;
    EntryRegions warm, copy;
};

CpuPlan plan_cpu(const Problem& problem);

Scenes cpu_scenes(const Problem& problem, std::uint64_t most);

}  // namespace clsort
