#include "os/thread.hpp"

#include <thread>
#include <utility>

#include "os/system.hpp"

namespace clsort::os {

// Windows gives Ctrl-C a thread of its own.
void start_thread(std::function<void()> work) {
    keep_library_loaded();
    std::thread{std::move(work)}.detach();
}

}  // namespace clsort::os
