#pragma once

#include "ops/sharing.hpp"

namespace clsort {

/// Runs read_top of kernels/jobs/top/Read.cl.
class TopReader {
public:
    explicit TopReader(const BuildContext& context)
        : request_{context.problem.request},
          sharing_{context.problem},
          read_top_{sharing_.kernel(context, "jobs/top/Read.cl", "read_top")} {}

    /// `sorted` has the indices, and may have the keys.
    void read(Chain& chain, const DeviceData& data, const SpanArgument& span, const DeviceData& sorted,
              const Arena& arena) {
        chain.launch(read_top_, sharing_.over(request_.segment_count() * request_.own<job::Top>().k),
                     bounds_argument(request_, data, arena), span, data.keys, sorted,
                     cl_ulong{request_.own<job::Top>().k}, data.out_keys, data.values, request_.local_indices);
    }

    /// For one range, and copies of keys that were sorted in the lossy form of their order.
    void read_copies(Chain& chain, const DeviceData& data, const DeviceData& sorted, const Arena& arena) {
        read(chain, data, {DeviceArray{}, request_.count},
             {request_.floats == FloatOrder::total ? sorted.keys : DeviceArray{}, sorted.values}, arena);
    }

private:
    Request request_;
    Sharing sharing_;
    cl::Kernel read_top_;
};

}  // namespace clsort
