// Runs kernels/jobs/sort/Ties.cl around a sort that moves floats.
#include "base/text.hpp"
#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

class TiesDriver final : public Driver {
public:
    explicit TiesDriver(const BuildContext& context)
        : Driver{context},
          sharing_{context.problem},
          span_{context, scratch_},
          count_{sharing_.kernel(context, "jobs/sort/Ties.cl", "count_ties")},
          move_{sharing_.kernel(context, "jobs/sort/Ties.cl", "move_ties")} {
        if (request_.count > 0xFFFFFFFF) {
            throw TooLittleMemory{Fault::usage, "in NumPy's order a device sorts fewer than 2^32 keys at once, not {}",
                                  format_count(request_.count)};
        }
        Request sort = request_;
        // Keys alone need only lie side by side to be put right, which is cheaper than making them equal.
        sort.floats = sort.is_keys_alone() ? FloatOrder::nans_last : FloatOrder::numpy_lossy;
        sort_ = make_inner_driver(context, sort, scratch_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const SpanArgument span = span_.find(chain, data, regions, arena);
        const auto visit_ties = [&](const DeviceArray& keys, cl_uint sorted) {
            chain.launch(count_, stripes_, span, keys, regions.at(counts_), sorted);
            chain.launch(move_, stripes_, span, keys, regions.at(counts_), regions.at(saved_, request_.type.bytes),
                         cl_ulong{request_.count - 1}, sorted);
        };
        visit_ties(data.keys, 0);
        sort_->enqueue(chain, data, arena);
        visit_ties(request_.apart ? data.out_keys : data.keys, 1);
    }

private:
    Sharing sharing_;
    SpanFinder span_;
    Grid stripes_ = sharing_.stripes(request_.count);
    Scratch::Region counts_ = scratch_.take(4 * stripes_.groups * sizeof(cl_uint), Need::Kind::table);
    Scratch::Region saved_ = scratch_.take(request_.count * request_.type.bytes);
    cl::Kernel count_, move_;
    std::unique_ptr<Driver> sort_;
};

}  // namespace

extern const Operation numpy_order_operation{
    .name = "numpy-order",
    .kernels = Kernels::both,
    .build = build_driver<TiesDriver>,
    .takes =
        [](const Problem& problem) {
            const Request& request = problem.request;
            return request.floats == FloatOrder::numpy && request.type.is_float() && request.moves_keys();
        },
    .trial_cases = brief_trial_case,
};

}  // namespace clsort
