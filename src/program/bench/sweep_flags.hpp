// The flags of `clsort bench` that say what to sort.
#pragma once

#include "bench/sweep.hpp"
#include "cli/flags.hpp"

namespace clsort {

Sweep read_sweep(const Arguments& arguments);

}  // namespace clsort
