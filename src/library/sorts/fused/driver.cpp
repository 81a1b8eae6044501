// Runs BitonicFused.cl.
#include "ops/driver.hpp"

#include <algorithm>
#include <bit>

#include "sorts/fused/plan.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace {

class FusedDriver final : public Driver {
public:
    explicit FusedDriver(const BuildContext& context)
        : request_{context.problem.request}, group_{plan_fused_group(context.problem)} {
        const std::string options = fmt::format("{} -DGROUP={}", context.problem.key_options(), group_);
        tile_passes_ = context.kernel("sorts/fused/BitonicFused.cl", options, "tile_passes", group_);
        wide_passes_ = context.kernel("sorts/fused/BitonicFused.cl", options, "wide_passes", group_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena /*arena*/) override {
        const cl_ulong count = request_.count;
        const cl_ulong flip = request_.order().flip();
        const auto tile_bits = static_cast<cl_uint>(std::countr_zero(8 * group_));
        const auto stages = std::max(static_cast<cl_uint>(std::bit_width(count - 1)), 3U);
        // Enough groups for the whole blocks of 2^bits keys that hold a key.
        const auto grid = [&](cl_uint bits) {
            return Grid{ceil_div(count, cl_ulong{1} << bits) << (bits - tile_bits), group_};
        };

        chain.launch(tile_passes_, grid(tile_bits), data.keys, count, flip, cl_uint{2},
                     std::min(stages, tile_bits) - 1);
        for (cl_uint stage = tile_bits; stage < stages; ++stage) {
            for (cl_uint top = stage; top >= tile_bits; top -= 3) {
                chain.launch(wide_passes_, grid(top + 1), data.keys, count, flip, top, top == stage ? 1U : 0U);
            }
            chain.launch(tile_passes_, grid(tile_bits), data.keys, count, flip, stage, stage);
        }
    }

private:
    Request request_;
    unsigned group_;
    cl::Kernel tile_passes_;
    cl::Kernel wide_passes_;
};

}  // namespace

const Operation fused_operation{
    .takes = [](const Problem& problem) { return problem.algorithm == Algorithm::bitonic_fused; },
    .scratch = [](const Problem& /*problem*/) { return Scratch{}; },
    .build = build_driver<FusedDriver>,
    .trial_cases = one_trial_case,
    .settings = settings_of<FusedTuning>,
};

}  // namespace clsort
