// How a kernel reached its result, as Oclgrind saw it.
#pragma once

#include <istream>
#include <string>

#include "classroom/exercises/exercises.hpp"

namespace clsort {

struct Accesses {
    Effort most{0, 0, 0, 0, 0};
    std::string excess{};  ///< How they pass the budget, or nothing.
};

/// Reads what src/oclgrind/access_log.cpp wrote of one launch.
Accesses judge_accesses(std::istream& log, const Assignment& assignment, const Budget& budget);

}  // namespace clsort
