#pragma once

#include <clsort/clsort.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "engine/host_sorter.hpp"

namespace clsort {

struct Settings {
    Method method;
    bool check_results = false;
};

/// A sorter's options, which any thread may read or change.
class Controls {
public:
    [[nodiscard]] Settings settings() const {
        if (untouched()) {
            return {};
        }
        const std::lock_guard lock{mutex_};
        return settings_;
    }

    template <class Change>
    void change(Change change) {
        const std::lock_guard lock{mutex_};
        change(settings_);
        untouched_ = settings_.method == Method{} && !settings_.check_results;
    }

    /// Whether all have their defaults.
    [[nodiscard]] bool untouched() const { return untouched_; }

private:
    mutable std::mutex mutex_;
    Settings settings_;
    std::atomic<bool> untouched_ = true;
};

}  // namespace clsort

/// What the C interface's handle points to. The program's lessons and measurements look inside, for the engine.
struct clsort_sorter {
    template <class... Args>
    explicit clsort_sorter(const cl::CommandQueue& queue, Args&&... engine_arguments)
        : engine{queue, std::forward<Args>(engine_arguments)...} {}

    clsort::Engine engine;
    clsort::Controls controls;
    /// Whether the caller chose its device or has its queue, and so expects even small jobs to run there.
    std::atomic<bool> named = true;
    std::mutex host_mutex;  ///< Sorts of host memory take turns. Nothing else waits for them.
    clsort::HostSorter host{engine};
};
