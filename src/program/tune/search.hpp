// Looks for the shapes in which a device runs the radix sort fastest.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clsort {

/// How to try settings, which are texts as for --tune.
struct Tryer {
    /// The same for settings that come to the same plan.
    std::function<std::string(const std::string&)> plan_of;
    /// Builds the kernels for several at once.
    std::function<void(const std::vector<std::string>&)> prepare;
    /// Milliseconds, or nothing if they do not work.
    std::function<std::optional<double>(const std::string&)> time;
    std::size_t batch = 1;  ///< How many to prepare at once.
};

struct Found {
    std::string settings;  ///< Empty if none was clearly faster.
    double ms_before = 0;
    double ms = 0;
    unsigned tried = 0;
};

/// Varies one part of the plan at a time, and keeps what is faster. After the deadline it ends the batch in hand.
/// Gives nothing if the usual shapes do not work.
std::optional<Found> search_shapes(const Tryer& tryer, std::chrono::steady_clock::time_point deadline);

}  // namespace clsort
