// For operations whose kernels serve GPUs and CPUs alike: see kernels/block/Share.h.
#pragma once

#include <tuple>

#include "ops/driver.hpp"

namespace clsort {

/// How such kernels are built and launched for a problem.
struct Sharing {
    explicit Sharing(const Problem& problem, unsigned wanted_group = 256);

    [[nodiscard]] cl::Kernel kernel(const BuildContext& context, std::string_view file, const char* name,
                                    const BuildOptions& more = {}) const {
        return context.kernel(file, options.with(more), name, group);
    }

    /// For FOR_MY_SHARE.
    [[nodiscard]] Grid over(std::uint64_t elements) const;

    /// For kernels/block/Stripes.h.
    [[nodiscard]] Grid stripes(std::uint64_t keys) const;

    bool alone;
    unsigned group;
    unsigned compute_units;
    BuildOptions options;
};

/// What kernels take as SPAN_PARAMETER.
using SpanArgument = std::tuple<DeviceArray, cl_ulong>;

/// Runs kernels/core/Span.cl, where the host cannot tell which keys a job covers.
class SpanFinder {
public:
    SpanFinder(const BuildContext& context, Scratch& scratch);

    SpanArgument find(Chain& chain, const DeviceData& data, const Regions& regions, const Arena& arena);

private:
    Request request_;
    Sharing sharing_;
    Scratch::Region span_;
    cl::Kernel find_span_;
};

}  // namespace clsort
