#pragma once

namespace clsort {

/// Sets the environment that PoCL reads when it loads. Call it before any OpenCL function, and while
/// only one thread runs.
void prepare_pocl();

}  // namespace clsort
