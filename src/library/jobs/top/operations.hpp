#pragma once

#include "jobs/job.hpp"

namespace clsort {

extern const Operation top_at_once_operation, top_operation, top_filter_operation, top_from_sorted_operation;

}  // namespace clsort
