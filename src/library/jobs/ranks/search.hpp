#pragma once

#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {

struct SearchPlan {
    explicit SearchPlan(const Problem& problem);

    std::uint64_t searches;  ///< One for each rank of each segment.
    unsigned passes;
    Scratch scratch;
    Scratch::Region states, shortlists;
};

/// Runs kernels/jobs/ranks/Select.cl.
class SearchDriver final : public Driver {
public:
    explicit SearchDriver(const BuildContext& context);

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override { search(chain, data, 0, arena); }

    /// Without an array of ranks, it looks for `only_rank`.
    void search(Chain& chain, const DeviceData& data, cl_ulong only_rank, Arena arena);

private:
    Request request_;
    SearchPlan plan_;
    Sharing sharing_;
    cl::Kernel start_, pass_, follow_;
    std::mt19937 seeds_ = sampling_seeds();
};

extern const Operation ranks_operation, ranks_from_sorted_operation;

}  // namespace clsort
