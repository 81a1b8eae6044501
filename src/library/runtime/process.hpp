// What drivers do not survive: a fork, and an exit while they work.
#pragma once

#include "runtime/opencl.hpp"

namespace clsort {

/// Lives while a thread is inside the library. A process that exits waits for these to end, and lets none begin, but
/// neither for more than some seconds.
class Visit {
public:
    Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();
};

/// Whether this process is the child of a fork that came after the library had used a driver. The driver's threads are
/// gone then, so any call of it could hang.
bool driver_lost_to_fork();

/// Comes before any use of a driver. Throws if it was lost to a fork.
void claim_driver();

/// In the child of a fork, throws unless the queue's device answers: the parent may have used it without this library.
void check_alive_after_fork(const cl::CommandQueue& queue);

/// For a driver's error, a sentence after a space if this process is the child of a fork.
const char* fork_hint();

}  // namespace clsort
