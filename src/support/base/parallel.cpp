#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "base/workers.hpp"
#include "os/system.hpp"
#include "os/thread.hpp"

namespace clsort {
namespace {

/// The variable may be a list, for nested loops. Anything but a number from 1 up sets no limit.
const std::uint64_t first_limit = [] {
    const std::vector<std::string> words = split(os::environment("OMP_NUM_THREADS"), ", ");
    const auto first = std::ranges::find_if_not(words, &std::string::empty);
    return first != words.end() ? parse_unsigned(*first).value_or(0) : 0;
}();

std::atomic<unsigned> chosen_limit = 0;

}  // namespace

unsigned usable_threads() {
    const unsigned chosen = chosen_limit;
    const std::uint64_t limit = chosen > 0 ? chosen : first_limit;
    return static_cast<unsigned>(std::min<std::uint64_t>(os::usable_cores(), limit > 0 ? limit : ~0U));
}

void cap_threads(unsigned most) {
    chosen_limit = most;
}

WorkingAlone::WorkingAlone() : was_alone_{os::thread_flag()} {
    os::set_thread_flag(true);
}

WorkingAlone::~WorkingAlone() {
    os::set_thread_flag(was_alone_);
}

unsigned cores_for(std::uint64_t size, std::uint64_t grain) {
    // Asking for the number of cores takes a system call.
    return size <= grain || os::thread_flag()
               ? (size > 0 ? 1 : 0)
               : static_cast<unsigned>(std::min<std::uint64_t>(ceil_div(size, grain), usable_threads()));
}

void parallel_tasks(unsigned count, FunctionRef<void(unsigned)> task) {
    parallel_claims(count, count,
                    [&](unsigned /*worker*/, std::uint64_t index) { task(static_cast<unsigned>(index)); });
}

void parallel_claims(unsigned workers, std::uint64_t count, FunctionRef<void(unsigned, std::uint64_t)> task) {
    if (workers <= 1 || count <= 1) {
        for (std::uint64_t index = 0; index < count; ++index) {
            task(0, index);
        }
        return;
    }
    std::atomic<unsigned> joined = 0;
    std::atomic<std::uint64_t> next = 0;
    std::mutex mutex;
    std::uint64_t failed_index = count;
    std::exception_ptr failure;
    const auto work = [&] {
        const unsigned worker = joined++;
        for (std::uint64_t index = next++; index < count; index = next++) {
            try {
                task(worker, index);
            } catch (...) {
                next = count;
                const std::lock_guard lock{mutex};
                failure = index < failed_index ? std::current_exception() : failure;
                failed_index = std::min(index, failed_index);
            }
        }
    };
    run_with_helpers(static_cast<unsigned>(std::min<std::uint64_t>(workers, count)) - 1, work);
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void parallel_ranges(std::uint64_t size, std::uint64_t grain, FunctionRef<void(std::uint64_t, std::uint64_t)> body) {
    const unsigned parts = cores_for(size, grain);
    if (parts == 1) {
        body(0, size);
        return;
    }
    parallel_tasks(parts, [&](unsigned part) { body(size * part / parts, size * (part + 1) / parts); });
}

void parallel_chunks(std::uint64_t size, std::uint64_t grain, FunctionRef<void(std::uint64_t, std::uint64_t)> body) {
    parallel_claims(cores_for(size, grain), ceil_div(size, grain), [&](unsigned /*worker*/, std::uint64_t chunk) {
        body(chunk * grain, std::min((chunk + 1) * grain, size));
    });
}

}  // namespace clsort
