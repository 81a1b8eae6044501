#pragma once

#include <array>

#include "ops/operation.hpp"

namespace clsort {

extern const std::array<Job, 1> top_jobs;

}  // namespace clsort
