#pragma once

#include "ops/driver.hpp"
#include "sorts/sample/plan.hpp"

namespace clsort {

/// Runs kernels/sorts/sample. The launches depend on the count alone: the kernels find their work in lists.
class SampleDriver final : public Driver {
public:
    explicit SampleDriver(const BuildContext& context) : SampleDriver{context, plan_sample(context.problem)} {}
    SampleDriver(const BuildContext& context, SamplePlan plan);

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        run(chain, data, arena.take(scratch_), bounds(data, arena));
    }

    /// For a caller that has taken the plan's regions, and has listed the work in its tables.
    void run(Chain& chain, const DeviceData& data, const Regions& regions, const BoundsArgument& extent);

private:
    SamplePlan plan_;
    cl::Kernel finish_, merge_, draw_, sample_, carve_, carve_runs_, list_;
};

}  // namespace clsort
