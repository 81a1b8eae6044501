// Top-k by a whole sort, where segments are short or much of each is wanted.
#include "jobs/top/reader.hpp"
#include "jobs/whole_sort.hpp"

namespace clsort {
namespace {

Request sort_for_top(const Request& request) {
    Request sort = request.as(job::Argsort{request.floats == FloatOrder::total ? request.own<job::Top>().k : 0},
                              request.value_bytes);
    // A few keys are quicker to fetch by their indices than all are to write.
    sort.apart = 4 * request.own<job::Top>().k >= request.mean_length();
    return sort;
}

class TopBySortDriver final : public WholeSortDriver {
public:
    explicit TopBySortDriver(const BuildContext& context)
        : WholeSortDriver{context, sort_for_top(context.problem.request)}, reader_{context} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const auto [span, sorted] = sort(chain, data, arena);
        reader_.read(chain, data, span, sorted, arena);
    }

private:
    TopReader reader_;
};

}  // namespace

extern const Operation top_from_sorted_operation{
    .name = "top-by-sort",
    .kernels = Kernels::both,
    .build = build_driver<TopBySortDriver>,
    .trial_cases =
        [](const Problem& problem, std::uint64_t most) {
            Problem fewer = problem;
            fewer.request.job = job::Top{std::min<std::uint64_t>(problem.request.own<job::Top>().k, 100)};
            return brief_trial_case(fewer, most);
        },
};

}  // namespace clsort
