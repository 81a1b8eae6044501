// The headers in kernels/ that are named Records.h are included in this namespace, or in one within it.
#pragma once

#include <cstdint>

namespace clsort::device {

using uint = std::uint32_t;
using ulong = std::uint64_t;

#include "kernels/core/Records.h"

}  // namespace clsort::device
