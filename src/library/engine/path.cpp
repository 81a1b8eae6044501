#include "engine/path.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/job.hpp"
#include "sorts/fused/plan.hpp"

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

void add_rows(std::vector<Path>& paths, Algorithm algorithm, const Problem& problem) {
    paths.push_back({algorithm});
    if (algorithm == Algorithm::radix_cpu && problem.tuning.builtins != 0) {
        paths.push_back({algorithm, "portable"});
    }
    if (algorithm != Algorithm::radix) {
        return;
    }
    if (problem.tuning.tuned && problem.facts.tuned_rows != DeviceFacts{}.tuned_rows) {
        paths.push_back({algorithm, "untuned"});
    }
    if (problem.tuning.ptx != 0 && problem.local_bytes() > compact_local_kib * 1024ULL) {
        paths.push_back({algorithm, "compact"});
    }
    if (problem.tuning.family != Family::portable) {
        paths.push_back({algorithm, "portable"});
    }
    if (problem.group_limit() > small_group) {
        paths.push_back({algorithm, "small"});
    }
}

}  // namespace

std::string Path::name() const {
    return row.empty() ? std::string{info(algorithm).name} : fmt::format("{} ({})", info(algorithm).name, row);
}

Problem Path::apply(const Problem& problem) const {
    Problem solved =
        row.empty() ? problem : pose_problem(problem.facts, problem.request, problem.local_size, std::string{row});
    solved.algorithm = algorithm;
    return solved;
}

Algorithm resolve(Algorithm algorithm, const Problem& problem) {
    if (algorithm != Algorithm::automatic) {
        return algorithm;
    }
    if (problem.facts.kind == DeviceKind::cpu && !problem.facts.ends_long_loops) {
        return Algorithm::radix_cpu;
    }
    const Request& request = problem.request;
    const bool small = request.count <= problem.tuning.changed<FusedTuning>().fused_limit;
    return small && request.suits_networks() ? Algorithm::bitonic_fused : Algorithm::radix;
}

std::vector<Path> paths_for(Algorithm wanted, const Problem& problem) {
    std::vector<Path> paths;
    const Algorithm first = resolve(wanted, problem);
    add_rows(paths, first, problem);
    if (wanted != Algorithm::automatic) {
        return paths;
    }
    if (first == Algorithm::radix_cpu) {
        // A CPU's driver takes minutes to build the GPU's kernels for large groups.
        paths.push_back({Algorithm::radix, "small"});
    } else {
        if (first != Algorithm::radix) {
            add_rows(paths, Algorithm::radix, problem);
        }
        if (!problem.facts.ends_long_loops && (!problem.facts.is_gpu() || suits_lone_items(problem.request))) {
            paths.push_back({Algorithm::radix_cpu, "portable"});
        }
    }
    const Request& request = problem.request;
    if (first != Algorithm::bitonic_fused && request.suits_networks()) {
        paths.push_back({Algorithm::bitonic_fused});
    }
    return paths;
}

}  // namespace clsort
