#include "base/workers.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <new>
#include <thread>

#include "os/float_mode.hpp"
#include "os/system.hpp"
#include "os/thread.hpp"

namespace clsort {
namespace {

using namespace std::chrono_literals;

/// Waking a thread takes tens of microseconds, so for a little longer than that a thread polls instead of sleeping.
constexpr auto polling_time = 200us;
constexpr auto idle_life = 1s;

template <class Test>
bool poll_briefly(Test holds) {
    const auto deadline = std::chrono::steady_clock::now() + polling_time;
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::yield();
    }
    return true;
}

class Workers {
public:
    void run(unsigned helpers, FunctionRef<void()> work) {
        Call call{work, helpers};
        std::unique_lock lock{mutex_};
        *link_to(nullptr) = &call;
        openings_ += helpers;
        lock.unlock();
        opened_.notify_all();
        recruit();
        work();

        lock.lock();
        *link_to(&call) = call.next;
        openings_ -= call.openings;
        lock.unlock();
        if (const auto ended = [&] { return call.running == 0; }; !poll_briefly(ended)) {
            lock.lock();
            ended_.wait(lock, ended);
        }
    }

private:
    struct Call {
        FunctionRef<void()> work;
        unsigned openings;
        std::atomic<unsigned> running = 0;
        Call* next = nullptr;
    };

    Call** link_to(const Call* call) {
        Call** link = &first_call_;
        while (*link != call) {
            link = &(*link)->next;
        }
        return link;
    }

    /// The oldest that wants a helper. There is one.
    Call& open_call() {
        Call* call = first_call_;
        while (call->openings == 0) {
            call = call->next;
        }
        return *call;
    }

    /// Starts up to two threads, if the idle ones are too few. New threads do the same, so many start quickly.
    void recruit() {
        for (int turn = 0; turn < 2; ++turn) {
            if (idle_ >= openings_) {
                return;
            }
            ++idle_;
            try {
                os::start_thread([this] { serve(); });
            } catch (const std::exception&) {
                --idle_;
            }
        }
    }

    void serve() {
        // Even the `new` that does not throw may do so inside.
        void* const volatile room = std::malloc(1);  // NOLINT(*-no-malloc)
        if (room == nullptr) {
            --idle_;
            return;
        }
        std::free(room);  // NOLINT(*-no-malloc)
        os::prepare_to_throw();
        const os::StandardFloats floats;
        recruit();
        const auto needed = [&] { return openings_ > 0; };
        while (true) {
            const bool just_needed = poll_briefly(needed);
            std::unique_lock lock{mutex_};
            if (just_needed && !needed()) {
                continue;
            }
            const bool has_work = opened_.wait_for(lock, idle_life, needed);
            if (!has_work) {
                --idle_;
                return;
            }
            Call& call = open_call();
            --call.openings;
            --openings_;
            --idle_;
            ++call.running;
            lock.unlock();
            call.work();
            lock.lock();
            ++idle_;
            --call.running;
            lock.unlock();
            ended_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable opened_, ended_;
    Call* first_call_ = nullptr;          ///< A list through the callers' stacks, so that joining it needs no memory.
    std::atomic<unsigned> openings_ = 0;  ///< The helpers that all calls still want.
    std::atomic<unsigned> idle_ = 0;
};

/// Never destroyed, because its threads outlive the statics. A fork leaves it without threads, and perhaps locked.
std::atomic<Workers*> process_workers = nullptr;

[[maybe_unused]] const bool forgets_workers_after_fork = [] {
    os::call_after_fork([] { process_workers = nullptr; });
    return true;
}();

}  // namespace

void run_with_helpers(unsigned helpers, FunctionRef<void()> work) noexcept {
    Workers* workers = process_workers;
    if (workers == nullptr) {
        std::unique_ptr<Workers> fresh{new (std::nothrow) Workers};
        if (process_workers.compare_exchange_strong(workers, fresh.get())) {
            workers = fresh.release();
        }
    }
    workers != nullptr ? workers->run(helpers, work) : work();
}

}  // namespace clsort
