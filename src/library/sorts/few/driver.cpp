// Runs kernels/sorts/few.
#include "ops/driver.hpp"

#include "ops/meetings.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace device::few {
#include "kernels/sorts/few/Records.h"
}  // namespace device::few

namespace {

struct FewTuning : Tunable {
    /// Fewer keys are left to one work-group of the sample sort.
    unsigned few_from = setting("few_from", 2049, 0, ~0U);
    unsigned few_pairs_from = setting("few_pairs_from", 513, 0, ~0U);  ///< The same with values.
    unsigned few_most = setting("few_most", 26000, 0, ~0U);  ///< On an H200, `resident` is faster beyond this.
    unsigned few_group = setting("few_group", 1024, 0, 1024);
};

unsigned few_group(const Problem& problem) {
    return std::bit_floor(std::min(problem.tuned<FewTuning>().few_group, problem.group_limit()));
}

bool are_few(const Problem& problem) {
    return is_one_range(problem) && few_group(problem) > device::few::OWN_ENTRIES &&
           std::max(problem.shaping_count(), problem.request.count) <=
               std::uint64_t{meeting_groups(problem)} * device::few::OWN_ENTRIES;
}

class FewDriver final : public Driver {
public:
    explicit FewDriver(const BuildContext& context)
        : Driver{context},
          groups_{std::min<std::uint64_t>(meeting_groups(context.problem), ceil_div(request_.count, 16))},
          group_{few_group(context.problem)},
          meetings_{meetings_argument(context.problem)},
          sort_{context.kernel("sorts/few/Sort.cl", context.problem.group_options(group_), "sort_few", group_)} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Roles roles{request_, data};
        const DeviceData spare = entries_at(arena.take(scratch_), spare_, request_);
        chain.launch(sort_, {groups_, group_}, bounds(data, arena), roles.input, roles.output, spare, flip(),
                     meetings_);
    }

private:
    std::uint64_t groups_;
    unsigned group_;
    EntryRegions spare_ = take_entries(scratch_, request_, request_.count);
    MeetingsArgument meetings_;
    cl::Kernel sort_;
};

}  // namespace

const Operation few_operation{
    .name = "few",
    .kernels = Kernels::groups,
    .build = build_driver<FewDriver>,
    .takes = are_few,
    .limits = "one range of up to 255 keys for each compute unit of an H100 or H200",
    .pays =
        [](const Problem& problem) {
            const auto tuning = problem.tuned<FewTuning>();
            const unsigned from =
                problem.request.has_values() ? std::min(tuning.few_from, tuning.few_pairs_from) : tuning.few_from;
            return problem.shaping_count() >= from && problem.shaping_count() <= tuning.few_most;
        },
    .trial_cases = meeting_trial_cases<0>,
    .settings = settings_of<FewTuning>,
};

}  // namespace clsort
