// Runs kernels/sorts/quick_cpu.
#include "ops/driver.hpp"

#include <algorithm>
#include <bit>

#include "model/records.hpp"
#include "sorts/sorts.hpp"

namespace clsort {

namespace device::quick {
#include "kernels/sorts/quick_cpu/Records.h"
}  // namespace device::quick

namespace {

struct QuickTuning : Tunable {
    /// 0 for never, 1 where the driver's compiler offers AVX2, and 2 for always.
    unsigned quick = setting("quick", 1, 0, 2);
    /// Up to this many keys are sorted by one thread, in one launch.
    unsigned quick_alone = setting("quick_alone", 1 << 16, 0, 1 << 30);
    unsigned quick_bucket = setting("quick_bucket", 1 << 17, 1, 1 << 30);  ///< The keys of a bucket to aim for.
    unsigned quick_block = setting("quick_block", 1 << 16, device::quick::SPARE_KEYS, 1 << 24);
    unsigned quick_patience = setting("quick_patience", 48, 0, 100);
};

bool quicksort_pays(const Problem& problem) {
    const unsigned wanted = problem.tuned<QuickTuning>().quick;
    const bool has_vectors =
        problem.facts.compiles_natively && problem.tuning.builtins != 0 && problem.vector_width() >= 8;
    return wanted == 2 || (wanted == 1 && has_vectors);
}

struct QuickPlan {
    explicit QuickPlan(const Problem& problem) {
        using namespace device::quick;
        const std::uint64_t count = problem.request.count;
        const auto tuning = problem.tuned<QuickTuning>();
        if (count > tuning.quick_alone) {
            workers = std::clamp<std::uint64_t>(count >> 14, 1, problem.facts.compute_units);
            fan = static_cast<cl_uint>(std::min<std::uint64_t>(
                std::bit_ceil(std::max(count / tuning.quick_bucket, 16 * workers)), MOST_BUCKETS));
            block_keys = static_cast<cl_uint>(
                std::clamp<std::uint64_t>(std::bit_floor(count / (8 * workers)), SPARE_KEYS, tuning.quick_block));
            const std::uint64_t column = workers * sizeof(cl_ulong) + ceil_div(count, block_keys) * sizeof(cl_uint);
            tables = scratch.take(sizeof(Carving) + (fan + 1) * column, Need::Kind::table);
            runs = scratch.take(std::max<std::uint64_t>(count, OVERSAMPLING * fan) * sizeof(cl_uint));
        }
        warm = scratch.take(workers * block_keys * sizeof(cl_uint));
    }

    std::uint64_t workers = 1;
    cl_uint fan = 0;
    cl_uint block_keys = device::quick::SPARE_KEYS;
    Scratch scratch;
    Scratch::Region tables, runs, warm;
};

class QuickDriver final : public Driver {
public:
    explicit QuickDriver(const BuildContext& context) : Driver{context}, plan_{context.problem} {
        scratch_ = plan_.scratch;
        Problem wide = context.problem;
        wide.tuning.width = std::max(wide.vector_width(), 8U);
        const BuildOptions options =
            wide.vector_options().with({{"-DPATIENCE", wide.tuned<QuickTuning>().quick_patience}});
        const auto kernel = [&](const char* name) {
            return context.kernel("sorts/quick_cpu/Sort.cl", options, name, 1);
        };
        finish_ = kernel("finish");
        if (plan_.fan > 0) {
            sample_ = kernel("sample");
            test_order_ = kernel("test_order");
            carve_ = kernel("carve");
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(scratch_);
        const std::tuple carving{regions.at(plan_.tables), plan_.fan, plan_.block_keys,
                                 regions.at(plan_.warm, sizeof(cl_uint))};
        const DeviceArray runs = regions.at(plan_.runs, sizeof(cl_uint));
        const DeviceArray& home = request_.apart ? data.out_keys : data.keys;
        const std::tuple rest{bounds(data, arena), flip(), sampling_seed()};
        const Grid workers{plan_.workers, 1};
        if (plan_.fan > 0) {
            chain.launch(sample_, {1, 1}, carving, data.keys, runs, rest);
            chain.launch(test_order_, workers, carving, data.keys, rest);
            chain.launch(carve_, workers, carving, data.keys, runs, home, rest);
        }
        chain.launch(finish_, workers, carving, data.keys, runs, home, rest);
    }

private:
    QuickPlan plan_;
    cl::Kernel sample_, test_order_, carve_, finish_;
};

TrialCases quick_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request request = scale_down(problem.request, most);
    TrialCases cases{trial_case(problem, request, "quick_alone=1000000", {"any-bits", "low-entropy"})};
    if (QuickPlan{problem}.fan > 0) {
        cases.push_back(trial_case(problem, request, "quick_alone=0"));
    }
    return cases;
}

}  // namespace

const Operation quick_cpu_operation{
    .name = "quick-cpu",
    .kernels = Kernels::alone,
    .build = build_driver<QuickDriver>,
    .takes =
        [](const Problem& problem) {
            return is_one_range(problem) && problem.request.is_keys_alone() && problem.request.type.bytes == 4;
        },
    .limits = "one range of 32-bit keys alone",
    .pays = quicksort_pays,
    .trial_cases = quick_trial_cases,
    .settings = settings_of<QuickTuning>,
};

}  // namespace clsort
