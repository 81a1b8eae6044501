// Runs kernels/sorts/tally/Tally.cl.
#include "ops/driver.hpp"

#include "sorts/sorts.hpp"
#include "sorts/tally/plan.hpp"

namespace clsort {
namespace {

class TallyDriver final : public Driver {
public:
    explicit TallyDriver(const BuildContext& context)
        : Driver{context},
          plan_{plan_tally(context.problem).value()},
          clear_{context.kernel("sorts/tally/Tally.cl", plan_.options, "clear_tally", plan_.group)},
          tally_{context.kernel("sorts/tally/Tally.cl", plan_.options, "tally", plan_.group)},
          start_runs_{context.kernel("sorts/tally/Tally.cl", plan_.options, "start_runs", plan_.group)},
          write_runs_{context.kernel("sorts/tally/Tally.cl", plan_.options, "write_runs", plan_.group)} {
        scratch_ = plan_.scratch;
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const auto count = static_cast<cl_uint>(request_.count);
        const cl_ulong flip = request_.order().flip();
        const DeviceArray tables = arena.take(scratch_).at(plan_.tables);
        chain.launch(clear_, {ceil_div(plan_.keys, plan_.group), plan_.group}, tables);
        chain.launch(tally_, {plan_.tally_groups, plan_.group}, tables, data.keys, count, flip);
        chain.launch(start_runs_, {ceil_div(plan_.keys, plan_.group), plan_.group}, tables);
        chain.launch(write_runs_, {plan_.write_groups, plan_.group}, tables, Roles{request_, data}.output.keys, count,
                     flip, plan_.write_rows);
    }

private:
    TallyPlan plan_;
    cl::Kernel clear_, tally_, start_runs_, write_runs_;
};

}  // namespace

const Operation tally_operation{
    .name = "tally",
    .kernels = Kernels::groups,
    .build = build_driver<TallyDriver>,
    .takes = [](const Problem& problem) { return plan_tally(problem).has_value(); },
    .limits = "one range of up to 2^31 keys alone, with no live count, of 8 bits, or 16 with 40 KiB of local memory",
    .pays = [](const Problem& problem) { return problem.shaping_count() >= problem.tuned<TallyTuning>().tally_from; },
    .settings = settings_of<TallyTuning>,
};

}  // namespace clsort
