#include "runtime/events/timeline.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "os/thread.hpp"
#include "runtime/process.hpp"

namespace clsort {
namespace {

cl_int status_of(const cl::Event& event) {
    return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
}

/// Waits for each, and throws nothing. Some drivers' waits succeed whatever came of the event.
bool all_complete(const std::vector<cl::Event>& events) {
    bool all = true;
    for (const cl::Event& event : events) {
        cl_int status = CL_QUEUED;
        clWaitForEvents(1, &event());
        clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
        all = all && status == CL_COMPLETE;
    }
    return all;
}

/// Enqueues the work, and waits for it.
bool runs_well(const Timeline::Work& work, const cl::CommandQueue& queue, std::mutex& launching) {
    try {
        std::unique_lock lock{launching};
        Chain chain{queue};
        work(chain);
        lock.unlock();
        return all_complete({chain.completion()});
    } catch (const std::exception&) {
        clFinish(queue());
        return false;
    }
}

}  // namespace

Timeline::Timeline(cl::CommandQueue queue)
    : queue_{std::move(queue)},
      in_order_{(queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0} {}

// Each sort waits for the latest one that can still run. One that failed says nothing of those before it.
std::vector<cl::Event> Timeline::earlier_work() {
    const auto ended = [&](const std::vector<cl::Event>& events) {
        const cl_int status = events.empty() ? CL_COMPLETE : status_of(events.back());
        failed_ = failed_ || status < CL_COMPLETE;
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
    return std::exchange(failed_, false);
}

bool Timeline::is_gated(const std::vector<cl::Event>& after) {
    bool gated = false;
    for (std::size_t index = 0; index < after.size(); ++index) {
        const cl_int status = status_of(after[index]);
        if (status < CL_COMPLETE) {
            throw DeviceFailure{Fault::failure, "event {} of the wait list has failed, with status {}", index, status};
        }
        gated = gated || (status > CL_COMPLETE && after[index].getInfo<CL_EVENT_COMMAND_TYPE>() == CL_COMMAND_USER);
    }
    return gated;
}

std::uint64_t Timeline::add(FunctionRef<void(Chain&)> work, std::vector<cl::Event> after, const Watcher& watcher,
                            cl::Event* done) {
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
cl::Event Timeline::add_gated(const Work& work, const Work& instead, const std::vector<cl::Event>& after) {
    const cl::Context context = queue_.getInfo<CL_QUEUE_CONTEXT>();
    if (side_queue_() == nullptr) {
        side_queue_ = cl::CommandQueue{context, queue_.getInfo<CL_QUEUE_DEVICE>()};
    }
    std::vector<cl::Event> place = earlier_work();
    if (in_order_) {
        queue_.enqueueMarkerWithWaitList(nullptr, &place.emplace_back());
    }
    cl::UserEvent ended{context};
    const auto run = [=, side = side_queue_, launching = launching_, in_order = in_order_] {
        // Even `instead` waits for its place, since earlier commands may still use the arrays.
        const bool placed = all_complete(place) || !in_order;
        const bool ready = all_complete(after) && placed;
        if (const Visit visit; !ready || !runs_well(work, side, *launching)) {
            runs_well(instead, side, *launching);
        }
        clSetUserEventStatus(ended(), CL_COMPLETE);
    };
    try {
        const std::vector<cl::Event> held{ended};
        cl::Event marker;
        queue_.enqueueMarkerWithWaitList(&held, &marker);
        under_way_.push_back({marker});
        queue_.flush();
        os::start_thread(run);
    } catch (...) {
        all_complete(in_order_ ? std::vector<cl::Event>{} : place);
        clSetUserEventStatus(ended(), CL_COMPLETE);
        throw;
    }
    return ended;
}

}  // namespace clsort
