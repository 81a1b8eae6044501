// Runs kernels/tally/Tally.cl.
#include "ops/driver.hpp"

#include "ops/tally/plan.hpp"

namespace clsort {
namespace {

class TallyDriver final : public Driver {
public:
    TallyDriver(const BuildContext& context, TallyPlan plan)
        : request_{context.problem.request},
          plan_{std::move(plan)},
          tally_{context.kernel("tally/Tally.cl", plan_.options, "tally", plan_.group)},
          start_runs_{context.kernel("tally/Tally.cl", plan_.options, "start_runs", plan_.group)},
          write_runs_{context.kernel("tally/Tally.cl", plan_.options, "write_runs", plan_.group)} {}

    void enqueue(Chain& chain, const DeviceData& data, const ScratchBuffers& scratch) override {
        const auto count = static_cast<cl_uint>(request_.count);
        const cl_ulong flip = request_.order().flip();
        chain.clear(scratch.tables, plan_.keys * sizeof(cl_uint));
        chain.launch(tally_, {plan_.tally_groups, plan_.group}, scratch.tables, data, count, flip);
        chain.launch(start_runs_, {ceil_div(plan_.keys, plan_.group), plan_.group}, scratch.tables);
        chain.launch(write_runs_, {plan_.write_groups, plan_.group}, scratch.tables, data, count, flip,
                     plan_.write_rows);
    }

private:
    Request request_;
    TallyPlan plan_;
    cl::Kernel tally_, start_runs_, write_runs_;
};

}  // namespace

std::unique_ptr<Driver> make_tally_driver(const BuildContext& context, const TallyPlan& plan) {
    return std::make_unique<TallyDriver>(context, plan);
}

}  // namespace clsort
