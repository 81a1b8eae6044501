// Runs kernels/jobs/sort/Ties.cl around a sort that moves floats.
#include "base/text.hpp"
#include "jobs/sort/operations.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

struct TiesPlan {
    explicit TiesPlan(const Problem& problem)
        : sort{problem.request}, sharing{problem}, stripes{sharing.stripes(sort.count)} {
        if (sort.count > 0xFFFFFFFF) {
            throw TooLittleMemory{Fault::usage, "in NumPy's order a device sorts fewer than 2^32 keys at once, not {}",
                                  format_count(sort.count)};
        }
        // Keys alone need only lie side by side to be put right, which is cheaper than making them equal.
        sort.floats = sort.is_keys_alone() ? FloatOrder::nans_last : FloatOrder::numpy_lossy;
        span = SpanFinder::take(scratch, sort);
        counts = scratch.take(4 * stripes.groups * sizeof(cl_uint), Need::Kind::table);
        saved = scratch.take(sort.count * sort.type.bytes);
        scratch.nest(scratch_for(problem.with(sort)));
    }

    Request sort;
    Sharing sharing;
    Grid stripes;
    Scratch scratch;
    Scratch::Region span, counts, saved;
};

class TiesDriver final : public Driver {
public:
    explicit TiesDriver(const BuildContext& context)
        : plan_{context.problem},
          span_{context},
          count_{plan_.sharing.kernel(context, "jobs/sort/Ties.cl", "count_ties")},
          move_{plan_.sharing.kernel(context, "jobs/sort/Ties.cl", "move_ties")},
          sort_{make_driver(context.with(plan_.sort))} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const SpanArgument span = span_.find(chain, data, regions.at(plan_.span), arena);
        const auto visit_ties = [&](const DeviceArray& keys, cl_uint sorted) {
            chain.launch(count_, plan_.stripes, span, keys, regions.at(plan_.counts), sorted);
            chain.launch(move_, plan_.stripes, span, keys, regions.at(plan_.counts),
                         regions.at(plan_.saved, plan_.sort.type.bytes), cl_ulong{plan_.sort.count - 1}, sorted);
        };
        visit_ties(data.keys, 0);
        sort_->enqueue(chain, data, arena);
        visit_ties(plan_.sort.apart ? data.out_keys : data.keys, 1);
    }

private:
    TiesPlan plan_;
    SpanFinder span_;
    cl::Kernel count_, move_;
    std::unique_ptr<Driver> sort_;
};

}  // namespace

const Operation numpy_order_operation{
    .takes =
        [](const Problem& problem) {
            const Request& request = problem.request;
            return request.floats == FloatOrder::numpy && request.type.is_float() && request.moves_keys();
        },
    .scratch = [](const Problem& problem) { return TiesPlan{problem}.scratch; },
    .build = build_driver<TiesDriver>,
    .trial_cases = [](const Problem& problem,
                      std::uint64_t most) { return trial_cases_around(problem, {TiesPlan{problem}.sort}, most); },
};

}  // namespace clsort
