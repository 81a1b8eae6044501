#pragma once

#include <string>

#include "classroom/exercises/exercises.hpp"
#include "devices/report.hpp"

namespace clsort {

std::string grade_text(const Exercise& exercise, const Json& grade);

/// A row for each grade.
std::string gradebook(const Json& grades);

}  // namespace clsort
