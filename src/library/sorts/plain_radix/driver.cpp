#include "sorts/plain_radix/driver.hpp"

#include <array>

#include "sorts/classic/int_driver.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace {

class PlainRadixDriver final : public IntDriver {
public:
    explicit PlainRadixDriver(const BuildContext& context)
        : IntDriver{context, static_cast<std::uint32_t>(context.problem.request.count), 0},
          radix_{context, plan_plain_radix(context.problem)} {
        scratch_.nest(radix_.plan().scratch());
    }

private:
    void sort_ints(Chain& chain, cl_mem ints, Arena& arena) override {
        const Regions regions = arena.take(radix_.plan().scratch());
        // The passes are even in number, so the last one ends where the first began.
        const std::array buffers{ints, regions.at({0}).buffer};
        const std::uint32_t bits = radix_.plan().digit_bits;
        for (std::uint32_t pass = 0; pass < 32 / bits; ++pass) {
            radix_.pass(chain, pass * bits, buffers[pass % 2], regions.at({1}).buffer, buffers[1 - pass % 2]);
        }
    }

    PlainRadix radix_;
};

}  // namespace

PlainRadix::PlainRadix(const BuildContext& context, const PlainRadixPlan& plan)
    : plan_{plan},
      histogram_{context.kernel("RadixSort.cl", plan.options(), "histogram", plan.group)},
      prefix_sum_{context.kernel("RadixSort.cl", plan.options(), "prefix_sum", plan.summing_group)},
      scatter_{context.kernel("RadixSort.cl", plan.options(), "scatter", plan.group)} {}

void PlainRadix::pass(Chain& chain, std::uint32_t shift, cl_mem keys, cl_mem table, cl_mem moved) {
    const Range chunks = covering(plan_.chunks(), plan_.group);
    chain.launch_range(histogram_, chunks, keys, table, plan_.arguments(shift));
    chain.launch(prefix_sum_, {1, plan_.summing_group}, table, plan_.table_size(),
                 cl::Local(plan_.summing_group * sizeof(cl_uint)));
    chain.launch_range(scatter_, chunks, keys, table, moved, plan_.arguments(shift));
}

const Operation plain_radix_operation{
    .name = "radix-plain",
    .kernels = Kernels::plain,
    .build = build_driver<PlainRadixDriver>,
    .pays = never_pays,
    .trial_cases = IntDriver::cases,
};

}  // namespace clsort
