#pragma once

#include <functional>

namespace clsort::os {

/// Runs `work` on a thread that nobody joins, or throws. The thread takes no signal that is sent to the process, and
/// the library stays loaded for it.
void start_thread(std::function<void()> work);

}  // namespace clsort::os
