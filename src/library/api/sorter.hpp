#pragma once

#include <clsort/clsort.h>

#include <mutex>
#include <utility>

#include "engine/host_sorter.hpp"

/// What the C interface's handle points to. The program's lessons and measurements look inside, for the engine.
struct clsort_sorter {
    template <class... Args>
    explicit clsort_sorter(const cl::CommandQueue& queue, Args&&... engine_arguments)
        : engine{queue, std::forward<Args>(engine_arguments)...} {}

    struct Settings {
        clsort::Method method;
        bool check_results = false;
    };

    [[nodiscard]] Settings settings() const {
        const std::lock_guard lock{settings_mutex_};
        return settings_;
    }

    template <class Change>
    void change_settings(Change change) {
        const std::lock_guard lock{settings_mutex_};
        change(settings_);
    }

    clsort::Engine engine;
    std::mutex host_mutex;  ///< Sorts of host memory take turns. Nothing else waits for them.
    clsort::HostSorter host{engine};

private:
    mutable std::mutex settings_mutex_;
    Settings settings_;
};
