#pragma once

#include <string>
#include <vector>

#include "selftest/probe.hpp"

namespace clsort {

/// One way through clsort, and the sorts that test it.
struct Path {
    std::string name;
    std::vector<Probe> probes{};
    bool out_of_order = false;  ///< It needs a queue of that kind.
};

/// Every path that a device can take. Building kernels takes most of the time, so only whole sorts get every key type.
std::vector<Path> paths_for(const DeviceFacts& facts);

/// `count` random sorts, with seeds from `first_seed` up.
Path random_path(std::uint64_t first_seed, std::uint64_t count);

struct Verdict {
    std::uint64_t sorts = 0;
    std::uint64_t skipped = 0;  ///< For want of memory, or of an out-of-order queue.
    std::uint64_t failures = 0;
    std::string first_failure{};  ///< The sort, and what went wrong.
    std::uint64_t first_failure_seed = 0;
};

/// Goes on after a wrong result, and stops at an error.
Verdict walk(const Path& path, clsort_sorter& sorter);

}  // namespace clsort
