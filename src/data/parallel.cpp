#include "data/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace clsort {

unsigned usable_cores() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&allowed));
    }
#endif
    return std::max(std::thread::hardware_concurrency(), 1U);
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

void parallel_ranges(std::uint64_t size, std::uint64_t grain,
                     const std::function<void(std::uint64_t, std::uint64_t)>& body) {
    const auto parts = static_cast<unsigned>(std::min<std::uint64_t>((size + grain - 1) / grain, usable_cores()));
    parallel_tasks(parts, [&](unsigned part) { body(size * part / parts, size * (part + 1) / parts); });
}

void parallel_chunks(std::uint64_t size, std::uint64_t grain,
                     const std::function<void(std::uint64_t, std::uint64_t)>& body) {
    std::atomic<std::uint64_t> next = 0;
    parallel_ranges(size, grain, [&](std::uint64_t /*begin*/, std::uint64_t /*end*/) {
        try {
            for (std::uint64_t begin = 0; (begin = next.fetch_add(grain)) < size;) {
                body(begin, std::min(begin + grain, size));
            }
        } catch (...) {
            next = size;
            throw;
        }
    });
}

}  // namespace clsort
