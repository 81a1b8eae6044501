// Runs kernels/jobs/top: top-k where one work-group can hold k keys.
#include <fmt/format.h>

#include "jobs/top/plan.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

class PickDriver final : public Driver {
public:
    explicit PickDriver(const BuildContext& context)
        : Driver{context}, plan_{plan_pick(context.problem).value()}, sharing_{context.problem} {
        scratch_ = plan_.scratch;
        pick_ = context.kernel("jobs/top/Pick.cl", plan_.options(context.problem), "pick", plan_.group);
        if (plan_.levels > 0) {
            find_leaders_ = sharing_.kernel(context, "jobs/top/Leaders.cl", "find_leaders");
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray leaders = arena.take(scratch_).at(plan_.leaders, request_.type.bytes);
        DeviceArray below = data.keys;
        for (cl_uint level = 0; level < plan_.levels; ++level) {
            const DeviceArray above{leaders.buffer, leaders.offset + plan_.level_starts[level]};
            const std::uint64_t count = request_.count >> level * plan_.bits;
            const Grid tiles{ceil_div(std::max<std::uint64_t>(count, 1), 32ULL * sharing_.group), sharing_.group};
            chain.launch(find_leaders_, sharing_.alone ? sharing_.stripes(count) : tiles, bounds(data, arena),
                         level * plan_.bits, below, plan_.bits, above, flip());
            below = above;
        }
        chain.launch(pick_, {request_.segment_count(), plan_.group}, bounds(data, arena), data.keys, leaders,
                     plan_.level_starts, plan_.levels, plan_.bits, cl_ulong{request_.own<job::Top>().k}, data.out_keys,
                     data.values, request_.local_indices, flip());
    }

private:
    PickPlan plan_;
    Sharing sharing_;
    cl::Kernel pick_, find_leaders_;
};

TrialCases pick_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    const PickPlan plan = plan_pick(problem).value();
    const bool has_leaders = plan.levels > 0;
    // Leaders need several times k keys in a segment.
    request.job =
        job::Top{has_leaders ? std::clamp<std::uint64_t>(request.mean_length() / 40, 1, request.own<job::Top>().k)
                             : request.own<job::Top>().k};
    const std::string shape =
        fmt::format("pick_group={},pick_room={},pick_stream={}", plan.group, plan.room, has_leaders ? 1 : 1 << 30);
    return {trial_case(problem, request, shape, {"any-bits", "few-unique", "sorted"})};
}

}  // namespace

extern const Operation top_operation{
    .name = "top-pick",
    .kernels = Kernels::both,
    .build = build_driver<PickDriver>,
    .takes = [](const Problem& problem) { return plan_pick(problem).has_value(); },
    .limits = "fewer than 2^32 keys, and a k of up to 2048 that fits local memory",
    .pays =
        [](const Problem& problem) {
            const Request& request = problem.request;
            const std::uint64_t from = problem.tuned<TopTuning>().pick_from;
            return !request.is_segmented() || from == 0 ||
                   request.mean_length() >= std::max(from, 8 * request.own<job::Top>().k);
        },
    .trial_cases = pick_trial_cases,
    .settings = settings_of<TopTuning>,
};

}  // namespace clsort
