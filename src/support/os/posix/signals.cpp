#include "os/signals.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <memory>

namespace clsort::os {
namespace {

struct Watched {
    std::atomic<const char*> begin;
    std::atomic<const char*> end;
};

/// More than a sort ever has at once.
std::array<Watched, 16> watched_mappings;
std::atomic<const std::string*> last_words = nullptr;

void say(std::string_view words) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, words.data(), words.size());
}

void explain_crash(int signal, siginfo_t* cause, void* /*context*/) {
    if (signal == SIGBUS && is_in_mapping(cause->si_addr)) {
        say("clsort: a file shrank, or could not be read, while it was sorted\n");
        _exit(1);
    }
    if (const std::string* words = last_words.exchange(nullptr)) {
        say(*words);
    }
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

void handle(int signal) {
    struct sigaction action {};
    action.sa_sigaction = explain_crash;
    action.sa_flags = SA_SIGINFO;
    sigaction(signal, &action, nullptr);
}

}  // namespace

bool InterruptsHeld::hold(bool held) {
    sigset_t interrupt;
    sigset_t before;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(held ? SIG_BLOCK : SIG_UNBLOCK, &interrupt, &before);
    return sigismember(&before, SIGINT) == 1;
}

void set_last_words(const std::string& words) {
    static const auto* const kept = last_words = new std::string{words};
    static_cast<void>(kept);
    for (const int signal : {SIGABRT, SIGBUS, SIGSEGV, SIGILL}) {
        handle(signal);
    }
}

void watch_mapping(std::string_view bytes) {
    for (Watched& each : watched_mappings) {
        if (const char* none = nullptr; each.begin.compare_exchange_strong(none, std::to_address(bytes.begin()))) {
            each.end = bytes.data() + bytes.size();
            break;
        }
    }
    handle(SIGBUS);
}

bool is_in_mapping(const void* byte) {
    return std::ranges::any_of(
        watched_mappings, [&](const Watched& each) { return each.begin.load() <= byte && byte < each.end.load(); });
}

void forget_mapping(const char* start) {
    for (Watched& each : watched_mappings) {
        if (each.begin == start) {
            each.end = nullptr;
            each.begin = nullptr;
        }
    }
}

}  // namespace clsort::os
