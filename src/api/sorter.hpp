#pragma once

#include <clsort/clsort.h>

#include <mutex>
#include <utility>

#include "algorithms/host_sorter.hpp"

/// What the C interface's handle points to. The console program makes one itself, for the settings that only it has.
struct clsort_sorter {
    template <class... Args>
    explicit clsort_sorter(const cl::CommandQueue& queue, Args&&... engine_arguments)
        : engine{queue, std::forward<Args>(engine_arguments)...} {}

    std::mutex mutex;
    clsort::Engine engine;
    clsort::HostSorter host{engine};
    clsort::Method method;
};
