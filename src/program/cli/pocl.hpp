#pragma once

#include <string>

namespace clsort {

/// Sets the environment that PoCL reads when it loads. Call it before any OpenCL function, and while
/// only one thread runs.
void prepare_pocl();

/// PoCL crashes on a damaged cache. After this the process's last words name the folder. Call it before the first
/// build.
void explain_driver_crashes();

std::string pocl_cache_advice();

}  // namespace clsort
