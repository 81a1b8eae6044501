#include "engine/rehearsal_plan.hpp"

#include <algorithm>
#include <bit>

#include "ops/radix/plan.hpp"
#include "ops/tally/plan.hpp"
#include "ops/top/plan.hpp"

namespace clsort {
namespace {

Request scale_down(Algorithm algorithm, Request request, std::uint64_t most) {
    if (sorts_ints(algorithm)) {
        // These launch many times, and need two more kernels unless the count is a power of two.
        most = info(algorithm).quadratic ? 64 : 1024;
        request.count = std::min(request.count, most - (std::has_single_bit(request.count) ? 0 : 1));
        return request;
    }
    Segments& segments = request.segments;
    segments.row_length = request.is_segmented() ? std::min(segments.row_length, most / 2) : 0;
    request.count = std::min(std::max({request.count, least_scene_count, 2 * segments.row_length}), most);
    segments.ragged = request.has_offsets() ? scene_offsets(request.count).size() - 1 : 0;
    return request.shortened(request.count);
}

/// Only settings that no kernel is built with may change.
Scene stage(const Problem& real, const Request& request, std::string_view settings,
            std::vector<std::string_view> keys) {
    Problem problem = pose_problem(real.facts, request, real.local_size, real.settings + "," + std::string{settings});
    problem.stands_for = real.request.count;
    return {problem, std::move(keys)};
}

void add_sort(std::vector<Scene>& scenes, Algorithm algorithm, const Problem& problem, std::uint64_t most) {
    if (is_trivial(problem.request)) {
        return;
    }
    const Request request = scale_down(algorithm, problem.request, most);
    const std::vector<std::string_view> usual{"any-bits", "tokens", "clustered", "sorted"};
    const bool large_on_cpu = algorithm == Algorithm::radix_cpu && problem.request.count > problem.tuning.single_limit;
    if (large_on_cpu && !request.is_segmented()) {
        scenes.push_back(stage(problem, request, "single_limit=0", usual));
        scenes.push_back(stage(problem, request, "", {"any-bits", "low-entropy"}));
        return;
    }
    const RadixPlan plan = algorithm == Algorithm::radix && !plan_tally(problem) ? plan_radix(problem) : RadixPlan{};
    if (plan.levels.empty() && !(algorithm == Algorithm::radix && request.is_segmented())) {
        scenes.push_back(stage(problem, request, "", usual));
        return;
    }
    // Two levels of small buckets, and then buckets so large that they are merged.
    const std::string levels = "pieces_limit=0,level_fan=16,line_fill=10,tree_fill=10";
    scenes.push_back(stage(problem, request, levels + (plan.survey.groups > 0 ? ",survey_from=32" : ""), usual));
    scenes.push_back(stage(problem, request, "pieces_limit=0,line_fill=200,tree_fill=200", {"any-bits", "zipf"}));
}

}  // namespace

std::vector<Scene> plan_rehearsal(Algorithm algorithm, const Problem& problem, std::uint64_t most) {
    std::vector<Scene> scenes;
    if (problem.request.payload != Payload::top) {
        add_sort(scenes, algorithm, problem, most);
        return scenes;
    }
    const SelectPlan plan = plan_select(algorithm, problem);
    for (const Request& inner : {plan.leaders, plan.chosen, plan.candidates}) {
        add_sort(scenes, algorithm, problem.with(inner), most);
    }
    Request request = scale_down(algorithm, problem.request, most);
    request.top = plan.bits > 0 ? 7 : request.top;
    scenes.push_back(
        stage(problem, request, plan.bits > 0 ? "select_from=0" : "select_from=1000000", {"any-bits", "few-unique"}));
    return scenes;
}

std::vector<std::uint64_t> scene_offsets(std::uint64_t count) {
    std::vector<std::uint64_t> offsets{0, 0};
    for (std::uint64_t length = 1; offsets.back() + length <= count / 2; length += length / 2 + 1) {
        offsets.push_back(offsets.back() + length);
    }
    offsets.push_back(count);
    return offsets;
}

}  // namespace clsort
