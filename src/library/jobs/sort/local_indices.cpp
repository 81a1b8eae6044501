// Runs kernels/jobs/sort/Rebase.cl after an argsort of segments.
#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

class RebaseDriver final : public Driver {
public:
    explicit RebaseDriver(const BuildContext& context)
        : Driver{context},
          sharing_{context.problem.with(Request{u32}.as_argsort(request_.value_bytes))},
          span_{context, scratch_},
          rebase_{sharing_.kernel(context, "jobs/sort/Rebase.cl", "rebase")} {
        Request argsort = request_;
        argsort.local_indices = false;
        argsort_ = make_inner_driver(context, argsort, scratch_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const SpanArgument span = span_.find(chain, data, arena.take(scratch_), arena);
        argsort_->enqueue(chain, data, arena);
        chain.launch(rebase_, sharing_.over(request_.count), bounds(data, arena), span, data.values);
    }

private:
    Sharing sharing_;
    SpanFinder span_;
    cl::Kernel rebase_;
    std::unique_ptr<Driver> argsort_;
};

}  // namespace

extern const Operation local_indices_operation{
    .name = "local-indices",
    .kernels = Kernels::both,
    .build = build_driver<RebaseDriver>,
    .takes = [](const Problem& problem) { return problem.request.local_indices && problem.request.is_segmented(); },
    .trial_cases = brief_trial_case,
};

}  // namespace clsort
