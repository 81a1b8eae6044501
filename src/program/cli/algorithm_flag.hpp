#pragma once

#include <algorithm>
#include <clsort/clsort.hpp>
#include <span>

#include "base/algorithm.hpp"
#include "cli/status.hpp"

namespace clsort {

/// What a name of -a can do. One operation does as `radix` does. Only the library knows their names, so it refuses a
/// wrong one.
inline Algorithm algorithm_like(const std::string& name) {
    const std::span all{algorithms};
    if (const auto found = std::ranges::find(all, name, &AlgorithmInfo::name); found != all.end()) {
        return found->id;
    }
    try {
        Sorter{}.use_algorithm(name);
    } catch (const Error& error) {
        throw_for_status(error.status(), error.what());
    }
    return Algorithm::radix;
}

}  // namespace clsort
