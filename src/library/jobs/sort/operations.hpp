// What a sort does around the plain ones of sorts/.
#pragma once

#include "jobs/job.hpp"

namespace clsort {

extern const Operation local_indices_operation, lexsort_operation, by_order_operation, numpy_order_operation;

}  // namespace clsort
