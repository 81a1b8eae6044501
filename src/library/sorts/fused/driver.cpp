// Runs BitonicFused.cl.
#include "ops/driver.hpp"

#include <algorithm>
#include <bit>

#include "sorts/sorts.hpp"

namespace clsort {
namespace {

struct FusedTuning : Tunable {
    unsigned fused_limit = setting("fused_limit", 256, 0, 1 << 30);  ///< `auto` runs it on up to this many keys.
    unsigned fused_group = setting("fused_group", 256, 1, 1024);
    unsigned fused_small = setting("fused_small", 32, 1, 1024);  ///< The group for inputs that one such group holds.
};

unsigned fused_group(const Problem& problem) {
    const auto tuning = problem.tuned<FusedTuning>();
    const unsigned wanted =
        problem.shaping_count() <= 8ULL * tuning.fused_small ? tuning.fused_small : tuning.fused_group;
    unsigned group = std::bit_floor(std::min(wanted, problem.group_limit()));
    while (group > 1 && 9ULL * group * problem.code_bytes() > problem.local_bytes()) {
        group /= 2;
    }
    return group;
}

class FusedDriver final : public Driver {
public:
    explicit FusedDriver(const BuildContext& context) : Driver{context}, group_{fused_group(context.problem)} {
        const BuildOptions options = context.problem.key_options().with({{"-DGROUP", group_}});
        tile_passes_ = context.kernel("sorts/fused/BitonicFused.cl", options, "tile_passes", group_);
        wide_passes_ = context.kernel("sorts/fused/BitonicFused.cl", options, "wide_passes", group_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena /*arena*/) override {
        const cl_ulong count = request_.count;
        const auto tile_bits = static_cast<cl_uint>(std::countr_zero(8 * group_));
        const auto stages = std::max(static_cast<cl_uint>(std::bit_width(count - 1)), 3U);
        // Enough groups for the whole blocks of 2^bits keys that hold a key.
        const auto grid = [&](cl_uint bits) {
            return Grid{ceil_div(count, cl_ulong{1} << bits) << (bits - tile_bits), group_};
        };

        chain.launch(tile_passes_, grid(tile_bits), data.keys, count, flip(), cl_uint{2},
                     std::min(stages, tile_bits) - 1);
        for (cl_uint stage = tile_bits; stage < stages; ++stage) {
            for (cl_uint top = stage; top >= tile_bits; top -= 3) {
                chain.launch(wide_passes_, grid(top + 1), data.keys, count, flip(), top, top == stage ? 1U : 0U);
            }
            chain.launch(tile_passes_, grid(tile_bits), data.keys, count, flip(), stage, stage);
        }
    }

private:
    unsigned group_;
    cl::Kernel tile_passes_;
    cl::Kernel wide_passes_;
};

}  // namespace

const Operation fused_operation{
    .name = "bitonic-fused",
    .kernels = Kernels::plain,
    .build = build_driver<FusedDriver>,
    .takes = [](const Problem& problem) { return problem.request.suits_networks(); },
    .pays =
        [](const Problem& problem) {
            return problem.wanted == "auto" && problem.request.count <= problem.tuned<FusedTuning>().fused_limit;
        },
    .settings = settings_of<FusedTuning>,
};

}  // namespace clsort
