// What operations make their trials from.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ops/problem.hpp"

namespace clsort {

/// A small problem that stands for a real one, and the distributions to try it on.
struct TrialCase {
    Problem problem;
    std::vector<std::string_view> keys;
};

using TrialCases = std::vector<TrialCase>;

/// Fewer keys would leave most of a work-group idle, and untested.
inline constexpr std::uint64_t least_trial_count = 1000;

/// The most keys in a trial case: more than two of the largest tiles, and enough for two of a CPU's threads.
inline constexpr std::uint64_t most_trial_count = 33001;

/// The same job on no more than `most` keys, with all of its result.
Request scale_down(Request request, std::uint64_t most);

/// `settings` may change only what no kernel is built with.
TrialCase trial_case(const Problem& real, const Request& request, std::string_view settings = "",
                     std::vector<std::string_view> keys = {"any-bits", "tokens", "clustered", "sorted"});

/// For an operation whose kernels all run whatever the count.
TrialCases one_trial_case(const Problem& problem, std::uint64_t most);

/// The same for one that leaves most of its work to a sort, which has its own trial.
TrialCases brief_trial_case(const Problem& problem, std::uint64_t most);

/// Offsets for a trial case that has them: segments of every class of length, from empty to half of the keys.
std::vector<std::uint64_t> trial_offsets(std::uint64_t count);

}  // namespace clsort
