#pragma once

#include <memory>
#include <vector>

#include "runtime/chain.hpp"

namespace clsort {

/// The status of the event of a job that was skipped.
inline constexpr cl_int skipped_status = CL_INVALID_ARG_VALUE;

/// An event for a job that may find its offsets or its live count bad, and then does nothing. No kernel can fail its
/// own event, so the caller gets a user event, which is set when the host has read the job's outcome.
class CheckedEvent : public std::enable_shared_from_this<CheckedEvent> {
public:
    using Shared = std::shared_ptr<CheckedEvent>;

    /// It also fails if any of the `earlier` ones does.
    CheckedEvent(cl_uint job_number, std::vector<Shared> earlier)
        : job_number_{job_number}, skipped_job_{~job_number}, earlier_{std::move(earlier)} {}

    /// Follows the job's last launch.
    void read_outcome(Chain& chain, const cl::Buffer& error_flag);
    /// Makes the caller's event. `end` is the queue's own, for after read_outcome().
    cl::Event publish(const cl::Event& end);

    /// Replaces each checked event that is still open by its queue's own, which a device can wait for without the
    /// host. Returns the replaced ones.
    static std::vector<Shared> bypass(std::vector<cl::Event>& events);
    /// If the event is a checked one, waits for its job and sets it, which is sooner than the driver's callback would.
    static void hasten(const cl::Event& event);

    /// Sets those whose jobs have ended.
    static void settle_ended();

private:
    /// Null unless the event is a checked one that is not yet set.
    static Shared find_open(cl_event event);
    static void CL_CALLBACK on_end(cl_event end, cl_int status, void* published);

    /// These two come once the job has ended, with that status.
    bool was_skipped();
    void settle(cl_int status);
    void settle_if_ended();

    cl_uint job_number_;
    cl_uint skipped_job_;
    std::vector<Shared> earlier_;
    cl::Event end_;
    cl::UserEvent published_;
};

}  // namespace clsort
