// Runs kernels/jobs/top/Filter.cl, between a selection and a sort.
#include "jobs/ranks/search.hpp"
#include "jobs/top/operations.hpp"
#include "jobs/top/reader.hpp"

namespace clsort {
namespace {

struct FilterTuning {
    unsigned select_from = 1 << 13;  ///< With fewer keys, all are sorted.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("select_from", select_from, 0, 1 << 30);
    }
};

/// The sort of the chosen keys, which are copies, so their own bits are not needed afterwards.
Request sort_of_chosen(const Request& request) {
    Request sort = Request{request.type, request.own<job::Top>().k, request.descending}.as_pairs(request.value_bytes);
    sort.floats = request.floats == FloatOrder::total ? request.floats : FloatOrder::numpy_lossy;
    return sort;
}

Request last_key_of(const Request& request) {
    return request.as(job::Ranks{1}, 0);
}

struct FilterPlan {
    explicit FilterPlan(const Problem& problem)
        : sort{sort_of_chosen(problem.request)},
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
          count_{plan_.sharing.kernel(context, "jobs/top/Filter.cl", "count_first")},
          copy_{plan_.sharing.kernel(context, "jobs/top/Filter.cl", "copy_first")},
          sort_{make_driver(context.with(plan_.sort))} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const DeviceArray last = regions.at(plan_.last, request_.type.bytes);
        const DeviceData first = entries_at(regions, plan_.first, request_);
        const SpanArgument all{DeviceArray{}, request_.count};
        const cl_ulong flip = request_.order().flip();
        search_.search(chain, {.keys = data.keys, .out_keys = last}, request_.own<job::Top>().k - 1, arena);
        chain.launch(count_, plan_.stripes, all, data.keys, last, regions.at(plan_.counts), flip);
        chain.launch(copy_, plan_.stripes, all, data.keys, last, regions.at(plan_.counts), first,
                     static_cast<cl_uint>(request_.own<job::Top>().k), flip);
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
    const std::uint64_t from = problem.tuning.changed<FilterTuning>().select_from;
    return !request.is_segmented() && request.live_bytes == 0 && request.count >= from && request.count <= 0xFFFFFFFF &&
           (problem.on_cpu_kernels() ? request.own<job::Top>().k <= request.count / 8 && request.count >= 256 * from
                                     : request.own<job::Top>().k <= request.count / 2);
}

TrialCases filter_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    request.job = job::Top{request.count / 8};
    TrialCases cases{trial_case(problem, request, "pick_most=0,select_from=0", {"any-bits", "few-unique"})};
    add_trial_cases(cases, problem.with(FilterPlan{problem}.sort), most);
    return cases;
}

}  // namespace

const Operation top_filter_operation{
    .takes = filtering_pays,
    .scratch = [](const Problem& problem) { return FilterPlan{problem}.scratch; },
    .build = build_driver<FilterDriver>,
    .trial_cases = filter_trial_cases,
    .settings = settings_of<FilterTuning>,
};

}  // namespace clsort
