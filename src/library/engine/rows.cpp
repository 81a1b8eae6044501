#include "engine/rows.hpp"

#include <algorithm>

#include "jobs/job.hpp"

namespace clsort {
namespace {

/// A CPU's kernels give long stretches to one work-item. On a GPU that drives a display, a launch of a few seconds ends
/// in a reset of the device.
bool suits_lone_items(const Request& request) {
    constexpr std::uint64_t most = 1 << 14;
    std::uint64_t longest = 0;
    for_operands([&](const Use& use) { longest = std::max(longest, use.size); }, operands_of(request));
    return longest <= most;
}

Kernels kernels_of(std::string_view wanted) {
    if (wanted == "radix" || wanted == "radix-cpu") {
        return wanted == "radix" ? Kernels::groups : Kernels::alone;
    }
    return wanted == "auto" ? Kernels::both : find_operation(wanted)->kernels;
}

}  // namespace

Algorithm usual_set(const DeviceTraits& facts) {
    return facts.kind == DeviceKind::cpu && !facts.ends_long_loops ? Algorithm::radix_cpu : Algorithm::radix;
}

std::vector<TuningRow> rows_for(const Problem& problem) {
    const DeviceTraits& facts = problem.facts;
    const Tuning& tuning = problem.tuning;
    const Kernels kernels = kernels_of(problem.wanted);
    const bool either = kernels == Kernels::both;
    const bool alone = either ? usual_set(facts) == Algorithm::radix_cpu : kernels == Kernels::alone;
    const bool groups = !alone && kernels != Kernels::plain;
    std::vector<TuningRow> rows;
    rows.reserve(8);
    rows.push_back({alone});
    const auto add_if = [&](bool helps, const TuningRow& row) {
        if (helps) {
            rows.push_back(row);
        }
    };
    add_if(alone && tuning.builtins != 0, {true, "portable"});
    add_if(groups && tuning.tuned_rows != Tuning{}.tuned_rows, {false, "untuned"});
    add_if(groups && tuning.ptx != 0 && problem.local_bytes() > compact_local_kib * 1024ULL, {false, "compact"});
    add_if(groups && tuning.family != Family::portable, {false, "portable"});
    // A CPU's driver takes minutes to build the GPU's kernels for large groups.
    add_if(groups ? problem.group_limit() > small_group : either, {false, "small"});
    add_if(groups && either && !facts.ends_long_loops && (!facts.is_gpu() || suits_lone_items(problem.request)),
           {true, "portable"});
    add_if(problem.wanted == "auto" && problem.request.suits_networks(), {false, "", "bitonic-fused"});
    return rows;
}

}  // namespace clsort
