// Moves what the plain sorts do not carry: wide values, and several arrays of keys. An argsort finds the order, and
// each array is gathered by it.
#include <optional>

#include "jobs/gather/gatherer.hpp"
#include "jobs/sort/operations.hpp"

namespace clsort {
namespace {

struct ByOrderPlan {
    explicit ByOrderPlan(const Problem& problem) {
        const Request& request = problem.request;
        argsort = request.as_argsort(request.is_argsort() ? request.value_bytes : index_bytes(request.count));
        argsort.more = request.more;
        // An argsort of one array gives its sorted keys for nothing.
        argsort.apart = request.more_count() == 0;
        gathered.keys = argsort.apart ? 0 : request.type.bytes;
        gathered.values = request.is_pairs() ? request.value_bytes : 0;
        for (std::size_t i = 0; i < request.more_count(); ++i) {
            gathered.more_keys[i] = request.more[i].key_type().bytes;
        }
        unsigned widest = 0;
        for_operands([&](unsigned bytes) { widest = std::max(widest, bytes); }, gathered);
        span = SpanFinder::take(scratch, request);
        order = scratch.take(request.is_argsort() ? 0 : request.count * argsort.value_bytes);
        moved = after_sort.take(request.apart ? 0 : request.count * widest);
        scratch.nest(scratch_for(problem.with(argsort)));
        scratch.nest(after_sort);
    }

    Request argsort;
    Operands<unsigned> gathered;  ///< The size of each array's elements, or 0 if it is not gathered.
    Scratch scratch;
    Scratch after_sort;  ///< It takes the place of the sort's own.
    Scratch::Region span, order, moved;
};

class ByOrderDriver final : public Driver {
public:
    explicit ByOrderDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          span_{context},
          argsort_{make_driver(context.with(plan_.argsort))} {
        const auto build = [&](unsigned bytes, std::optional<Gatherer>& gatherer) {
            if (bytes > 0) {
                gatherer.emplace(context, plan_.argsort.value_bytes, bytes);
            }
        };
        for_operands(build, plan_.gathered, gatherers_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const SpanArgument span = span_.find(chain, data, regions.at(plan_.span), arena);
        const DeviceData results =
            request_.apart
                ? DeviceData{.keys = data.out_keys, .values = data.out_values, .more_keys = data.more_out_keys}
                : data;
        DeviceData inner = data;
        inner.values = request_.is_argsort() ? data.values : regions.at(plan_.order, plan_.argsort.value_bytes);
        inner.out_keys = plan_.argsort.apart ? results.keys : DeviceArray{};
        argsort_->enqueue(chain, inner, arena);
        const Regions later = arena.take(plan_.after_sort);
        const auto move = [&](std::optional<Gatherer>& gatherer, const DeviceArray& from, const DeviceArray& to) {
            if (!gatherer || to.buffer() == nullptr) {
                return;
            }
            const DeviceArray moved = request_.apart ? to : later.at(plan_.moved, gatherer->unit());
            gatherer->gather(chain, span, inner.values, from, request_.count, moved, arena);
            if (!request_.apart) {
                gatherer->gather(chain, span, {}, moved, request_.count, to, arena);
            }
        };
        for_operands(move, gatherers_, data, results);
    }

private:
    Request request_;
    ByOrderPlan plan_;
    SpanFinder span_;
    std::unique_ptr<Driver> argsort_;
    Operands<std::optional<Gatherer>> gatherers_;
};

}  // namespace

const Operation by_order_operation{
    .takes =
        [](const Problem& problem) {
            const Request& request = problem.request;
            return request.has_wide_values() || (request.more_count() > 0 && request.moves_keys());
        },
    .scratch = [](const Problem& problem) { return ByOrderPlan{problem}.scratch; },
    .build = build_driver<ByOrderDriver>,
    .trial_cases = [](const Problem& problem,
                      std::uint64_t most) { return trial_cases_around(problem, {ByOrderPlan{problem}.argsort}, most); },
};

}  // namespace clsort
