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

namespace {

const pthread_key_t* flag_key() {
    static pthread_key_t key;
    static const bool made = pthread_key_create(&key, nullptr) == 0;
    return made ? &key : nullptr;
}

// Made now, since a fork could leave a later initialisation locked.
[[maybe_unused]] const bool has_flag_key = flag_key() != nullptr;

}  // namespace

void set_thread_flag(bool value) {
    if (const pthread_key_t* const key = flag_key()) {
        pthread_setspecific(*key, value ? key : nullptr);
    }
}

bool thread_flag() {
    return flag_key() != nullptr && pthread_getspecific(*flag_key()) != nullptr;
}

}  // namespace clsort::os
