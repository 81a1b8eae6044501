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
        : request_{context.problem.request},
          plan_{plan_resident(context.problem).value()},
          meetings_{meetings_argument(context.problem)},
          sort_{context.load(
              {"sorts/resident/Sort.cl", plan_.options, "sort_resident", plan_.group, plan_.local_bytes})} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const Roles roles{request_, data, regions.at(plan_.second_keys, request_.type.bytes)};
        chain.launch(sort_, {plan_.groups, plan_.group}, bounds_argument(request_, data, arena), roles.input,
                     roles.working, cl_uint{request_.moves_keys() ? 1U : 0U},
                     entries_at(regions, plan_.spare, request_), regions.at(plan_.tables),
                     cl_ulong{request_.order().flip()}, meetings_);
    }

private:
    Request request_;
    ResidentPlan plan_;
    MeetingsArgument meetings_;
    cl::Kernel sort_;
};

/// The second trial has one group go on alone after the first pass.
TrialCases resident_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request trial = scale_down(problem.request, most);
    return {trial_case(problem, trial, "", {"any-bits", "tokens"}),
            trial_case(problem, trial, "doomed=2", {"any-bits"})};
}

}  // namespace

const Operation resident_operation{
    .takes = [](const Problem& problem) { return plan_resident(problem).has_value(); },
    .scratch = [](const Problem& problem) { return plan_resident(problem).value().scratch; },
    .build = build_driver<ResidentDriver>,
    .trial_cases = resident_trial_cases,
    .settings = settings_of<ResidentTuning>,
};

}  // namespace clsort
