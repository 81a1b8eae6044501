// Runs kernels/top_blocks, around three small sorts.
#include <array>
#include <bit>

#include "ops/from_sorted/reader.hpp"
#include "ops/operation.hpp"
#include "ops/top/leaders.hpp"
#include "ops/top/plan.hpp"
#include "ops/top_blocks/tuning.hpp"

namespace clsort {
namespace {

/// Blocks of sqrt(count / top) keys make the two large sorts equal.
std::uint32_t balanced_bits(const Request& request) {
    return static_cast<std::uint32_t>(std::bit_width(request.count / request.top) / 2);
}

struct BlocksPlan {
    explicit BlocksPlan(const Problem& problem)
        : bits{std::min(balanced_bits(problem.request), most_block_bits(problem))} {
        const Request& request = problem.request;
        leaders = request.on_copies(ceil_div(request.count, 1ULL << bits), Payload::indices, request.value_bytes);
        chosen = {request.value_bytes == 8 ? u64 : u32, request.top};
        candidates = request.on_copies(request.top << bits, Payload::values, request.value_bytes);
        leader_list = take_entries(scratch, request, leaders.count);
        candidate_list = take_entries(scratch, request, candidates.count);
        for (const Request& inner : {leaders, chosen, candidates}) {
            scratch.nest(scratch_for(problem.with(inner)));
        }
    }

    std::uint32_t bits;  ///< A block has 2^bits keys.
    Request leaders;     ///< The argsort of the blocks' leaders.
    Request chosen;      ///< The sort of the first k of those blocks' numbers.
    Request candidates;  ///< The sort of those blocks' keys, with their indices.
    Scratch scratch;
    EntryRegions leader_list, candidate_list;
};

class BlocksDriver final : public Driver {
public:
    explicit BlocksDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          sharing_{context.problem},
          leaders_{context},
          reader_{context},
          gather_{sharing_.kernel(context, "top_blocks/Blocks.cl", "gather_blocks")},
          sort_leaders_{make_driver(context.with(plan_.leaders))},
          sort_chosen_{make_driver(context.with(plan_.chosen))},
          sort_candidates_{make_driver(context.with(plan_.candidates))} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const DeviceData leaders = entries_at(regions, plan_.leader_list, request_);
        const DeviceData candidates = entries_at(regions, plan_.candidate_list, request_);
        leaders_.find(chain, bounds_argument(request_, data, arena), 0, data.keys, plan_.bits, leaders.keys);
        sort_leaders_->enqueue(chain, leaders, arena);
        sort_chosen_->enqueue(chain, {leaders.values}, arena);
        chain.launch(gather_, sharing_.over(plan_.candidates.count), data.keys, cl_ulong{request_.count},
                     leaders.values, plan_.bits, candidates, cl_ulong{plan_.candidates.count},
                     cl_ulong{request_.order().flip()});
        sort_candidates_->enqueue(chain, candidates, arena);
        reader_.read_copies(chain, data, candidates, arena);
    }

private:
    Request request_;
    BlocksPlan plan_;
    Sharing sharing_;
    LeaderFinder leaders_;
    TopReader reader_;
    cl::Kernel gather_;
    std::unique_ptr<Driver> sort_leaders_, sort_chosen_, sort_candidates_;
};

Scenes blocks_scenes(const Problem& problem, std::uint64_t most) {
    const BlocksPlan plan{problem};
    Scenes scenes;
    for (const Request& inner : {plan.leaders, plan.chosen, plan.candidates}) {
        add_scenes(scenes, problem.with(inner), most);
    }
    Request request = scale_down(problem.request, most);
    request.top = ceil_div(request.count, 500);
    scenes.push_back(stage(problem, request, "pick_most=0,select_from=0", {"any-bits", "few-unique"}));
    return scenes;
}

}  // namespace

extern const Operation top_blocks_operation{
    .takes =
        [](const Problem& problem) { return is_top_of_long_range(problem) && balanced_bits(problem.request) >= 4; },
    .scratch = [](const Problem& problem) { return BlocksPlan{problem}.scratch; },
    .build = build_driver<BlocksDriver>,
    .scenes = blocks_scenes,
    .settings = settings_of<LargeTopTuning>,
};

}  // namespace clsort
