#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "engine/pieces/piece_sorter.hpp"
#include "runtime/process.hpp"

namespace clsort {

/// A device that is ready for jobs in its own memory and in the host's.
struct OpenDevice {
    template <class... Args>
    explicit OpenDevice(const cl::CommandQueue& queue, Args&&... engine_arguments)
        : engine{queue, std::forward<Args>(engine_arguments)...} {}

    Engine engine;
    std::mutex host_mutex;  ///< Sorts of host memory take turns. Nothing else waits for them.
    PieceSorter host{engine};
};

/// Holds a sorter's device, and opens no driver until the device is asked for. Threads may share it.
class DeviceSlot {
public:
    using Opener = std::function<std::unique_ptr<OpenDevice>()>;

    explicit DeviceSlot(Opener opener) : opener_{std::move(opener)} {}
    explicit DeviceSlot(std::unique_ptr<OpenDevice> device) : owned_{std::move(device)}, open_{owned_.get()} {}

    /// Waits for the driver if need be. After a failure, the next call tries again.
    OpenDevice& open() {
        claim_driver();
        if (open_ == nullptr) {
            const std::lock_guard lock{opening_};
            if (!owned_) {
                owned_ = opener_();
                open_ = owned_.get();
            }
        }
        return *open_;
    }

    /// Null until open() has succeeded.
    [[nodiscard]] OpenDevice* if_open() const { return open_; }

private:
    Opener opener_;
    std::mutex opening_;
    std::unique_ptr<OpenDevice> owned_;
    std::atomic<OpenDevice*> open_ = nullptr;
};

}  // namespace clsort
