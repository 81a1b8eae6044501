#include "ops/scenes.hpp"

#include <algorithm>
#include <utility>

#include "ops/operation.hpp"

namespace clsort {

Request scale_down(Request request, std::uint64_t most) {
    Segments& segments = request.segments;
    segments.row_length = request.is_segmented() ? std::min(segments.row_length, most / 2) : 0;
    request.count = std::min(std::max({request.count, least_scene_count, 2 * segments.row_length}), most);
    segments.ragged = request.has_offsets() ? scene_offsets(request.count).size() - 1 : 0;
    return request.shortened(request.count);
}

Scene stage(const Problem& real, const Request& request, std::string_view settings,
            std::vector<std::string_view> keys) {
    Problem problem = pose_problem(real.facts, request, real.local_size, real.settings + "," + std::string{settings});
    problem.algorithm = real.algorithm;
    problem.stands_for = real.request.count;
    return {problem, std::move(keys)};
}

Scenes one_scene(const Problem& problem, std::uint64_t most) {
    return {stage(problem, scale_down(problem.request, most))};
}

void add_scenes(Scenes& scenes, const Problem& inner, std::uint64_t most) {
    const Scenes added = scenes_for(inner, most);
    scenes.insert(scenes.end(), added.begin(), added.end());
}

Scenes scenes_around(const Problem& problem, const std::vector<Request>& sorts, std::uint64_t most) {
    Scenes scenes{stage(problem, scale_down(problem.request, most / 8), "", {"any-bits", "few-unique"})};
    for (const Request& sort : sorts) {
        add_scenes(scenes, problem.with(sort), most);
    }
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
