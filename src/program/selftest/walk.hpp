#pragma once

#include <functional>

#include "selftest/sections.hpp"

namespace clsort {

struct Verdict {
    std::uint64_t sorts = 0;
    std::uint64_t skipped = 0;  ///< For want of memory, or of an out-of-order queue.
    std::uint64_t failures = 0;
    std::string first_failure{};  ///< The sort, and what went wrong.
    std::uint64_t first_failure_seed = 0;
};

/// Goes on after a wrong result, and stops at an error. `announce` hears of each sort before it runs.
Verdict walk(const Section& path, clsort_sorter& sorter, const std::function<void(const Probe&)>& announce = {});

}  // namespace clsort
