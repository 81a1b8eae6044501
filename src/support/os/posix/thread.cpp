#include "os/thread.hpp"

#include <pthread.h>

#include <csignal>
#include <thread>
#include <utility>

#include "os/system.hpp"

namespace clsort::os {
namespace {

/// A new thread inherits the mask of the one that starts it.
class SignalsBlocked {
public:
    SignalsBlocked() {
        sigset_t blocked;
        sigfillset(&blocked);
        // A thread brings these on itself.
        for (const int own : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGSEGV, SIGSYS, SIGTRAP, SIGXFSZ}) {
            sigdelset(&blocked, own);
        }
        pthread_sigmask(SIG_BLOCK, &blocked, &before_);
    }
    SignalsBlocked(const SignalsBlocked&) = delete;
    SignalsBlocked& operator=(const SignalsBlocked&) = delete;
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

}  // namespace

void start_thread(std::function<void()> work) {
    keep_library_loaded();
    const SignalsBlocked blocked;
    std::thread{std::move(work)}.detach();
}

}  // namespace clsort::os
