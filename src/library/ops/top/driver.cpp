// Runs top-k: kernels/top/Blocks.h, around three small sorts.
#include "ops/driver.hpp"

#include <algorithm>
#include <array>

#include "model/rejection.hpp"
#include "ops/operation.hpp"
#include "ops/sort/job.hpp"
#include "ops/top/plan.hpp"

namespace clsort {
namespace {

class SelectDriver final : public Driver {
public:
    explicit SelectDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{plan_select(context.problem)},
          gather_{context.kernel(plan_.file, plan_.options, "gather", plan_.group)},
          deliver_{context.kernel(plan_.file, plan_.options, "deliver", plan_.group)},
          sort_leaders_{make_driver(context.with(plan_.leaders))},
          sort_chosen_{make_driver(context.with(plan_.chosen))},
          sort_candidates_{make_driver(context.with(plan_.candidates))} {
        if (plan_.bits > 0) {
            find_leaders_ = context.kernel(plan_.file, plan_.options, "find_leaders", plan_.group);
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const cl_ulong count = request_.count;
        const cl_ulong flip = request_.order().flip();
        const auto grid = [&](std::uint64_t items) {
            return Grid{std::min(ceil_div(items, plan_.group), plan_.most_groups), plan_.group};
        };
        const DeviceData input{data.keys};
        const Regions regions = arena.take(plan_.scratch);
        const DeviceData leaders = entries_at(regions, plan_.leader_list, request_);
        const DeviceData candidates = entries_at(regions, plan_.candidate_list, request_);
        DeviceArray chosen;
        if (plan_.bits > 0) {
            chosen = leaders.values;
            chain.launch(find_leaders_, {plan_.leader_groups, plan_.group}, input, count, plan_.bits, plan_.lane_bits,
                         leaders, flip);
            sort_leaders_->enqueue(chain, leaders, arena);
            sort_chosen_->enqueue(chain, {chosen}, arena);
        }
        chain.launch(gather_, grid(plan_.candidates.count), input, count, chosen, plan_.bits, candidates,
                     cl_ulong{plan_.candidates.count}, flip);
        sort_candidates_->enqueue(chain, candidates, arena);
        chain.launch(deliver_, grid(request_.top), candidates, DeviceData{data.top_keys, data.values},
                     cl_ulong{request_.top});
    }

private:
    Request request_;
    SelectPlan plan_;
    cl::Kernel find_leaders_, gather_, deliver_;
    std::unique_ptr<Driver> sort_leaders_, sort_chosen_, sort_candidates_;
};

void read_top(const clsort_request& given, Request& request) {
    read_index_size(given, true, request);
    require_argument(given.row_length == 0 && given.offset_size == 0, "top-k takes one range, not rows or segments");
    request.payload = Payload::top;
    request.top = std::min(given.top, given.count);
    request.value_bytes = given.value_size > 0 ? given.value_size : index_bytes(request.count);
}

Operands<Use> top_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.values = {"indices", request.top, request.value_bytes, false, true};
    uses.top_keys = {"top keys", request.top, request.type.bytes, false, true};
    return uses;
}

constexpr std::array<Job, 1> top_jobs{{{CLSORT_TOP, read_top, top_operands}}};

Scenes top_scenes(const Problem& problem, std::uint64_t most) {
    const SelectPlan plan = plan_select(problem);
    Scenes scenes;
    for (const Request& inner : {plan.leaders, plan.chosen, plan.candidates}) {
        add_scenes(scenes, problem.with(inner), most);
    }
    Request request = scale_down(problem.request, most);
    request.top = plan.bits > 0 ? 7 : request.top;
    scenes.push_back(
        stage(problem, request, plan.bits > 0 ? "select_from=0" : "select_from=1000000", {"any-bits", "few-unique"}));
    return scenes;
}

}  // namespace

extern const Operation top_operation{
    .takes = [](const Problem& problem) { return problem.request.payload == Payload::top && problem.request.top > 0; },
    .scratch = [](const Problem& problem) { return plan_select(problem).scratch; },
    .build = build_driver<SelectDriver>,
    .scenes = top_scenes,
    .settings = settings_of<TopTuning>,
    .jobs = top_jobs,
};

}  // namespace clsort
