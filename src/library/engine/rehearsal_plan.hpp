#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ops/problem.hpp"

namespace clsort {

/// A small sort that stands for a real one, and the distributions to try it on.
struct Scene {
    Problem problem;
    std::vector<std::string_view> keys;
};

/// Fewer keys would leave most of a work-group idle, and untested.
inline constexpr std::uint64_t least_scene_count = 1000;

/// The most keys in a scene: more than two of the largest tiles, and enough for two of a CPU's threads.
inline constexpr std::uint64_t scene_count = 33001;

/// Scenes that between them launch every kernel of the real sort, built with the same options. `algorithm` is not
/// `auto`. With a `most` below scene_count they need less memory, and may miss some kernels.
std::vector<Scene> plan_rehearsal(Algorithm algorithm, const Problem& problem, std::uint64_t most = scene_count);

/// Offsets for a scene that has them: segments of every class of length, from empty to half of the keys.
std::vector<std::uint64_t> scene_offsets(std::uint64_t count);

}  // namespace clsort
