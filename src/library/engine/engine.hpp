#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "engine/path_chooser.hpp"
#include "runtime/events/ledger.hpp"
#include "runtime/events/timeline.hpp"
#include "runtime/pool.hpp"

namespace clsort {

/// Sorts on one queue's device, and keeps its programs and scratch between sorts. Its sorts run one after another,
/// whether or not the queue is in order. Threads may share it, apart from memory(), fences() and watch(): it holds no
/// lock while it builds or waits.
class Engine {
public:
    explicit Engine(const cl::CommandQueue& queue, std::filesystem::path kernel_dir = {});

    /// Plans as if the device were as `facts` says, which must claim no more than it has.
    Engine(const cl::CommandQueue& queue, DeviceFacts facts, std::filesystem::path kernel_dir);

    /// Refuses what prepare() would refuse, but builds and allocates nothing. Returns the scratch.
    Scratch check(const Request& request, const Method& method) { return path_chooser_.check(request, method); }

    /// Plans the sort, and builds and tries its kernels, or refuses with the reason.
    std::shared_ptr<const PreparedJob> prepare(const Request& request, const Method& method);

    /// Allocates this much scratch now, and waits until the device really has it.
    void hold(const Scratch& scratch, const Method& method);

    /// Buffers for copies of host data, leaving room for `scratch`.
    std::vector<cl::Buffer> staging(std::span<const std::uint64_t> sizes, std::uint64_t scratch, const Method& method);

    /// The host tests what lies in its own memory, so finish() should not tell of that again.
    enum class Faults { reported, ignored };

    /// Sorts after these events, without waiting. If `done` is given, it is set to an event for the end.
    std::shared_ptr<const PreparedJob> enqueue(const Request& request, const Method& method, const DeviceData& data,
                                               std::vector<cl::Event> after = {}, cl::Event* done = nullptr,
                                               Faults faults = Faults::reported);

    /// Waits for the queue, and throws what went wrong with the sorts since the last call.
    void finish();

    /// Throws what is known to have gone wrong with an enqueued sort, if nothing has told the caller.
    void report_untold() { ledger_->report_untold(); }

    /// Allocates what a sort that may be faulty needs for its report.
    void hold_notes() { notes_->take(); }

    /// Frees the device memory that is kept between sorts, if it is more than this.
    void trim(std::uint64_t most_bytes);

    /// The most that may be allocated.
    [[nodiscard]] std::uint64_t allowance(const Method& method) const;

    [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
    [[nodiscard]] cl::CommandQueue& queue() { return queue_; }
    [[nodiscard]] Memory& memory() { return memory_; }
    [[nodiscard]] Programs& programs() { return programs_; }
    [[nodiscard]] PathChooser& path_chooser() { return path_chooser_; }

    /// These stand only where there is a folder of edited kernels.
    [[nodiscard]] Fences& fences() { return fences_; }

    /// Of all sorts so far.
    [[nodiscard]] std::uint64_t launches() const { return launches_; }

    /// The tiles that the sample sort put in order in local memory, and those whose first order was wrong.
    struct Tally {
        std::uint64_t tiles = 0;
        std::uint64_t repaired = 0;
    };

    /// Calls `on_launch` after each launch that `work` has this engine enqueue, and waits for them.
    Tally watch(const std::function<void(const Step&)>& on_launch, const std::function<void()>& work);

    /// If set before the first sort, it hears of each job for which a faster path has failed.
    std::function<void(const PreparedJob&)> on_fallback;

private:
    /// Makes the pool hold this scratch.
    void fit(const Scratch& scratch, const Method& method);

    /// Starts the count of jobs, with flags in which none has a fault.
    void reset_flags();

    Ledger::Holder ledger_;  ///< It goes last, when the rest has let go of its events.
    cl::CommandQueue queue_;
    DeviceFacts facts_;
    std::shared_ptr<FaultNotes> notes_ = std::make_shared<FaultNotes>(queue_, facts_);
    Programs programs_;
    Fences fences_{queue_};
    Memory memory_;
    Timeline timeline_{queue_};  ///< Its lock guards the pools too.
    Pool scratch_{memory_};
    Pool staging_{memory_};
    PathChooser path_chooser_{{programs_, timeline_.launching(), [this](std::uint64_t bytes) { trim(bytes); }}};
    cl::Buffer error_flag_;
    cl::Buffer ignored_flag_;

    cl_uint job_number_ = 0;  ///< Of the latest.
    std::atomic<std::uint64_t> launches_ = 0;
    Watcher watcher_;
};

/// Runs an algorithm of the host, or refuses with the reason. The count must be known, and the input right.
void sort_without_device(Algorithm algorithm, const Request& request, const HostPointers& data);

}  // namespace clsort
