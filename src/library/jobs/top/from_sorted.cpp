// Top-k by a whole sort, where segments are short or much of each is wanted.
#include "jobs/top/operations.hpp"
#include "jobs/top/reader.hpp"
#include "jobs/whole_sort.hpp"

namespace clsort {
namespace {

WholeSortPlan plan_top_by_sort(const Problem& problem) {
    const Request& request = problem.request;
    Request sort = request.as(job::Argsort{request.floats == FloatOrder::total ? request.own<job::Top>().k : 0},
                              request.value_bytes);
    // A few keys are quicker to fetch by their indices than all are to write.
    sort.apart = 4 * request.own<job::Top>().k >= request.mean_length();
    return {problem, sort};
}

class TopBySortDriver final : public Driver {
public:
    explicit TopBySortDriver(const BuildContext& context)
        : sort_{context, plan_top_by_sort(context.problem)}, reader_{context} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const auto [span, sorted] = sort_.enqueue(chain, data, arena);
        reader_.read(chain, data, span, sorted, arena);
    }

private:
    WholeSort sort_;
    TopReader reader_;
};

}  // namespace

const Operation top_from_sorted_operation{
    .takes = [](const Problem& /*problem*/) { return true; },
    .scratch = [](const Problem& problem) { return plan_top_by_sort(problem).scratch; },
    .build = build_driver<TopBySortDriver>,
    .trial_cases = [](const Problem& problem,
                      std::uint64_t most) { return plan_top_by_sort(problem).trial_cases(problem, most); },
};

}  // namespace clsort
