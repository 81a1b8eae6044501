#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "base/function_ref.hpp"
#include "runtime/chain.hpp"

namespace clsort {

/// Runs sorts one after another on a queue, in order or not, so that they can share scratch.
class Timeline {
public:
    /// Enqueues one sort. It may be called later, on another thread, and after the timeline is gone.
    using Work = std::function<void(Chain&)>;

    explicit Timeline(cl::CommandQueue queue);

    /// Callers of add() hold this, and so does all else that launches the same kernels.
    [[nodiscard]] std::mutex& launching() const { return *launching_; }

    /// Whether a user event that is still open is among these. It throws if one of them has failed.
    static bool is_gated(const std::vector<cl::Event>& after);

    /// Does not wait. If `done` is given, it is set to an event for the end. Returns the launches so far made.
    std::uint64_t add(FunctionRef<void(Chain&)> work, std::vector<cl::Event> after, const Watcher& watcher,
                      cl::Event* done);

    /// The same for a wait list that is gated. If one of its events fails, or the work does, `instead` runs. The event
    /// that it returns completes either way, and no other command is harmed.
    cl::Event add_gated(const Work& work, const Work& instead, const std::vector<cl::Event>& after);

    /// Whether the driver has failed a sort since the last call. The caller holds launching().
    bool take_failure();

private:
    /// Forgets the sorts that have ended, and gives what the next must wait for, beyond the queue's own order.
    std::vector<cl::Event> earlier_work();

    cl::CommandQueue queue_;
    bool in_order_;
    cl::CommandQueue side_queue_;
    std::shared_ptr<std::mutex> launching_ = std::make_shared<std::mutex>();
    bool failed_ = false;
    /// The events of each sort under way. PoCL 3 aborts if a command fails after its event was released.
    std::deque<std::vector<cl::Event>> under_way_;
};

}  // namespace clsort
