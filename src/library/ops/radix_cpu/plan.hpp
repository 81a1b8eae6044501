#pragma once

#include <cstdint>
#include <string>

#include "ops/problem.hpp"

namespace clsort {

/// The CPU sort. With a `fan` of 0 there is no first cut: one thread sorts the input, or each segment.
struct CpuPlan {
    std::uint32_t fan = 0;
    std::uint32_t leaf_goal = 0;
    std::uint64_t stripes = 0;
    std::uint64_t workers = 1;
    std::uint64_t warm_size = 0;  ///< Entries of cache-resident working space for each worker; twice that for segments.

    // Where things lie in the tables buffer, in bytes; the first cut's tables come first.
    std::uint64_t workspaces = 0;
    std::uint64_t warm_keys = 0;
    std::uint64_t warm_values = 0;

    std::string options;
    Scratch scratch;
};

CpuPlan plan_cpu(const Problem& problem);

/// The build options that kernels/vector/Vectors.h reads.
std::string vector_options(const Problem& problem);

}  // namespace clsort
