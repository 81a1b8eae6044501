#pragma once

#include <optional>
#include <string>

#include "api/inspect.hpp"

namespace clsort {

/// Where a sort's arrays lie.
struct Placement {
    std::uint64_t offset = 3;  ///< Of the keys, in elements. Each further array lies a little further in.
    bool on_host = false;
};

struct GuardedResult {
    HostData data;
    std::optional<std::string> trespass{};  ///< A write outside the arrays.
};

/// Sorts through the C interface, with each array between guard bytes.
GuardedResult sort_guarded(clsort_sorter& sorter, const Method& method, const Request& request, const HostData& input,
                           Placement placement);

}  // namespace clsort
