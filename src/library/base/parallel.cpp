#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "base/arithmetic.hpp"
#include "os/system.hpp"

namespace clsort {

unsigned cores_for(std::uint64_t size, std::uint64_t grain) {
    // Asking for the number of cores takes a system call.
    return size <= grain ? (size > 0 ? 1 : 0)
                         : static_cast<unsigned>(std::min<std::uint64_t>(ceil_div(size, grain), os::usable_cores()));
}

void parallel_tasks(unsigned count, const std::function<void(unsigned)>& task) {
    std::vector<std::future<void>> others;
    for (unsigned index = 1; index < count; ++index) {
        others.push_back(std::async(std::launch::async, task, index));
    }
    if (count > 0) {
        task(0);
    }
    for (auto& other : others) {
        other.get();
    }
}

void parallel_claims(unsigned workers, std::uint64_t count, const std::function<void(unsigned, std::uint64_t)>& task) {
    std::atomic<std::uint64_t> next = 0;
    parallel_tasks(workers, [&](unsigned worker) {
        try {
            for (std::uint64_t index = next++; index < count; index = next++) {
                task(worker, index);
            }
        } catch (...) {
            next = count;
            throw;
        }
    });
}

void parallel_ranges(std::uint64_t size, std::uint64_t grain,
                     const std::function<void(std::uint64_t, std::uint64_t)>& body) {
    const unsigned parts = cores_for(size, grain);
    parallel_tasks(parts, [&](unsigned part) { body(size * part / parts, size * (part + 1) / parts); });
}

void parallel_chunks(std::uint64_t size, std::uint64_t grain,
                     const std::function<void(std::uint64_t, std::uint64_t)>& body) {
    parallel_claims(cores_for(size, grain), ceil_div(size, grain), [&](unsigned /*worker*/, std::uint64_t chunk) {
        body(chunk * grain, std::min((chunk + 1) * grain, size));
    });
}

}  // namespace clsort
