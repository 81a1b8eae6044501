// Keys at ranks by a whole sort, where segments are short or the ranks are many.
#include "jobs/ranks/search.hpp"
#include "jobs/whole_sort.hpp"

namespace clsort {
namespace {

WholeSortPlan plan_ranks_by_sort(const Problem& problem) {
    Request sort = problem.request.as_keys_alone();
    sort.apart = true;
    sort.floats = sort.floats != FloatOrder::total ? FloatOrder::nans_last : sort.floats;
    return {problem, sort};
}

class RanksBySortDriver final : public Driver {
public:
    explicit RanksBySortDriver(const BuildContext& context)
        : request_{context.problem.request},
          sharing_{context.problem},
          sort_{context, plan_ranks_by_sort(context.problem)},
          read_{sharing_.kernel(context, "jobs/ranks/Read.cl", "read_ranks")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const auto [span, sorted] = sort_.enqueue(chain, data, arena);
        chain.launch(read_, sharing_.over(request_.segment_count() * request_.own<job::Ranks>().count),
                     bounds_argument(request_, data, arena), span, sorted.keys, data.queries,
                     cl_ulong{request_.own<job::Ranks>().count},
                     cl_uint{request_.own<job::Ranks>().quantiles ? 1U : 0U}, data.out_keys);
    }

private:
    Request request_;
    Sharing sharing_;
    WholeSort sort_;
    cl::Kernel read_;
};

}  // namespace

const Operation ranks_from_sorted_operation{
    .takes = [](const Problem& /*problem*/) { return true; },
    .scratch = [](const Problem& problem) { return plan_ranks_by_sort(problem).scratch; },
    .build = build_driver<RanksBySortDriver>,
    .trial_cases = [](const Problem& problem,
                      std::uint64_t most) { return plan_ranks_by_sort(problem).trial_cases(problem, most); },
};

}  // namespace clsort
