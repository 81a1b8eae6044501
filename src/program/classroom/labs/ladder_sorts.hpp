// The sorts that only the ladder runs, on its uniform i32 keys.
#pragma once

#include "devices/measure/trial.hpp"

namespace clsort {

/// kernels/classroom/BitonicVectors.cl.
Contender bitonic_vectors_contender(Engine& engine);

/// kernels/classroom/SampleSort.cl.
Contender sample_sort_contender(Engine& engine);

}  // namespace clsort
