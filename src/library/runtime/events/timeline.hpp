#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/chain.hpp"

namespace clsort {

/// Runs sorts one after another on a queue, in order or not, so that they can share scratch. A sort whose wait list
/// fails does not run, and as far as drivers allow takes no other with it.
class Timeline {
public:
    /// Enqueues one sort. It may be called later, on another thread, and after the timeline is gone.
    using Work = std::function<void(Chain&)>;

    explicit Timeline(cl::CommandQueue queue);

    /// Callers of add() hold this, and so does all else that launches the same kernels.
    [[nodiscard]] std::mutex& launching() const { return shared_->launching; }

    /// Does not wait. If `done` is given, it is set to an event for the end. Returns the launches so far made.
    std::uint64_t add(const Work& work, std::vector<cl::Event> after, const Watcher& watcher, cl::Event* done);

    /// Whether a sort has failed since the last call. The caller holds launching().
    bool take_failure();

private:
    struct Shared {
        std::mutex launching;
        std::atomic<bool> failed = false;
    };

    /// Forgets the sorts that have ended, and gives what the next must wait for, beyond the queue's own order.
    std::vector<cl::Event> earlier_work();
    void add_behind_user_event(const Work& work, std::vector<cl::Event> after, cl::Event* done);

    cl::CommandQueue queue_;
    bool in_order_;
    cl::CommandQueue side_queue_;
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
    /// The events of each sort under way. PoCL 3 aborts if a command fails after its event was released.
    std::deque<std::vector<cl::Event>> under_way_;
};

}  // namespace clsort
