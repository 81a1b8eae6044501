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

namespace {

thread_local bool flag = false;

}  // namespace

void set_thread_flag(bool value) {
    flag = value;
}

bool thread_flag() {
    return flag;
}

}  // namespace clsort::os
