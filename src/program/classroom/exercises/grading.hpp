// A student's kernel may never end, or bring its process down, so a copy of this program runs it.
#pragma once

#include <string>

#include "classroom/exercises/exercises.hpp"
#include "cli/flags.hpp"
#include "devices/report.hpp"

namespace clsort {

/// Grades a source on the device that the flags choose, and then under Oclgrind where that is installed.
Json grade_apart(const Exercise& exercise, const std::string& source, const Arguments& arguments);

/// Whether grade_apart() started this process.
bool is_grading_child();

/// That process's work. The source is its standard input.
void grade_here(const Exercise& exercise, const Arguments& arguments);

}  // namespace clsort
