// Keys at ranks by a whole sort, where segments are short or the ranks are many.
#include "jobs/ranks/select.hpp"
#include "jobs/whole_sort.hpp"

namespace clsort {
namespace {

Request sort_for_ranks(const Request& request) {
    Request sort = request.as_keys_alone();
    sort.apart = true;
    sort.floats = sort.floats != FloatOrder::total ? FloatOrder::nans_last : sort.floats;
    return sort;
}

class RanksBySortDriver final : public WholeSortDriver {
public:
    explicit RanksBySortDriver(const BuildContext& context)
        : WholeSortDriver{context, sort_for_ranks(context.problem.request)},
          sharing_{context.problem},
          read_{sharing_.kernel(context, "jobs/ranks/Read.cl", "read_ranks")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const auto [span, sorted] = sort(chain, data, arena);
        chain.launch(read_, sharing_.over(request_.segment_count() * request_.own<job::Ranks>().count),
                     bounds(data, arena), span, sorted.keys, data.queries, cl_ulong{request_.own<job::Ranks>().count},
                     request_.own<job::Ranks>().quantiles, data.out_keys);
    }

private:
    Sharing sharing_;
    cl::Kernel read_;
};

}  // namespace

const Operation ranks_from_sorted_operation{
    .name = "ranks-by-sort",
    .kernels = Kernels::both,
    .build = build_driver<RanksBySortDriver>,
    .trial_cases =
        [](const Problem& problem, std::uint64_t most) {
            Problem fewer = problem;
            auto& ranks = std::get<job::Ranks>(fewer.request.job);
            ranks.count = std::min<std::uint64_t>(ranks.count, 100);
            return brief_trial_case(fewer, most);
        },
};

}  // namespace clsort
