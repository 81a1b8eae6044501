// Top-k and ranks by a whole sort, where segments are short or much of each is wanted.
#include "ops/from_sorted/reader.hpp"
#include "ops/operation.hpp"

namespace clsort {
namespace {

struct FromSortedPlan {
    explicit FromSortedPlan(const Problem& problem) {
        const Request& request = problem.request;
        const bool top = request.payload == Payload::top;
        sort = top ? request.as(Payload::indices, request.value_bytes) : request.as(Payload::none, 0);
        sort.top = top && request.floats == FloatOrder::total ? request.top : 0;
        // A few keys are quicker to fetch by their indices than all are to write.
        sort.apart = !top || 4 * request.top >= request.mean_length();
        sort.floats = !top && request.floats != FloatOrder::total ? FloatOrder::nans_last : sort.floats;
        span = SpanFinder::take(scratch, request);
        sorted = {scratch.take(sort.apart ? request.count * request.type.bytes : 0),
                  scratch.take(request.count * sort.value_bytes)};
        scratch.nest(scratch_for(problem.with(sort)));
    }

    Request sort;
    Scratch scratch;
    Scratch::Region span;
    EntryRegions sorted;
};

class FromSortedDriver final : public Driver {
public:
    explicit FromSortedDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          sharing_{context.problem},
          span_{context},
          sort_{make_driver(context.with(plan_.sort))} {
        if (request_.payload == Payload::top) {
            top_.emplace(context);
        } else {
            read_ranks_ = sharing_.kernel(context, "from_sorted/Read.cl", "read_ranks");
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const DeviceData sorted = entries_at(regions, plan_.sorted, plan_.sort);
        const SpanArgument span = span_.find(chain, data, regions.at(plan_.span), arena);
        DeviceData inner = data;
        inner.values = sorted.values;
        inner.out_keys = sorted.keys;
        sort_->enqueue(chain, inner, arena);
        if (top_) {
            top_->read(chain, data, span, sorted, arena);
            return;
        }
        chain.launch(read_ranks_, sharing_.over(request_.segment_count() * request_.top),
                     bounds_argument(request_, data, arena), span, sorted.keys, data.ranks, cl_ulong{request_.top},
                     cl_uint{request_.quantiles ? 1U : 0U}, data.out_keys);
    }

private:
    Request request_;
    FromSortedPlan plan_;
    Sharing sharing_;
    SpanFinder span_;
    std::unique_ptr<Driver> sort_;
    std::optional<TopReader> top_;
    cl::Kernel read_ranks_;
};

Scenes from_sorted_scenes(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most / 8);
    request.top = std::min<std::uint64_t>(request.top, 100);
    Scenes scenes{stage(problem, request, "pick_most=0,select_from=1000000,search_most=0", {"any-bits", "few-unique"})};
    Request whole = FromSortedPlan{problem}.sort;
    whole.top = 0;
    add_scenes(scenes, problem.with(whole), most);
    return scenes;
}

}  // namespace

extern const Operation from_sorted_operation{
    .takes =
        [](const Problem& problem) {
            return problem.request.payload == Payload::top || problem.request.payload == Payload::ranks;
        },
    .scratch = [](const Problem& problem) { return FromSortedPlan{problem}.scratch; },
    .build = build_driver<FromSortedDriver>,
    .scenes = from_sorted_scenes,
};

}  // namespace clsort
