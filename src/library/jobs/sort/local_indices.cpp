// Runs kernels/jobs/sort/Rebase.cl after an argsort of segments.
#include "jobs/sort/operations.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

struct RebasePlan {
    explicit RebasePlan(const Problem& problem) : argsort{problem.request}, span{SpanFinder::take(scratch, argsort)} {
        argsort.local_indices = false;
        scratch.nest(scratch_for(problem.with(argsort)));
    }

    Request argsort;
    Scratch scratch;
    Scratch::Region span;
};

class RebaseDriver final : public Driver {
public:
    explicit RebaseDriver(const BuildContext& context)
        : plan_{context.problem},
          sharing_{context.problem.with(Request{u32}.as_argsort(plan_.argsort.value_bytes))},
          span_{context},
          rebase_{sharing_.kernel(context, "jobs/sort/Rebase.cl", "rebase")},
          argsort_{make_driver(context.with(plan_.argsort))} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray region = arena.take(plan_.scratch).at(plan_.span);
        const SpanArgument span = span_.find(chain, data, region, arena);
        argsort_->enqueue(chain, data, arena);
        chain.launch(rebase_, sharing_.over(plan_.argsort.count), bounds_argument(plan_.argsort, data, arena), span,
                     data.values);
    }

private:
    RebasePlan plan_;
    Sharing sharing_;
    SpanFinder span_;
    cl::Kernel rebase_;
    std::unique_ptr<Driver> argsort_;
};

}  // namespace

const Operation local_indices_operation{
    .takes =
        [](const Problem& problem) {
            const Request& request = problem.request;
            return request.is_argsort() && request.local_indices && request.is_segmented();
        },
    .scratch = [](const Problem& problem) { return RebasePlan{problem}.scratch; },
    .build = build_driver<RebaseDriver>,
    .trial_cases = [](const Problem& problem,
                      std::uint64_t most) { return trial_cases_around(problem, {RebasePlan{problem}.argsort}, most); },
};

}  // namespace clsort
