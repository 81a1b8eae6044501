#pragma once

#include "base/function_ref.hpp"

namespace clsort {

/// Runs `work` on this thread, and at the same time on up to `helpers` others. It must throw nothing, and share itself
/// out: a helper that starts late, or cannot be started, is left out. Returns when every call has.
///
/// Helpers are kept for a second between calls. The child of a fork starts its own.
void run_with_helpers(unsigned helpers, FunctionRef<void()> work) noexcept;

}  // namespace clsort
