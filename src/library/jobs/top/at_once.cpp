// Runs kernels/jobs/top/AtOnce.cl: top-k of one range in one launch.
#include "jobs/top/operations.hpp"
#include "jobs/top/plan.hpp"
#include "ops/driver.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

struct TopAtOnceTuning {
    unsigned top_once_from = 1 << 15;
    unsigned top_once_most = 1 << 23;  ///< Beyond this, reading some keys twice costs more than a launch.
    unsigned top_once_room = 4096;     ///< The keys that its list holds: a power of two.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("top_once_from", top_once_from, 0, ~0U);
        visit("top_once_most", top_once_most, 0, 1U << 31);
        visit("top_once_room", top_once_room, 512, 4096);
    }
};

struct TopAtOncePlan {
    explicit TopAtOncePlan(const Problem& problem) {
        shape.group = std::bit_floor(std::min(1024U, problem.group_limit()));
        shape.room = std::max(std::bit_floor(problem.tuning.changed<TopAtOnceTuning>().top_once_room), shape.group);
        shape.local_bytes = pick_local_bytes(problem, shape);
        // A number of columns that is no power of two shares no period with the usual tables and pictures.
        groups = std::min(meeting_groups(problem), 127U);
        tables = scratch.take(2 * (shape.room * (problem.code_bytes() + 4ULL) + 8), Need::Kind::table);
    }

    PickPlan shape;
    unsigned groups;
    Scratch scratch;
    Scratch::Region tables;
};

bool suits_top_at_once(const Problem& problem) {
    const Request& request = problem.request;
    if (request.is_segmented() || meeting_groups(problem) < 2) {
        return false;
    }
    const auto tuning = problem.tuning.changed<TopAtOnceTuning>();
    const TopAtOncePlan plan{problem};
    const std::uint64_t count = problem.shaping_count();
    // The list then has room for several times what random keys put on it.
    const unsigned most_top = plan.groups * std::min(plan.shape.group, 32U) / 3;
    return count >= tuning.top_once_from && count <= tuning.top_once_most && request.own<job::Top>().k <= most_top &&
           plan.shape.local_bytes < problem.local_bytes();
}

class TopAtOnceDriver final : public Driver {
public:
    explicit TopAtOnceDriver(const BuildContext& context)
        : request_{context.problem.request}, plan_{context.problem}, meetings_{meetings_argument(context.problem)} {
        const unsigned group = plan_.shape.group;
        pick_ = context.kernel("jobs/top/AtOnce.cl", plan_.shape.options(context.problem), "pick_at_once", group);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray tables = arena.take(plan_.scratch).at(plan_.tables);
        chain.launch(pick_, {plan_.groups, plan_.shape.group}, bounds_argument(request_, data, arena), data.keys,
                     tables, static_cast<cl_uint>(request_.own<job::Top>().k), data.out_keys, data.values,
                     cl_ulong{request_.order().flip()}, meetings_);
    }

private:
    Request request_;
    TopAtOncePlan plan_;
    MeetingsArgument meetings_;
    cl::Kernel pick_;
};

TrialCases top_at_once_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request trial = scale_down(problem.request, most);
    return {trial_case(problem, trial, "", {"any-bits", "few-unique"}),
            trial_case(problem, trial, "doomed=1", {"any-bits"})};
}

}  // namespace

const Operation top_at_once_operation{
    .takes = suits_top_at_once,
    .scratch = [](const Problem& problem) { return TopAtOncePlan{problem}.scratch; },
    .build = build_driver<TopAtOnceDriver>,
    .trial_cases = top_at_once_trial_cases,
    .settings = settings_of<TopAtOnceTuning>,
};

}  // namespace clsort
