#include "engine/route.hpp"

#include <fmt/format.h>

#include "ops/fused/plan.hpp"

namespace clsort {
namespace {

void add_rows(std::vector<Route>& routes, Algorithm algorithm, const Problem& problem) {
    routes.push_back({algorithm});
    if (algorithm == Algorithm::radix_cpu && problem.tuning.builtins != 0) {
        routes.push_back({algorithm, "portable"});
    }
    if (algorithm != Algorithm::radix) {
        return;
    }
    if (problem.tuning.ptx != 0) {
        if (problem.local_bytes() > compact_local_kib * 1024ULL) {
            routes.push_back({algorithm, "compact"});
        }
        routes.push_back({algorithm, "portable"});
    }
    if (problem.group_limit() > small_group) {
        routes.push_back({algorithm, "small"});
    }
}

}  // namespace

std::string Route::name() const {
    return row.empty() ? std::string{info(algorithm).name} : fmt::format("{} ({})", info(algorithm).name, row);
}

Problem Route::apply(const Problem& problem) const {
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

std::vector<Route> routes_for(Algorithm wanted, const Problem& problem) {
    std::vector<Route> routes;
    const Algorithm first = resolve(wanted, problem);
    add_rows(routes, first, problem);
    if (wanted != Algorithm::automatic) {
        return routes;
    }
    if (first == Algorithm::radix_cpu) {
        // A CPU's driver takes minutes to build the GPU's kernels for large groups.
        routes.push_back({Algorithm::radix, "small"});
    } else {
        if (first != Algorithm::radix) {
            add_rows(routes, Algorithm::radix, problem);
        }
        if (!problem.facts.ends_long_loops) {
            routes.push_back({Algorithm::radix_cpu, "portable"});
        }
    }
    const Request& request = problem.request;
    if (first != Algorithm::bitonic_fused && request.suits_networks()) {
        routes.push_back({Algorithm::bitonic_fused});
    }
    return routes;
}

}  // namespace clsort
