#pragma once

#include "ops/driver.hpp"

namespace clsort {

/// For kernels that sort plain ints at the start of a buffer. Other 32-bit keys go through a copy in scratch.
class IntDriver : public Driver {
public:
    void enqueue(Chain& chain, const DeviceData& data, Arena arena) final;

    static TrialCases cases(const Problem& problem, std::uint64_t most);

protected:
    /// The kernels sort `length` ints. Those beyond the count are `padding`.
    IntDriver(const BuildContext& context, std::uint32_t length, std::int32_t padding);

private:
    virtual void sort_ints(Chain& chain, cl_mem ints, Arena& arena) = 0;

    unsigned group_;
    std::uint32_t length_;
    std::int32_t padding_;
    Scratch::Region ints_;
    cl::Kernel keys_to_ints_;
    cl::Kernel ints_to_keys_;
};

}  // namespace clsort
