// Runs kernels/sorts/few.
#include "ops/driver.hpp"

#include "ops/meetings.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace device::few {
#include "kernels/sorts/few/Records.h"
}  // namespace device::few

namespace {

struct FewTuning {
    unsigned few_from = 2049;   ///< Fewer keys are left to one work-group of the sample sort.
    unsigned few_most = 26000;  ///< On an H200, `resident` is faster beyond this.
    unsigned few_group = 1024;

    template <class Visit>
    void for_settings(Visit visit) {
        visit("few_from", few_from, 0, ~0U);
        visit("few_most", few_most, 0, ~0U);
        visit("few_group", few_group, 0, 1024);
    }
};

unsigned few_group(const Problem& problem) {
    return std::bit_floor(std::min(problem.tuning.changed<FewTuning>().few_group, problem.group_limit()));
}

bool are_few(const Problem& problem) {
    const auto tuning = problem.tuning.changed<FewTuning>();
    const std::uint64_t count = problem.shaping_count();
    const std::uint64_t most = std::min(meeting_groups(problem) * device::few::OWN_ENTRIES, tuning.few_most);
    return !problem.request.is_segmented() && count >= tuning.few_from && count <= most &&
           few_group(problem) > device::few::OWN_ENTRIES;
}

struct FewPlan {
    explicit FewPlan(const Problem& problem)
        : grid{std::min<std::uint64_t>(meeting_groups(problem), ceil_div(problem.request.count, 16)),
               few_group(problem)},
          spare{take_entries(scratch, problem.request, problem.request.count)} {}

    Grid grid;
    Scratch scratch;
    EntryRegions spare;
};

class FewDriver final : public Driver {
public:
    explicit FewDriver(const BuildContext& context)
        : request_{context.problem.request}, plan_{context.problem}, meetings_{meetings_argument(context.problem)} {
        const unsigned group = few_group(context.problem);
        sort_ = context.kernel("sorts/few/Sort.cl", context.problem.group_options(group), "sort_few", group);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Roles roles{request_, data};
        const DeviceData spare = entries_at(arena.take(plan_.scratch), plan_.spare, request_);
        chain.launch(sort_, plan_.grid, bounds_argument(request_, data, arena), roles.input, roles.output, spare,
                     cl_ulong{request_.order().flip()}, meetings_);
    }

private:
    Request request_;
    FewPlan plan_;
    MeetingsArgument meetings_;
    cl::Kernel sort_;
};

TrialCases few_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request trial = scale_down(problem.request, most);
    return {trial_case(problem, trial, "", {"any-bits", "tokens"}),
            trial_case(problem, trial, "doomed=0", {"any-bits"})};
}

}  // namespace

const Operation few_operation{
    .takes = are_few,
    .scratch = [](const Problem& problem) { return FewPlan{problem}.scratch; },
    .build = build_driver<FewDriver>,
    .trial_cases = few_trial_cases,
    .settings = settings_of<FewTuning>,
};

}  // namespace clsort
