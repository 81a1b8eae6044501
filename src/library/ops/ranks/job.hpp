#pragma once

#include <array>

#include "ops/operation.hpp"

namespace clsort {

extern const std::array<Job, 1> ranks_jobs;

}  // namespace clsort
