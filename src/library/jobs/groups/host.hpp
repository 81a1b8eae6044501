#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/stripes.hpp"
#include "model/request.hpp"

namespace clsort {

/// The runs of equal keys in host memory, as one bit for each key that starts a run.
class HostRuns {
public:
    HostRuns(const Request& request, const HostPointers& data);

    [[nodiscard]] std::uint64_t number() const { return before_.back(); }

    /// For number(), it is the count of the keys.
    [[nodiscard]] std::uint64_t start_of(std::uint64_t run) const;

    /// Takes the number of a batch's first run, and where each of its runs starts, and then where the last ends.
    using Visitor = std::function<void(std::uint64_t, std::span<const std::uint32_t>)>;

    /// Visits the runs that there is room for, on all cores, and writes their first keys.
    void each_batch(const Visitor& visit) const;

private:
    void deliver(std::uint64_t first, std::span<const std::uint32_t> edges, const Visitor& visit) const;

    const Request& request_;
    const HostPointers& data_;
    std::vector<std::uint64_t> marks_;   ///< A last bit stands at the count.
    Stripes stripes_;                    ///< Of the marks' words.
    std::vector<std::uint64_t> before_;  ///< The runs before each stripe, and then all.
};

}  // namespace clsort
