// Moves what the plain sorts do not carry: wide values, and several arrays of keys. An argsort finds the order, and
// each array is gathered by it.
#include <optional>

#include "jobs/gather/gatherer.hpp"
#include "jobs/job.hpp"

namespace clsort {
namespace {

class ByOrderDriver final : public Driver {
public:
    explicit ByOrderDriver(const BuildContext& context) : Driver{context}, span_{context, scratch_} {
        Request argsort = request_.as_argsort(order_bytes_);
        argsort.more = request_.more;
        argsort.apart = gives_keys_;
        argsort_ = make_inner_driver(context, argsort, scratch_);
        Operands<unsigned> gathered{gives_keys_ ? 0 : request_.type.bytes,
                                    request_.is_pairs() ? request_.value_bytes : 0};
        for (std::size_t i = 0; i < request_.more_count(); ++i) {
            gathered.more_keys[i] = request_.more[i].key_type().bytes;
        }
        unsigned widest = 0;
        const auto build = [&](unsigned bytes, std::optional<Gatherer>& gatherer) {
            if (bytes > 0) {
                gatherer.emplace(context, order_bytes_, bytes);
                widest = std::max(widest, bytes);
            }
        };
        for_operands(build, gathered, gatherers_);
        moved_ = after_sort_.take(request_.apart ? 0 : request_.count * widest);
        scratch_.nest(after_sort_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const SpanArgument span = span_.find(chain, data, regions, arena);
        const DeviceData results =
            request_.apart
                ? DeviceData{.keys = data.out_keys, .values = data.out_values, .more_keys = data.more_out_keys}
                : data;
        DeviceData inner = data;
        inner.values = request_.is_argsort() ? data.values : regions.at(order_, order_bytes_);
        inner.out_keys = gives_keys_ ? results.keys : DeviceArray{};
        argsort_->enqueue(chain, inner, arena);
        const Regions later = arena.take(after_sort_);
        const auto move = [&](std::optional<Gatherer>& gatherer, const DeviceArray& from, const DeviceArray& to) {
            if (!gatherer || to.buffer == nullptr) {
                return;
            }
            const DeviceArray moved = request_.apart ? to : later.at(moved_, gatherer->unit());
            gatherer->gather(chain, span, inner.values, from, request_.count, moved, arena);
            if (!request_.apart) {
                gatherer->gather(chain, span, {}, moved, request_.count, to, arena);
            }
        };
        for_operands(move, gatherers_, data, results);
    }

private:
    unsigned order_bytes_ = request_.is_argsort() ? request_.value_bytes : index_bytes(request_.count);
    bool gives_keys_ = request_.more_count() == 0;  ///< An argsort of one array gives its sorted keys for nothing.
    Scratch::Region order_ = scratch_.take(request_.is_argsort() ? 0 : request_.count * order_bytes_);
    Scratch after_sort_;  ///< It takes the place of the sort's own.
    Scratch::Region moved_;
    SpanFinder span_;
    std::unique_ptr<Driver> argsort_;
    Operands<std::optional<Gatherer>> gatherers_;
};

}  // namespace

extern const Operation by_order_operation{
    .name = "by-order",
    .kernels = Kernels::both,
    .build = build_driver<ByOrderDriver>,
    .takes =
        [](const Problem& problem) {
            const Request& request = problem.request;
            return request.has_wide_values() || (request.more_count() > 0 && request.moves_keys());
        },
    .trial_cases = brief_trial_case,
};

}  // namespace clsort
