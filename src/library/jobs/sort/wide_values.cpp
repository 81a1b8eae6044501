// Values that the radix sorts do not carry: the keys are sorted with their indices, and the values gathered by those.
#include "jobs/gather/gatherer.hpp"
#include "jobs/sort/operations.hpp"

namespace clsort {
namespace {

struct WidePlan {
    explicit WidePlan(const Problem& problem)
        : argsort{problem.request.as_argsort(index_bytes(problem.request.count))} {
        const Request& request = problem.request;
        argsort.apart = true;
        span = SpanFinder::take(scratch, request);
        order = scratch.take(request.count * argsort.value_bytes);
        moved = after_sort.take(request.apart ? 0 : request.count * request.value_bytes);
        scratch.nest(scratch_for(problem.with(argsort)));
        scratch.nest(after_sort);
    }

    Request argsort;
    Scratch scratch;
    Scratch after_sort;  ///< It takes the place of the sort's own.
    Scratch::Region span, order, moved;
};

class WideDriver final : public Driver {
public:
    explicit WideDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          span_{context},
          gatherer_{context, plan_.argsort.value_bytes, request_.value_bytes},
          argsort_{make_driver(context.with(plan_.argsort))} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const SpanArgument span = span_.find(chain, data, regions.at(plan_.span), arena);
        DeviceData inner = data;
        inner.values = regions.at(plan_.order, plan_.argsort.value_bytes);
        inner.out_keys = request_.apart ? data.out_keys : data.keys;
        argsort_->enqueue(chain, inner, arena);
        const DeviceArray moved =
            request_.apart ? data.out_values : arena.take(plan_.after_sort).at(plan_.moved, gatherer_.unit());
        gatherer_.gather(chain, span, inner.values, data.values, request_.count, moved, arena);
        if (!request_.apart) {
            gatherer_.gather(chain, span, {}, moved, request_.count, data.values, arena);
        }
    }

private:
    Request request_;
    WidePlan plan_;
    SpanFinder span_;
    Gatherer gatherer_;
    std::unique_ptr<Driver> argsort_;
};

}  // namespace

const Operation wide_values_operation{
    .takes = [](const Problem& problem) { return problem.request.has_wide_values(); },
    .scratch = [](const Problem& problem) { return WidePlan{problem}.scratch; },
    .build = build_driver<WideDriver>,
    .trial_cases = [](const Problem& problem,
                      std::uint64_t most) { return trial_cases_around(problem, {WidePlan{problem}.argsort}, most); },
};

}  // namespace clsort
