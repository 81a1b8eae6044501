#pragma once

#include <exception>
#include <functional>

namespace clsort::os {

/// Runs `work` on a thread that nobody joins, or throws. The thread takes no signal that is sent to the process, and
/// the library stays loaded for it.
void start_thread(std::function<void()> work);

/// A flag of this thread's. A thread_local would take memory at its first use, and end the process if there is none.
/// Without memory, this one stays clear.
void set_thread_flag(bool value);
bool thread_flag();

/// A thread's first exception needs a little memory, and the C library ends the process if there is none. This takes it
/// beforehand.
inline void prepare_to_throw() {
    [[maybe_unused]] const volatile int allocates = std::uncaught_exceptions();
}

}  // namespace clsort::os
