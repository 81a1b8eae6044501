#pragma once

#include "ops/driver.hpp"
#include "sorts/radix/plan.hpp"

namespace clsort {

/// Runs kernels/sorts/radix. The launches depend on the count alone: the kernels find their work in lists.
class RadixDriver final : public Driver {
public:
    explicit RadixDriver(const BuildContext& context) : RadixDriver{context, plan_radix(context.problem)} {}
    RadixDriver(const BuildContext& context, RadixPlan plan);

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        run(chain, data, arena.take(plan_.scratch), bounds_argument(request_, data, arena));
    }

    /// For a caller that has taken the plan's regions, and has listed the work in its tables.
    void run(Chain& chain, const DeviceData& data, const Regions& regions, const BoundsArgument& bounds);

private:
    Request request_;
    RadixPlan plan_;
    cl::Kernel finish_, merge_, sample_, count_, place_, split_, survey_, resplit_;
    std::mt19937 seeds_ = sampling_seeds();
};

}  // namespace clsort
