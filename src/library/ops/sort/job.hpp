// What other jobs have in common with a sort.
#pragma once

#include <clsort/clsort.h>

#include "model/request.hpp"

namespace clsort {

/// Takes the value_size, which must be that of an index. It may be 0 if the job can do without and there are no values.
void read_index_size(const clsort_request& given, bool optional, Request& request);

/// The keys, which are only read, and any offsets.
Operands<Use> input_operands(const Request& request);

}  // namespace clsort
