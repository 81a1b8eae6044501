// The headers in kernels/ that are named Records.h are included in namespaces within this one.
#pragma once

#include <cstdint>

namespace clsort::device {

using uint = std::uint32_t;
using ulong = std::uint64_t;

}  // namespace clsort::device
