// Runs kernels/top_filter, between a selection and a sort.
#include "ops/from_sorted/reader.hpp"
#include "ops/operation.hpp"
#include "ops/ranks/search.hpp"
#include "ops/top_blocks/tuning.hpp"

namespace clsort {
namespace {

Request last_key_of(const Request& request) {
    Request search = request.as(Payload::ranks, 0);
    search.top = 1;
    return search;
}

struct FilterPlan {
    explicit FilterPlan(const Problem& problem)
        : sort{problem.request.on_copies(problem.request.top, Payload::values, problem.request.value_bytes)},
          sharing{problem},
          stripes{sharing.stripes(problem.request.count)},
          counts{scratch.take(2 * stripes.groups * sizeof(cl_uint), Need::Kind::table)},
          last{scratch.take(sizeof(cl_ulong), Need::Kind::table)},
          first{take_entries(scratch, sort, sort.count)} {
        scratch.nest(SearchPlan{problem.with(last_key_of(problem.request))}.scratch);
        scratch.nest(scratch_for(problem.with(sort)));
    }

    Request sort;
    Sharing sharing;
    Grid stripes;
    Scratch scratch;
    Scratch::Region counts, last;
    EntryRegions first;
};

class FilterDriver final : public Driver {
public:
    explicit FilterDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          search_{context.with(last_key_of(request_))},
          reader_{context},
          count_{plan_.sharing.kernel(context, "top_filter/Filter.cl", "count_first")},
          copy_{plan_.sharing.kernel(context, "top_filter/Filter.cl", "copy_first")},
          sort_{make_driver(context.with(plan_.sort))} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const DeviceArray last = regions.at(plan_.last, request_.type.bytes);
        const DeviceData first = entries_at(regions, plan_.first, request_);
        const SpanArgument all{DeviceArray{}, request_.count};
        const cl_ulong flip = request_.order().flip();
        search_.search(chain, {.keys = data.keys, .out_keys = last}, request_.top - 1, arena);
        chain.launch(count_, plan_.stripes, all, data.keys, last, regions.at(plan_.counts), flip);
        chain.launch(copy_, plan_.stripes, all, data.keys, last, regions.at(plan_.counts), first,
                     static_cast<cl_uint>(request_.top), flip);
        sort_->enqueue(chain, first, arena);
        reader_.read_copies(chain, data, first, arena);
    }

private:
    Request request_;
    FilterPlan plan_;
    SearchDriver search_;
    TopReader reader_;
    cl::Kernel count_, copy_;
    std::unique_ptr<Driver> sort_;
};

/// On a GPU the selection costs about as much as sorting a third of the keys. A CPU's sort skips the buckets past k,
/// and its launches are slow.
bool filtering_pays(const Problem& problem) {
    const Request& request = problem.request;
    const std::uint64_t cpu_from = problem.tuning.changed<LargeTopTuning>().select_from * 256ULL;
    return is_top_of_long_range(problem) && request.count <= 0xFFFFFFFF &&
           (problem.on_cpu_kernels() ? request.top <= request.count / 8 && request.count >= cpu_from
                                     : request.top <= request.count / 2);
}

Scenes filter_scenes(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    request.top = request.count / 8;
    Scenes scenes{stage(problem, request, "pick_most=0,select_from=0", {"any-bits", "few-unique"})};
    add_scenes(scenes, problem.with(FilterPlan{problem}.sort), most);
    return scenes;
}

}  // namespace

extern const Operation top_filter_operation{
    .takes = filtering_pays,
    .scratch = [](const Problem& problem) { return FilterPlan{problem}.scratch; },
    .build = build_driver<FilterDriver>,
    .scenes = filter_scenes,
};

}  // namespace clsort
