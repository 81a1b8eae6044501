// Ctrl-C, and crashes that the program can explain.
#pragma once

#include <string>
#include <string_view>

namespace clsort::os {

/// While it lives, Ctrl-C goes to other threads or waits. Threads and processes that start meanwhile never get it.
class InterruptsHeld {
public:
    explicit InterruptsHeld(bool wanted = true) : releases_{wanted && !hold(true)} {}
    InterruptsHeld(const InterruptsHeld&) = delete;
    InterruptsHeld& operator=(const InterruptsHeld&) = delete;
    ~InterruptsHeld() {
        if (releases_) {
            hold(false);
        }
    }

private:
    /// Returns whether they were held before.
    static bool hold(bool held);

    bool releases_;
};

/// If the process aborts or crashes from now on, it first writes this to standard error. Only the first call counts.
void set_last_words(const std::string& words);

/// For os::Mapping: a read of these bytes that fails ends the process with a message and the status 1.
void watch_mapping(std::string_view bytes);
void forget_mapping(const char* start);
bool is_in_mapping(const void* byte);

}  // namespace clsort::os
