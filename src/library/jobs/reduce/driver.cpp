// Runs kernels/jobs/reduce.
#include <fmt/format.h>

#include <bit>

#include "jobs/groups/marker.hpp"
#include "jobs/pyramid.hpp"
#include "jobs/reduce/reduce.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

/// The kernels take the values for their keys, and the number of runs for their value.
Problem problem_of_values(const Problem& problem) {
    const Request& request = problem.request;
    return problem.with({.type = value_type_of(request),
                         .count = request.count,
                         .value_bytes = request.own<job::Reduce>().total_bytes,
                         .floats = FloatOrder::nans_last});
}

std::string label_option(const Request& request) {
    constexpr std::array words{"uchar", "ushort", "uint", "ulong"};
    return fmt::format(" -DLABEL={}", words.at(std::countr_zero(request.type.bytes)));
}

/// Where the results go, the room for them, and the order in which the greatest wins.
auto results_argument(const Request& request, const DeviceData& data) {
    return std::tuple{data.out_values, cl_ulong{request.own<job::Reduce>().room},
                      cl_ulong{winning_order(request).flip()}};
}

struct ReducePlan {
    explicit ReducePlan(const Problem& problem)
        : pyramid{problem_of_values(problem), reduces_by_adding(problem.request), scratch},
          marks{scratch, problem.request, pyramid.stripes.groups, pyramid.tile},
          edges{scratch.take(pyramid.tiles * 3 * problem.request.value_bytes, Need::Kind::table)} {}

    Scratch scratch;
    PyramidPlan pyramid;
    MarkRegions marks;
    Scratch::Region edges;
};

class ReduceDriver final : public Driver {
public:
    explicit ReduceDriver(const BuildContext& context)
        : request_{context.problem.request}, plan_{context.problem}, runs_{context, plan_.marks, false} {
        const std::string label = label_option(request_);
        reduce_ = plan_.pyramid.kernel(context, "jobs/reduce/Reduce.cl", "reduce_tiles", label);
        join_ = plan_.pyramid.kernel(context, "jobs/reduce/Reduce.cl", "join_tiles", label);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const PyramidPlan& pyramid = plan_.pyramid;
        const BoundsArgument bounds = bounds_argument(request_, data, arena);
        const std::tuple tables{regions.at(pyramid.upper), regions.at(plan_.edges)};
        const auto results = results_argument(request_, data);
        runs_.enqueue(chain, data, regions, arena);
        chain.launch(reduce_, pyramid.stripes, bounds, data.keys, data.values, regions.at(plan_.marks.marks),
                     regions.at(plan_.marks.counts), tables, data.out_keys, results);
        chain.launch(join_, pyramid.sharing.over(pyramid.tiles), bounds, static_cast<cl_uint>(pyramid.stripes.groups),
                     tables, results, data.total);
    }

private:
    Request request_;
    ReducePlan plan_;
    RunMarker runs_;
    cl::Kernel reduce_, join_;
};

MeetingPyramids plan_reduce_at_once(const Problem& problem) {
    return {problem_of_values(problem), reduces_by_adding(problem.request), 3};
}

class ReduceAtOnceDriver final : public Driver {
public:
    explicit ReduceAtOnceDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{plan_reduce_at_once(context.problem)},
          meetings_{meetings_argument(context.problem)},
          reduce_{plan_.pyramid.kernel(context, "jobs/reduce/AtOnce.cl", "reduce_at_once", label_option(request_))} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray edges = arena.take(plan_.scratch).at(plan_.posts);
        chain.launch(reduce_, plan_.tiles, bounds_argument(request_, data, arena), data.keys, data.values, edges,
                     data.out_keys, results_argument(request_, data), data.total, meetings_);
    }

private:
    Request request_;
    MeetingPyramids plan_;
    MeetingsArgument meetings_;
    cl::Kernel reduce_;
};

bool reduces_at_once(const Problem& problem) {
    return problem.request.more_count() == 0 && problem.request.floats == FloatOrder::total &&
           plan_reduce_at_once(problem).suffice;
}

TrialCases reduce_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    std::get<job::Reduce>(request.job).room = request.count;
    TrialCase trial = trial_case(problem, request, "pyramid_stripes=1", {"zipf", "two-values"});
    if (reduces_at_once(problem)) {
        return {trial, trial_case(problem, request, "doomed=0", {"zipf"})};
    }
    // Then a stripe has several tiles.
    trial.problem.facts.compute_units = std::min(trial.problem.facts.compute_units, 5U);
    return {trial};
}

}  // namespace

const Operation reduce_at_once_operation{
    .takes = reduces_at_once,
    .scratch = [](const Problem& problem) { return plan_reduce_at_once(problem).scratch; },
    .build = build_driver<ReduceAtOnceDriver>,
    .trial_cases = reduce_trial_cases,
};

const Operation reduce_operation{
    .takes = [](const Problem& /*problem*/) { return true; },
    .scratch = [](const Problem& problem) { return ReducePlan{problem}.scratch; },
    .build = build_driver<ReduceDriver>,
    .trial_cases = reduce_trial_cases,
    .settings = settings_of<PyramidTuning>,
};

}  // namespace clsort
