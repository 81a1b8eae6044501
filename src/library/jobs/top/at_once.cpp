// Runs kernels/jobs/top/AtOnce.cl: top-k of one range in one launch.
#include "jobs/top/plan.hpp"
#include "ops/driver.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

struct TopAtOnceTuning : Tunable {
    unsigned top_once_from = setting("top_once_from", 1 << 15, 0, ~0U);
    /// Beyond this, reading some keys twice costs more than a launch.
    unsigned top_once_most = setting("top_once_most", 1 << 23, 0, 1U << 31);
    /// The keys that its list holds: a power of two.
    unsigned top_once_room = setting("top_once_room", 4096, 512, 4096);
};

PickPlan shape_at_once(const Problem& problem) {
    PickPlan shape;
    shape.group = std::bit_floor(std::min(1024U, problem.group_limit()));
    shape.room = std::max(std::bit_floor(problem.tuned<TopAtOnceTuning>().top_once_room), shape.group);
    shape.local_bytes = pick_local_bytes(problem, shape);
    return shape;
}

/// A number of columns that is no power of two shares no period with the usual tables and pictures.
unsigned groups_at_once(const Problem& problem) {
    return std::min(meeting_groups(problem), 127U);
}

bool takes_top_at_once(const Problem& problem) {
    const Request& request = problem.request;
    const PickPlan shape = shape_at_once(problem);
    // The list then has room for several times what random keys put on it.
    const unsigned most_top = groups_at_once(problem) * std::min(shape.group, 32U) / 3;
    return !request.is_segmented() && groups_at_once(problem) >= 2 && request.count <= 1U << 31 &&
           request.own<job::Top>().k <= most_top && shape.local_bytes < problem.local_bytes();
}

class TopAtOnceDriver final : public Driver {
public:
    explicit TopAtOnceDriver(const BuildContext& context)
        : Driver{context}, meetings_{meetings_argument(context.problem)} {
        const PickPlan shape = shape_at_once(context.problem);
        grid_ = {groups_at_once(context.problem), shape.group};
        tables_ = scratch_.take(2 * (shape.room * (context.problem.code_bytes() + 4ULL) + 8), Need::Kind::table);
        pick_ = context.kernel("jobs/top/AtOnce.cl", shape.options(context.problem), "pick_at_once", shape.group);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray tables = arena.take(scratch_).at(tables_);
        chain.launch(pick_, grid_, bounds(data, arena), data.keys, tables,
                     static_cast<cl_uint>(request_.own<job::Top>().k), data.out_keys, data.values, flip(), meetings_);
    }

private:
    Grid grid_{};
    Scratch::Region tables_;
    MeetingsArgument meetings_;
    cl::Kernel pick_;
};

}  // namespace

extern const Operation top_at_once_operation{
    .name = "top-at-once",
    .kernels = Kernels::groups,
    .build = build_driver<TopAtOnceDriver>,
    .takes = takes_top_at_once,
    .limits = "one range of up to 2^31 keys and a k of up to 1354, on an H100 or H200",
    .pays =
        [](const Problem& problem) {
            const auto tuning = problem.tuned<TopAtOnceTuning>();
            return problem.shaping_count() >= tuning.top_once_from && problem.shaping_count() <= tuning.top_once_most;
        },
    .trial_cases = meeting_trial_cases<1>,
    .settings = settings_of<TopAtOnceTuning>,
};

}  // namespace clsort
