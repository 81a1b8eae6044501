#pragma once

#include <span>

#include "host/small_array.hpp"
#include "host/stripes.hpp"
#include "model/request.hpp"

namespace clsort {

/// The runs of equal keys in host memory, as one bit for each key that ends a run. The request's room and its
/// arrays for results may be set after the runs are counted.
class HostRuns {
public:
    HostRuns(const Request& request, const HostPointers& data);

    [[nodiscard]] std::uint64_t number() const { return before_.data()[stripes_.count()]; }

    /// For number(), it is the count of the keys.
    [[nodiscard]] std::uint64_t start_of(std::uint64_t run) const;

    /// Takes the number of a batch's first run, and where each of its runs starts, and then where the last ends.
    using Visitor = FunctionRef<void(std::uint64_t, std::span<const std::uint32_t>)>;

    /// Whether each run of a batch has one key.
    static bool are_single(std::span<const std::uint32_t> edges) { return edges.back() - edges.front() < edges.size(); }

    /// Visits the runs that there is room for, on all cores, and writes their first keys.
    void each_batch(Visitor visit) const;

    /// Does the rest of the job for groups.
    void write_groups() const;

private:
    void deliver(std::uint64_t first, std::span<const std::uint32_t> edges, Visitor visit) const;

    const Request& request_;
    const HostPointers& data_;
    SmallArray<std::uint64_t, 64> marks_;
    Stripes stripes_;                       ///< Of the marks' words.
    SmallArray<std::uint64_t, 16> before_;  ///< The runs before each stripe, and then all.
};

}  // namespace clsort
