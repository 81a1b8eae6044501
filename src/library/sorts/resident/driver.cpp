// Runs kernels/sorts/resident.
#include "ops/driver.hpp"

#include "ops/meetings.hpp"
#include "sorts/resident/plan.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace {

class ResidentDriver final : public Driver {
public:
    explicit ResidentDriver(const BuildContext& context)
        : Driver{context},
          plan_{plan_resident(context.problem)},
          meetings_{meetings_argument(context.problem)},
          sort_{context.kernel("sorts/resident/Sort.cl", plan_.options, "sort_resident", plan_.group,
                               plan_.local_bytes)} {
        scratch_ = plan_.scratch;
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const Roles roles{request_, data, regions.at(plan_.second_keys, request_.type.bytes)};
        chain.launch(sort_, {plan_.groups, plan_.group}, bounds(data, arena), roles.input, roles.working,
                     request_.moves_keys(), entries_at(regions, plan_.spare, request_), regions.at(plan_.tables),
                     flip(), meetings_);
    }

private:
    ResidentPlan plan_;
    MeetingsArgument meetings_;
    cl::Kernel sort_;
};

}  // namespace

const Operation resident_operation{
    .name = "resident",
    .kernels = Kernels::groups,
    .build = build_driver<ResidentDriver>,
    .takes = can_reside,
    .limits = "one range that fits the local memory of an H100 or H200",
    .pays =
        [](const Problem& problem) { return problem.shaping_count() >= problem.tuned<ResidentTuning>().resident_from; },
    .trial_cases = meeting_trial_cases<2>,
    .settings = settings_of<ResidentTuning>,
};

}  // namespace clsort
