#pragma once

#include "engine/engine.hpp"

namespace clsort {

/// Builds the kernels and allocates the scratch for this request and for the same with any smaller count.
void reserve(Engine& engine, const Request& request, const Method& method);

}  // namespace clsort
