#include "runtime/events/checked_event.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "model/records.hpp"

namespace clsort {
namespace {

/// The checked events that are not yet set. It is never destroyed, because drivers' threads may outlive the statics.
struct OpenEvents {
    std::mutex mutex;
    std::map<cl_event, CheckedEvent::Shared> by_handle;
};

OpenEvents& open_events() {
    static auto* const one = new OpenEvents;
    return *one;
}

}  // namespace

void CheckedEvent::read_outcome(Chain& chain, const cl::Buffer& error_flag) {
    chain.read({error_flag, device::SKIPPED_JOB}, skipped_job_);
}

cl::Event CheckedEvent::publish(const cl::Event& end) {
    end_ = end;
    published_ = cl::UserEvent{end.getInfo<CL_EVENT_CONTEXT>()};
    std::unique_lock lock{open_events().mutex};
    open_events().by_handle[published_()] = shared_from_this();
    lock.unlock();
    try {
        end_.setCallback(CL_COMPLETE, on_end, published_());
    } catch (const cl::Error& error) {
        settle(error.err());
        throw;
    }
    return published_;
}

CheckedEvent::Shared CheckedEvent::find_open(cl_event event) {
    const std::lock_guard lock{open_events().mutex};
    const auto found = open_events().by_handle.find(event);
    return found != open_events().by_handle.end() ? found->second : nullptr;
}

// By now the event may be set and gone, and another may have its handle.
void CheckedEvent::on_end(cl_event end, cl_int status, void* published) {
    if (const Shared open = find_open(static_cast<cl_event>(published)); open && open->end_() == end) {
        open->settle(status);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each event passes here once with its earlier ones.
bool CheckedEvent::was_skipped() {
    for (const Shared& earlier : std::exchange(earlier_, {})) {
        skipped_job_ = earlier->was_skipped() ? job_number_ : skipped_job_;
    }
    return skipped_job_ == job_number_;
}

void CheckedEvent::settle(cl_int status) {
    std::unique_lock lock{open_events().mutex};
    if (open_events().by_handle.erase(published_()) > 0) {
        status = status == CL_COMPLETE && was_skipped() ? skipped_status : status;
        lock.unlock();
        clSetUserEventStatus(published_(), status);
    }
}

void CheckedEvent::settle_if_ended() {
    if (const cl_int status = end_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); status <= CL_COMPLETE) {
        settle(status);
    }
}

std::vector<CheckedEvent::Shared> CheckedEvent::bypass(std::vector<cl::Event>& events) {
    std::vector<Shared> replaced;
    for (cl::Event& event : events) {
        if (const Shared open = find_open(event())) {
            event = replaced.emplace_back(open)->end_;
        }
    }
    return replaced;
}

void CheckedEvent::hasten(const cl::Event& event) {
    if (const Shared open = find_open(event())) {
        clWaitForEvents(1, &open->end_());
        open->settle_if_ended();
    }
}

void CheckedEvent::settle_ended() {
    std::unique_lock lock{open_events().mutex};
    const auto all = open_events().by_handle;
    lock.unlock();
    for (const auto& each : all) {
        each.second->settle_if_ended();
    }
}

}  // namespace clsort
