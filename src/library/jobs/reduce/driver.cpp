// Runs kernels/jobs/reduce.
#include "jobs/groups/marker.hpp"
#include "jobs/pyramid.hpp"
#include "jobs/reduce/reduce.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

/// The kernels take the values for their keys, and the number of runs for their value.
PyramidPlan plan_reduction(const Problem& problem, bool meets) {
    const Request& request = problem.request;
    const Request values{.type = value_type_of(request),
                         .count = request.count,
                         .value_bytes = request.own<job::Reduce>().total_bytes,
                         .floats = FloatOrder::nans_last};
    PyramidPlan plan{problem.with(values), reduces_by_adding(request), meets};
    plan.options = plan.options.with({{"-DLABEL_BITS", request.type.bits()}});
    return plan;
}

/// Where the results go, the room for them, and the order in which the greatest wins.
auto results_argument(const Request& request, const DeviceData& data) {
    return std::tuple{data.out_values, cl_ulong{request.own<job::Reduce>().room},
                      cl_ulong{winning_order(request).flip()}};
}

class ReduceDriver final : public Driver {
public:
    explicit ReduceDriver(const BuildContext& context)
        : Driver{context},
          pyramid_{plan_reduction(context.problem, false)},
          runs_{context, marks_, false},
          reduce_{pyramid_.kernel(context, "jobs/reduce/Reduce.cl", "reduce_tiles")},
          join_{pyramid_.kernel(context, "jobs/reduce/Reduce.cl", "join_tiles")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const std::tuple tables{regions.at(upper_), regions.at(edges_)};
        const auto results = results_argument(request_, data);
        runs_.enqueue(chain, data, regions, arena);
        chain.launch(reduce_, pyramid_.stripes, bounds(data, arena), data.keys, data.values, regions.at(marks_.marks),
                     regions.at(marks_.counts), tables, data.out_keys, results);
        chain.launch(join_, pyramid_.sharing.over(pyramid_.tiles), bounds(data, arena),
                     static_cast<cl_uint>(pyramid_.stripes.groups), tables, results, data.total);
    }

private:
    PyramidPlan pyramid_;
    Scratch::Region upper_ = pyramid_.take_upper(scratch_, request_.value_bytes);
    Scratch::Region edges_ = scratch_.take(pyramid_.tiles * 3 * request_.value_bytes, Need::Kind::table);
    MarkRegions marks_{scratch_, request_, pyramid_.stripes.groups, pyramid_.tile};
    RunMarker runs_;
    cl::Kernel reduce_, join_;
};

class ReduceAtOnceDriver final : public Driver {
public:
    explicit ReduceAtOnceDriver(const BuildContext& context)
        : Driver{context},
          pyramid_{plan_reduction(context.problem, true)},
          meetings_{meetings_argument(context.problem)},
          reduce_{pyramid_.kernel(context, "jobs/reduce/AtOnce.cl", "reduce_at_once")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray edges = arena.take(scratch_).at(edges_);
        chain.launch(reduce_, pyramid_.stripes, bounds(data, arena), data.keys, data.values, edges, data.out_keys,
                     results_argument(request_, data), data.total, meetings_);
    }

private:
    PyramidPlan pyramid_;
    Scratch::Region edges_ = scratch_.take(pyramid_.stripes.groups * 3 * request_.value_bytes, Need::Kind::table);
    MeetingsArgument meetings_;
    cl::Kernel reduce_;
};

}  // namespace

const Operation reduce_at_once_operation{
    .name = "reduce-at-once",
    .kernels = Kernels::groups,
    .build = build_driver<ReduceAtOnceDriver>,
    .takes =
        [](const Problem& problem) {
            const PyramidPlan plan = plan_reduction(problem, true);
            return problem.request.more_count() == 0 && problem.request.floats == FloatOrder::total &&
                   tiles_can_meet(problem, plan.tile, plan.sharing.group);
        },
    .limits = "one array of up to about a million keys in the usual order, on an H100 or H200",
    .trial_cases = meeting_trial_cases<0>,
};

const Operation reduce_operation{
    .name = "reduce",
    .kernels = Kernels::both,
    .build = build_driver<ReduceDriver>,
    .trial_cases = pyramid_trial_cases,
    .settings = settings_of<PyramidTuning>,
};

}  // namespace clsort
