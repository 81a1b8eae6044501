#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "api/device_slot.hpp"
#include "api/job_times.hpp"

namespace clsort {

/// When a GPU is worth opening.
struct TakeoverTerms {
    double open_seconds = 0.5;   ///< What it would have saved so far, before its driver is opened.
    double build_seconds = 0.1;  ///< The same for each further kind of job, before its kernels are built.
    /// A guess at a job's time on a GPU: a fixed part, and the copies both ways. It is hopeful, since both
    /// sides are timed afterwards.
    double call_seconds = 200e-6;
    double bytes_a_second = 16e9;
    bool gpus_only = true;
};

/// Chooses between the host's cores and a GPU, for jobs in host memory whose caller named neither. It opens the GPU,
/// and builds and tries its kernels, on a thread of its own. No call waits for that thread or for another caller.
class Takeover : public std::enable_shared_from_this<Takeover> {
public:
    struct Choice {
        OpenDevice* device = nullptr;  ///< Null for the host.
        std::string reason;
    };

    explicit Takeover(std::shared_ptr<DeviceSlot> slot, TakeoverTerms terms = {})
        : slot_{std::move(slot)}, terms_{terms} {}

    Choice choose(const Request& request);

    /// Takes note of a job that is done, and starts to prepare the GPU if that would have paid by now.
    void note(const Request& request, JobTimes::Side side, double seconds);

    /// The GPU lacks some kernel for this job. Jobs like it stay on the host until building that would have paid.
    void note_unprepared(const Request& request);

    /// Jobs like this one stay on the host from now on.
    void note_failure(const Request& request, const std::string& why);

private:
    struct Record {
        JobTimes times;
        double missed_seconds = 0;  ///< What the GPU would have saved, by the terms' guess.
        bool prepared = false;
        std::string failure;
    };
    /// The job, the sizes of its key and value, whether it has segments or a second array, and its count's bits.
    using Kind = std::tuple<std::uint32_t, std::string_view, unsigned, bool, bool, int>;

    Record& record_of(const Request& request);
    void start_preparing(const Request& request);
    void prepare(const Request& request);

    std::shared_ptr<DeviceSlot> slot_;
    TakeoverTerms terms_;
    std::mutex mutex_;  ///< For all below. Callers only try it: the child of a fork may find it held for good.
    std::map<Kind, Record> records_;
    double missed_seconds_ = 0;  ///< Of all kinds.
    bool preparing_ = false;
    std::string no_gpu_;  ///< Why there will be none. Empty while there may be one.
};

}  // namespace clsort
