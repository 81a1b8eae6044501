#pragma once

#include "ops/driver.hpp"
#include "sorts/plain_radix/plan.hpp"

namespace clsort {

/// Launches the kernels of RadixSort.cl.
class PlainRadix {
public:
    PlainRadix(const BuildContext& context, const PlainRadixPlan& plan);

    /// Orders the keys by their digit at `shift`, in three launches.
    void pass(Chain& chain, std::uint32_t shift, cl_mem keys, cl_mem table, cl_mem moved);

    [[nodiscard]] const PlainRadixPlan& plan() const { return plan_; }

private:
    PlainRadixPlan plan_;
    cl::Kernel histogram_;
    cl::Kernel prefix_sum_;
    cl::Kernel scatter_;
};

}  // namespace clsort
