#pragma once

#include "ops/sharing.hpp"

namespace clsort {

/// Runs kernels/jobs/gather.
class Gatherer {
public:
    Gatherer(const BuildContext& context, unsigned index_bytes, unsigned value_bytes);

    /// With a null order it copies. The values' offsets are in the units of Use::unit().
    void gather(Chain& chain, const SpanArgument& span, const DeviceArray& order, DeviceArray from, cl_ulong sources,
                DeviceArray to, const Arena& arena);

    [[nodiscard]] unsigned unit() const { return unit_of(value_bytes_); }

private:
    unsigned value_bytes_;
    Sharing sharing_;
    cl::Kernel gather_;
};

}  // namespace clsort
