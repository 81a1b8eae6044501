#include "runtime/process.hpp"

#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "os/system.hpp"

namespace clsort {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> driver_claimed = false;
std::atomic<bool> forked = false;
std::atomic<bool> driver_lost = false;
std::atomic<bool> exiting = false;
std::atomic<int> visits = 0;
thread_local bool is_exiting_thread = false;

/// Polls, because a lock could be held across a fork. Returns whether it came true in time.
template <class Test>
bool comes_true(std::chrono::seconds patience, Test test) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!test()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(1ms);
    }
    return true;
}

/// The exiting thread's own objects are destroyed before any static one, whenever a driver made that.
struct ExitWatch {
    ExitWatch() = default;
    ExitWatch(const ExitWatch&) = delete;
    ExitWatch& operator=(const ExitWatch&) = delete;
    ~ExitWatch() {
        is_exiting_thread = true;
        exiting = true;
        comes_true(20s, [] { return visits == 0; });
    }
};

void enter_child() {
    forked = true;
    driver_lost = driver_claimed.load();
    visits = 0;
}

[[maybe_unused]] const bool watching = [] {
    if (os::is_main_thread()) {
        thread_local const ExitWatch watch;
    }
    os::call_after_fork(enter_child);
    return true;
}();

[[noreturn]] void report_fork() {
    throw DeviceFailure{Fault::failure,
                        "this process comes from a fork after OpenCL was first used, and drivers do not survive that. "
                        "Fork before the first use, or start a new program, as Python's \"spawn\" does"};
}

}  // namespace

Visit::Visit() {
    ++visits;
    if (exiting && !is_exiting_thread) {
        --visits;
        // The process ends meanwhile, unless it is waiting for this very thread.
        comes_true(2s, [] { return !exiting; });
        exiting = false;
        ++visits;
    }
}

Visit::~Visit() {
    --visits;
}

bool driver_lost_to_fork() {
    return driver_lost;
}

void claim_driver() {
    if (driver_lost) {
        report_fork();
    }
    driver_claimed = true;
}

void check_alive_after_fork(const cl::CommandQueue& queue) {
    if (!forked) {
        return;
    }
    const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
    cl::CommandQueue own{context, queue.getInfo<CL_QUEUE_DEVICE>()};
    const cl::Buffer word{context, CL_MEM_READ_WRITE, sizeof(cl_uint)};
    cl::Event filled;
    static constexpr cl_uint zero = 0;
    own.enqueueWriteBuffer(word, CL_FALSE, 0, sizeof zero, &zero, nullptr, &filled);
    own.flush();
    if (!comes_true(3s, [&] { return filled.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE; })) {
        // Releasing the queue could wait for it.
        own() = nullptr;
        driver_lost = true;
        report_fork();
    }
}

const char* fork_hint() {
    return forked ? " This process comes from a fork, which drivers do not survive once they have been used." : "";
}

}  // namespace clsort
