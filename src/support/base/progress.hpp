#pragma once

#include <atomic>
#include <cstdint>

namespace clsort {

/// How far a long job has come. Workers add to it, and another thread may watch.
struct Progress {
    std::atomic<const char*> stage = "";
    std::atomic<std::uint64_t> done = 0;
    std::atomic<std::uint64_t> total = 0;  ///< 0 if it is not known.

    void begin(const char* name, std::uint64_t amount = 0) {
        done = 0;
        total = amount;
        stage = name;
    }
};

}  // namespace clsort
