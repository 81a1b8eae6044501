// What operations make their trials from.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ops/problem.hpp"

namespace clsort {

/// A small problem that stands for a real one, and the distributions to try it on.
struct Scene {
    Problem problem;
    std::vector<std::string_view> keys;
};

using Scenes = std::vector<Scene>;

/// Fewer keys would leave most of a work-group idle, and untested.
inline constexpr std::uint64_t least_scene_count = 1000;

/// The most keys in a scene: more than two of the largest tiles, and enough for two of a CPU's threads.
inline constexpr std::uint64_t scene_count = 33001;

/// The same job on no more than `most` keys.
Request scale_down(Request request, std::uint64_t most);

/// `settings` may change only what no kernel is built with.
Scene stage(const Problem& real, const Request& request, std::string_view settings = "",
            std::vector<std::string_view> keys = {"any-bits", "tokens", "clustered", "sorted"});

/// For an operation whose kernels all run whatever the count.
Scenes one_scene(const Problem& problem, std::uint64_t most);

/// Adds the scenes of an operation that another calls.
void add_scenes(Scenes& scenes, const Problem& inner, std::uint64_t most);

/// For an operation that runs these sorts, and kernels of its own whatever the count.
Scenes scenes_around(const Problem& problem, const std::vector<Request>& sorts, std::uint64_t most);

/// Offsets for a scene that has them: segments of every class of length, from empty to half of the keys.
std::vector<std::uint64_t> scene_offsets(std::uint64_t count);

}  // namespace clsort
