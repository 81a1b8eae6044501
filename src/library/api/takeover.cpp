#include "api/takeover.hpp"

#include <bit>
#include <thread>

#include "base/text.hpp"
#include "jobs/job.hpp"
#include "os/signals.hpp"
#include "os/system.hpp"

namespace clsort {
namespace {

std::uint64_t bytes_copied(const Request& request) {
    std::uint64_t bytes = 0;
    for_operands([&](const Use& use) { bytes += use.bytes() * ((use.read ? 1 : 0) + (use.written ? 1 : 0)); },
                 operands_of(request));
    return bytes;
}

/// Runs `work`, and gives the first line of what it threw, or nothing.
template <class Work>
std::string failure_of(Work work) {
    try {
        work();
        return "";
    } catch (const cl::Error& error) {
        return describe(error);
    } catch (const std::exception& error) {
        return split(error.what(), "\n").front();
    }
}

}  // namespace

Takeover::Record& Takeover::record_of(const Request& request) {
    return records_[Kind{request.job, request.type.name, request.value_bytes, request.is_segmented(), request.apart,
                         std::bit_width(request.count)}];
}

Takeover::Choice Takeover::choose(const Request& request) {
    if (driver_lost_to_fork()) {
        return {nullptr, "drivers do not survive a fork"};
    }
    const std::unique_lock lock{mutex_, std::try_to_lock};
    if (!lock) {
        return {nullptr, "another thread was using the sorter"};
    }
    const Record& record = record_of(request);
    if (!no_gpu_.empty() || !record.failure.empty()) {
        return {nullptr, no_gpu_.empty() ? "the GPU failed at such a job: " + record.failure : no_gpu_};
    }
    if (!record.prepared) {
        return {nullptr, preparing_ ? "a GPU is being prepared" : "the work so far would not repay preparing a GPU"};
    }
    const JobTimes::Side side = record.times.next(request.count);
    const char* name = side == JobTimes::Side::host ? "host" : "GPU";
    return {side == JobTimes::Side::host ? nullptr : slot_->if_open(),
            side == record.times.faster() ? fmt::format("the {} has been faster at such jobs", name)
                                          : fmt::format("the {} is being timed at such jobs", name)};
}

void Takeover::note(const Request& request, JobTimes::Side side, double seconds) {
    const std::unique_lock lock{mutex_, std::try_to_lock};
    if (!lock || !no_gpu_.empty() || driver_lost_to_fork()) {
        return;
    }
    Record& record = record_of(request);
    record.times.note(side, seconds, request.count);
    const double saving =
        seconds - terms_.call_seconds - static_cast<double>(bytes_copied(request)) / terms_.bytes_a_second;
    if (record.prepared || !record.failure.empty() || saving <= 0) {
        return;
    }
    record.missed_seconds += saving;
    missed_seconds_ += saving;
    if (!preparing_ && missed_seconds_ >= terms_.open_seconds && record.missed_seconds >= terms_.build_seconds) {
        start_preparing(request);
    }
}

void Takeover::note_unprepared(const Request& request) {
    const std::lock_guard lock{mutex_};
    record_of(request).prepared = false;
}

void Takeover::note_failure(const Request& request, const std::string& why) {
    const std::lock_guard lock{mutex_};
    record_of(request).failure = why;
}

void Takeover::start_preparing(const Request& request) {
    // From here on the child of a fork leaves the driver alone, and a process that exits waits for the thread.
    claim_driver();
    os::keep_library_loaded();
    auto work = [self = shared_from_this(), visit = std::make_unique<Visit>(), request]() mutable {
        self->prepare(request);
        // If the sorter is gone, this closes the device, which must happen within the visit.
        self.reset();
    };
    // The thread inherits this, so that Ctrl-C goes to the caller's threads.
    const os::InterruptsHeld held;
    no_gpu_ = failure_of([&] { std::thread{std::move(work)}.detach(); });
    preparing_ = no_gpu_.empty();
}

void Takeover::prepare(const Request& request) {
    std::string no_gpu = failure_of([&] {
        hold_exit_from_any_thread();
        const DeviceFacts& facts = slot_->open().engine.facts();
        if (terms_.gpus_only && (facts.kind == DeviceKind::cpu || facts.emulated)) {
            throw Failure{Fault::no_device, "the best device is {}", facts.name};
        }
    });
    const std::string failure = !no_gpu.empty() ? "" : failure_of([&] {
        hold_exit_from_any_thread();
        slot_->open().engine.prepare(request, {.building = Building::until_exit});
    });
    const std::lock_guard lock{mutex_};
    no_gpu_ = no_gpu.empty() ? "" : "there is no GPU: " + no_gpu;
    Record& record = record_of(request);
    record.prepared = no_gpu.empty() && failure.empty();
    record.failure = failure;
    record.missed_seconds = 0;
    preparing_ = false;
}

}  // namespace clsort
