// Runs top-k: kernels/top/Blocks.h, around three small sorts.
#include "ops/driver.hpp"

#include <algorithm>

#include "ops/top/plan.hpp"

namespace clsort {
namespace {

class SelectDriver final : public Driver {
public:
    // NOLINTNEXTLINE(misc-no-recursion)
    explicit SelectDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{plan_select(context.algorithm, context.problem)},
          gather_{context.kernel(plan_.file, plan_.options, "gather", plan_.group)},
          deliver_{context.kernel(plan_.file, plan_.options, "deliver", plan_.group)},
          sort_leaders_{make_driver(context.with(plan_.leaders))},
          sort_chosen_{make_driver(context.with(plan_.chosen))},
          sort_candidates_{make_driver(context.with(plan_.candidates))} {
        if (plan_.bits > 0) {
            find_leaders_ = context.kernel(plan_.file, plan_.options, "find_leaders", plan_.group);
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, const ScratchBuffers& scratch) override {
        const cl_ulong count = request_.count;
        const cl_ulong flip = request_.order().flip();
        const auto grid = [&](std::uint64_t items) {
            return Grid{std::min(ceil_div(items, plan_.group), plan_.most_groups), plan_.group};
        };
        const DeviceData input{data.keys};
        const DeviceData& leaders = scratch.lists;
        const DeviceData candidates{{leaders.keys.buffer, plan_.candidates_at},
                                    {leaders.values.buffer, plan_.candidates_at}};
        DeviceArray chosen;
        if (plan_.bits > 0) {
            chosen = leaders.values;
            chain.launch(find_leaders_, {plan_.leader_groups, plan_.group}, input, count, plan_.bits, plan_.lane_bits,
                         leaders, flip);
            sort_leaders_->enqueue(chain, leaders, scratch);
            sort_chosen_->enqueue(chain, {chosen}, scratch);
        }
        chain.launch(gather_, grid(plan_.candidates.count), input, count, chosen, plan_.bits, candidates,
                     cl_ulong{plan_.candidates.count}, flip);
        sort_candidates_->enqueue(chain, candidates, scratch);
        chain.launch(deliver_, grid(request_.top), candidates, DeviceData{data.top_keys, data.values},
                     cl_ulong{request_.top});
    }

private:
    Request request_;
    SelectPlan plan_;
    cl::Kernel find_leaders_, gather_, deliver_;
    std::unique_ptr<Driver> sort_leaders_, sort_chosen_, sort_candidates_;
};

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion)
std::unique_ptr<Driver> make_select_driver(const BuildContext& context) {
    return std::make_unique<SelectDriver>(context);
}

}  // namespace clsort
