#pragma once

#include <functional>
#include <optional>
#include <string>

#include "api/inspect.hpp"
#include "classroom/exercises/effort.hpp"

namespace clsort {

struct Grade {
    /// "passed", "build", "launch", "wrong", "out-of-range", "race", "undefined" or "over-budget".
    std::string verdict = "passed";
    std::string message{};
    std::uint64_t inputs = 0;
    std::optional<Assignment> failed{};
    std::vector<std::vector<std::int32_t>> found{};  ///< What that left in each array.
    std::optional<Effort> effort{};
};

/// What a grader needs from around it.
struct Proctor {
    /// Hears of each launch before it is made, in case that never returns.
    std::function<void(const Assignment&)> announce;
    /// A simulator's report on the launch that has just run, or nothing.
    std::function<std::string()> report;
    /// That launch's accesses, if a simulator has logged them.
    std::function<std::optional<Accesses>(const Assignment&)> accesses;
    std::uint64_t seed = 0;
    std::vector<std::int32_t> only_keys{};  ///< If there are any, they are the one input.
};

/// Runs a student's kernel on inputs that grow, and makes the first that fails as plain as it can. The kernel's
/// printf() works only on that input, or on the one that was given.
Grade grade(Engine& engine, const Exercise& exercise, const std::string& source, const Proctor& proctor);

}  // namespace clsort
