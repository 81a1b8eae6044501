// Shares work among threads. These fail only if the work does: without memory or threads, the caller does it all.
#pragma once

#include <cstdint>

#include "base/function_ref.hpp"

namespace clsort {

/// How many elements are worth a thread, if each takes a few nanoseconds.
inline constexpr std::uint64_t light_grain = 1 << 16;

/// The most threads that work at once, with the caller's: the usable cores, or the limit if that is less.
unsigned usable_threads();

/// 0 stands for the first limit, which is that of OMP_NUM_THREADS, if any.
void cap_threads(unsigned most);

/// While it lives, cores_for() gives this thread no helpers, since the others have work of their own.
class WorkingAlone {
public:
    WorkingAlone();
    WorkingAlone(const WorkingAlone&) = delete;
    WorkingAlone& operator=(const WorkingAlone&) = delete;
    ~WorkingAlone();

private:
    bool was_alone_;
};

/// How many threads to give `size` elements, if each should have about `grain` at least.
unsigned cores_for(std::uint64_t size, std::uint64_t grain);

/// Runs task(0) .. task(count - 1), on up to as many threads. Rethrows the first task's error, if any.
void parallel_tasks(unsigned count, FunctionRef<void(unsigned)> task);

/// Runs task(worker, index) for each index below `count`, which the workers take in rising order. After an error no
/// further call starts.
void parallel_claims(unsigned workers, std::uint64_t count, FunctionRef<void(unsigned, std::uint64_t)> task);

/// Covers [0, size) with calls of body(begin, end), one a core, for about `grain` elements at least.
void parallel_ranges(std::uint64_t size, std::uint64_t grain, FunctionRef<void(std::uint64_t, std::uint64_t)> body);

/// Covers [0, size) with calls of body(begin, end) for each `grain` elements, as parallel_claims() runs them.
void parallel_chunks(std::uint64_t size, std::uint64_t grain, FunctionRef<void(std::uint64_t, std::uint64_t)> body);

}  // namespace clsort
