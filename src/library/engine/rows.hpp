#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ops/problem.hpp"

namespace clsort {

/// How all the kernels of a job are built. An operation that fails in one row may still work in the next.
struct TuningRow {
    bool alone;                 ///< As a CPU's.
    std::string_view word{};    ///< For tuning_for(), or empty for the device's own tuning.
    std::string_view wanted{};  ///< If not empty, the one operation that the row is for.

    auto operator<=>(const TuningRow&) const = default;

    /// "sample", or "sample (portable)".
    [[nodiscard]] std::string label(std::string_view name) const {
        return word.empty() ? std::string{name} : fmt::format("{} ({})", name, word);
    }
};

/// The set of operations that `auto` starts with: radix, or radix-cpu.
Algorithm usual_set(const DeviceTraits& facts);

/// The rows for what the problem wants, from the fastest to the plainest.
std::vector<TuningRow> rows_for(const Problem& problem);

}  // namespace clsort
