#pragma once

#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {

/// Runs kernels/jobs/ranks/Select.cl.
class SelectDriver final : public Driver {
public:
    explicit SelectDriver(const BuildContext& context);

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override { select(chain, data, 0, arena); }

    /// Without an array of ranks, it looks for `only_rank`.
    void select(Chain& chain, const DeviceData& data, cl_ulong only_rank, Arena arena);

private:
    std::uint64_t searches_;  ///< One for each rank of each segment.
    Scratch::Region states_, shortlists_;
    Sharing sharing_;
    cl::Kernel start_, pass_, follow_;
};

extern const Operation ranks_operation, ranks_from_sorted_operation;

}  // namespace clsort
