#pragma once

#include <clsort/clsort.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "api/device_slot.hpp"

namespace clsort {

struct Settings {
    Method method;
    bool check_results = false;
    bool puts_back = true;  ///< The input, after a wrong result.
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
    /// On a queue. The other arguments are the engine's.
    template <class... Args>
    explicit clsort_sorter(const cl::CommandQueue& queue, Args&&... engine_arguments)
        : device{std::make_unique<clsort::OpenDevice>(queue, std::forward<Args>(engine_arguments)...)}, named{true} {}

    /// On a device that is opened when a job needs it.
    explicit clsort_sorter(clsort::DeviceSlot::Opener opener, std::uint64_t keeps = clsort::uncapped)
        : device{std::move(opener)}, keeps_bytes{keeps} {}

    /// Opens the device if need be.
    [[nodiscard]] clsort::Engine& engine() const { return device.open().engine; }

    mutable clsort::DeviceSlot device;
    clsort::Controls controls;
    /// Whether the caller chose its device or has its queue, and so expects every job to run there.
    std::atomic<bool> named = false;
    std::uint64_t keeps_bytes = clsort::uncapped;  ///< The most memory that it holds between jobs in host memory.
};
