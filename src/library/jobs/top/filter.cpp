// Runs kernels/jobs/top/Filter.cl, between a selection and a sort.
#include "jobs/job.hpp"
#include "jobs/ranks/select.hpp"
#include "jobs/top/reader.hpp"

namespace clsort {
namespace {

struct FilterTuning : Tunable {
    unsigned select_from = setting("select_from", 1 << 13, 0, 1 << 30);  ///< With fewer keys, all are sorted.
};

/// The sort of the chosen keys, which are copies, so their own bits are not needed afterwards.
Request sort_of_chosen(const Request& request) {
    Request sort = Request{request.type, request.own<job::Top>().k, request.descending}.as_pairs(request.value_bytes);
    sort.floats = request.floats == FloatOrder::total ? request.floats : FloatOrder::numpy_lossy;
    return sort;
}

class FilterDriver final : public Driver {
public:
    explicit FilterDriver(const BuildContext& context)
        : Driver{context},
          sharing_{context.problem},
          select_{{context.problem.with(request_.as(job::Ranks{1}, 0)), context.loader, context.operation}},
          reader_{context},
          count_{sharing_.kernel(context, "jobs/top/Filter.cl", "count_first")},
          copy_{sharing_.kernel(context, "jobs/top/Filter.cl", "copy_first")},
          sort_{make_inner_driver(context, sort_of_chosen(request_), scratch_)} {
        scratch_.nest(select_.scratch());
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const DeviceArray last = regions.at(last_, request_.type.bytes);
        const DeviceData first = entries_at(regions, first_, request_);
        const SpanArgument all{DeviceArray{}, request_.count};
        select_.select(chain, {.keys = data.keys, .out_keys = last}, k_ - 1, arena);
        chain.launch(count_, stripes_, all, data.keys, last, regions.at(counts_), flip());
        chain.launch(copy_, stripes_, all, data.keys, last, regions.at(counts_), first, static_cast<cl_uint>(k_),
                     flip());
        sort_->enqueue(chain, first, arena);
        reader_.read_copies(chain, data, first, arena);
    }

private:
    std::uint64_t k_ = request_.own<job::Top>().k;
    Sharing sharing_;
    Grid stripes_ = sharing_.stripes(request_.count);
    Scratch::Region counts_ = scratch_.take(2 * stripes_.groups * sizeof(cl_uint), Need::Kind::table);
    Scratch::Region last_ = scratch_.take(sizeof(cl_ulong), Need::Kind::table);
    EntryRegions first_ = take_entries(scratch_, request_, k_);
    SelectDriver select_;
    TopReader reader_;
    cl::Kernel count_, copy_;
    std::unique_ptr<Driver> sort_;
};

/// On a GPU the selection costs about as much as sorting a third of the keys. A CPU's sort skips the buckets past k,
/// and its launches are slow.
bool filtering_pays(const Problem& problem) {
    const Request& request = problem.request;
    const std::uint64_t from = problem.tuned<FilterTuning>().select_from;
    const std::uint64_t k = request.own<job::Top>().k;
    return problem.alone ? k <= request.count / 8 && request.count >= 256 * from
                         : k <= request.count / 2 && request.count >= from;
}

TrialCases filter_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    request.job = job::Top{request.count / 8};
    return {trial_case(problem, request, "", {"any-bits", "few-unique"})};
}

}  // namespace

extern const Operation top_filter_operation{
    .name = "top-filter",
    .kernels = Kernels::both,
    .build = build_driver<FilterDriver>,
    .takes =
        [](const Problem& problem) {
            const Request& request = problem.request;
            return !request.is_segmented() && request.live_bytes == 0 && request.count <= 0xFFFFFFFF;
        },
    .limits = "one range of fewer than 2^32 keys, with no live count",
    .pays = filtering_pays,
    .trial_cases = filter_trial_cases,
    .settings = settings_of<FilterTuning>,
};

}  // namespace clsort
