#include "runtime/events/timeline.hpp"

#include <algorithm>
#include <thread>

#include "base/error.hpp"
#include "runtime/process.hpp"

namespace clsort {
namespace {

cl_int status_of(const cl::Event& event) {
    return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
}

/// Waits for each in turn, and stops at one that fails.
bool all_complete(const std::vector<cl::Event>& events) {
    return std::ranges::all_of(events, [](const cl::Event& event) {
        return clWaitForEvents(1, &event()) == CL_SUCCESS && status_of(event) == CL_COMPLETE;
    });
}

}  // namespace

Timeline::Timeline(cl::CommandQueue queue)
    : queue_{std::move(queue)},
      in_order_{(queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0} {}

// Each sort waits for the latest one that can still run. One that failed says nothing of those before it.
std::vector<cl::Event> Timeline::earlier_work() {
    const auto ended = [&](const std::vector<cl::Event>& events) {
        const cl_int status = events.empty() ? CL_COMPLETE : status_of(events.back());
        if (status < CL_COMPLETE) {
            shared_->failed = true;
        }
        return status <= CL_COMPLETE;
    };
    while (!under_way_.empty() && ended(under_way_.front())) {
        under_way_.pop_front();
    }
    while (!under_way_.empty() && ended(under_way_.back())) {
        under_way_.pop_back();
    }
    return in_order_ || under_way_.empty() ? std::vector<cl::Event>{} : std::vector{under_way_.back().back()};
}

bool Timeline::take_failure() {
    earlier_work();
    return shared_->failed.exchange(false);
}

std::uint64_t Timeline::add(const Work& work, std::vector<cl::Event> after, const Watcher& watcher, cl::Event* done) {
    bool gated = false;
    for (std::size_t index = 0; index < after.size(); ++index) {
        const cl_int status = status_of(after[index]);
        if (status < CL_COMPLETE) {
            throw DeviceFailure{Fault::failure, "event {} of the wait list has failed, with status {}", index, status};
        }
        gated = gated || (status > CL_COMPLETE && after[index].getInfo<CL_EVENT_COMMAND_TYPE>() == CL_COMMAND_USER);
    }
    if (gated) {
        add_behind_user_event(work, std::move(after), done);
        return 0;
    }
    for (const cl::Event& earlier : earlier_work()) {
        after.push_back(earlier);
    }
    // An event adds about a third to the cost of a launch, so most sorts on an in-order queue get none.
    const bool tracked = !in_order_ || !after.empty() || !under_way_.empty();
    Chain chain{queue_, std::move(after), tracked ? &under_way_.emplace_back() : nullptr, watcher};
    work(chain);
    if (done != nullptr) {
        *done = chain.completion();
    }
    return chain.launches();
}

// When a user event fails, PoCL fails all that is queued behind it, and Intel's runtime skips one kernel and runs the
// rest. So the driver is not told of the event. A thread waits for it and then sorts on another queue, while the
// caller's queue is held by an event that never fails.
void Timeline::add_behind_user_event(const Work& work, std::vector<cl::Event> after, cl::Event* done) {
    const cl::Context context = queue_.getInfo<CL_QUEUE_CONTEXT>();
    if (side_queue_() == nullptr) {
        side_queue_ = cl::CommandQueue{context, queue_.getInfo<CL_QUEUE_DEVICE>()};
    }
    const std::vector<cl::Event> earlier = earlier_work();
    if (in_order_) {
        queue_.enqueueMarkerWithWaitList(nullptr, &after.emplace_back());
    }
    cl::UserEvent outcome{context};
    cl::UserEvent release{context};
    const auto run = [=, side = side_queue_, shared = shared_] {
        bool sorted = false;
        try {
            if (all_complete(after)) {
                all_complete(earlier);
                const Visit visit;
                std::unique_lock lock{shared->launching};
                Chain chain{side};
                work(chain);
                lock.unlock();
                sorted = all_complete({chain.completion()});
            }
        } catch (const std::exception&) {
            clFinish(side());
        }
        if (!sorted) {
            shared->failed = true;
        }
        clSetUserEventStatus(outcome(), sorted ? CL_COMPLETE : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        if (!earlier.empty()) {
            clWaitForEvents(1, &earlier.front()());
        }
        clSetUserEventStatus(release(), CL_COMPLETE);
    };
    try {
        const std::vector<cl::Event> held{release};
        cl::Event marker;
        queue_.enqueueMarkerWithWaitList(&held, &marker);
        under_way_.push_back({marker});
        queue_.flush();
        std::thread{run}.detach();
    } catch (...) {
        all_complete(earlier);
        clSetUserEventStatus(release(), CL_COMPLETE);
        throw;
    }
    if (done != nullptr) {
        *done = outcome;
    }
}

}  // namespace clsort
