#pragma once

#include "ops/sharing.hpp"

namespace clsort {

/// Runs kernels/jobs/top/Leaders.cl.
class LeaderFinder {
public:
    explicit LeaderFinder(const BuildContext& context)
        : request_{context.problem.request},
          sharing_{context.problem},
          find_leaders_{sharing_.kernel(context, "jobs/top/Leaders.cl", "find_leaders")} {}

    /// `keys` has one for each 2^shift of the job's.
    void find(Chain& chain, const BoundsArgument& bounds, cl_uint shift, const DeviceArray& keys, cl_uint bits,
              const DeviceArray& leaders) {
        const std::uint64_t count = request_.count >> shift;
        const Grid tiles{ceil_div(std::max<std::uint64_t>(count, 1), 32ULL * sharing_.group), sharing_.group};
        chain.launch(find_leaders_, sharing_.alone ? sharing_.stripes(count) : tiles, bounds, shift, keys, bits,
                     leaders, cl_ulong{request_.order().flip()});
    }

private:
    Request request_;
    Sharing sharing_;
    cl::Kernel find_leaders_;
};

}  // namespace clsort
