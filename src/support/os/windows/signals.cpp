#include "os/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>

namespace clsort::os {
namespace {

std::atomic<const std::string*> last_words = nullptr;

void explain_crash(int signal) {
    if (const std::string* words = last_words.exchange(nullptr)) {
        static_cast<void>(std::fputs(words->c_str(), stderr));  // NOLINT(bugprone-signal-handler)
    }
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));  // NOLINT(bugprone-signal-handler)
}

}  // namespace

// Ctrl-C gets a thread of its own, and interrupts no other.
bool InterruptsHeld::hold(bool /*held*/) {
    return false;
}

void set_last_words(const std::string& words) {
    static const auto* const kept = last_words = new std::string{words};
    static_cast<void>(kept);
    for (const int signal : {SIGABRT, SIGSEGV, SIGILL}) {
        static_cast<void>(std::signal(signal, explain_crash));
    }
}

}  // namespace clsort::os
