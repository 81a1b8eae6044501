#pragma once

#include <functional>
#include <optional>
#include <string>

#include "api/inspect.hpp"
#include "classroom/exercises/exercises.hpp"

namespace clsort {

struct Grade {
    /// "passed", "build", "wrong", "out-of-range", "race" or "undefined".
    std::string verdict = "passed";
    std::string message{};
    std::uint64_t inputs = 0;
    std::optional<Assignment> failed{};
    std::vector<std::vector<std::int32_t>> found{};  ///< What that left in each array.
};

/// What a grader needs from around it.
struct Proctor {
    /// Hears of each launch before it is made, in case that never returns.
    std::function<void(const Assignment&)> announce;
    /// A simulator's report on the launch that has just run, or nothing.
    std::function<std::string()> report;
};

/// Runs a student's kernel on inputs that grow, and makes the first that fails as plain as it can.
Grade grade(Engine& engine, const Exercise& exercise, const std::string& source, const Proctor& proctor);

}  // namespace clsort
