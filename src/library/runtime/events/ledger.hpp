// No event of ours fails, since OpenCL lets a driver give up a queue on which one has. So what goes wrong with a job
// after it was enqueued is kept here, until the caller has been told.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "model/rejection.hpp"
#include "runtime/events/fault_notes.hpp"

namespace clsort {

/// What went wrong with a job.
struct Mishap {
    clsort_status status;
    std::string text;
    bool told = false;
};

/// What becomes of one job.
struct Outcome {
    cl_uint number = 0;  ///< Among its sorter's jobs.
    std::string_view name;
    std::uint64_t count = 0;
    std::shared_ptr<FaultNote> note;  ///< Null if kernels can find no fault in it.
    /// The jobs of its wait list that could still go wrong when it was enqueued.
    std::vector<std::shared_ptr<Outcome>> awaited;
    std::atomic<bool> not_run = false;
    cl::Event end;

    // Once it has ended.
    std::shared_ptr<Mishap> mishap;
    bool inherited = false;  ///< The mishap is that of an awaited job.
};

/// The outcomes of one sorter's jobs that can go wrong. Threads may share it.
class Ledger {
public:
    /// A sorter's hold on a new ledger. The ledger lasts longer while an event may still be asked.
    class Holder {
    public:
        Holder();
        Holder(const Holder&) = delete;
        Holder& operator=(const Holder&) = delete;
        ~Holder();

        Ledger* operator->() const { return ledger_.get(); }

    private:
        std::shared_ptr<Ledger> ledger_;
    };

    /// Throws what went wrong with the job of this event, which has ended, or with one that it waited for.
    static void report_for_event(const cl::Event& event);

    /// Forgets what nobody can ask any more of sorters that are gone.
    static void tidy() noexcept;

    /// The jobs of these events that may still go wrong.
    std::vector<std::shared_ptr<Outcome>> find_under_way(const std::vector<cl::Event>& events);

    void add(std::shared_ptr<Outcome> outcome);

    /// Throws what is known to have gone wrong, if the caller has not been told. It does not wait.
    void report_untold();

    /// Throws what has gone wrong since the last call, unless report_untold() has, and with it the driver's failure.
    void report_all(bool command_failed);

private:
    // These need the lock.
    void settle();
    void settle(const std::shared_ptr<Outcome>& ended);
    void forget_dropped_events();
    void report(const cl::Event& event);

    std::mutex mutex_;
    std::deque<std::shared_ptr<Outcome>> under_way_;
    std::vector<std::shared_ptr<Outcome>> failed_;     ///< While the caller holds their events.
    std::vector<std::shared_ptr<Mishap>> unfinished_;  ///< For report_all().
};

}  // namespace clsort
