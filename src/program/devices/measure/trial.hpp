#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "api/inspect.hpp"
#include "devices/check.hpp"

namespace clsort {

/// One input, as every contender gets it.
struct Workload {
    Request request;
    const HostData& input;
    bool host_to_host = false;  ///< The clock covers the transfers too.
    bool profile = false;       ///< Time each kernel as well.
    bool row_calls = false;     ///< clsort is called once for each row.
};

/// Time that one kernel took.
struct KernelTime {
    std::string kernel;
    double ms;
};

/// What a trial knows of itself.
struct TrialNotes {
    std::string path;  ///< As clsort_last_path() gives it.
    std::string ran;   ///< As clsort_last_algorithm() does.
    std::uint64_t launches = 0;
    double build_ms = 0;
    double upload_ms = 0;
    double download_ms = 0;
    std::vector<KernelTime> profile;
    Engine::Tally tally;                  ///< Of the run that is profiled.
    std::uint64_t displaced = 0;          ///< Pairs that an unstable sort left out of order among equal keys.
    std::optional<std::string> trespass;  ///< Makes the result wrong, whatever its keys.
};

/// One contender, set up for one workload.
class Trial {
public:
    virtual ~Trial() = default;

    /// Puts the unsorted input back.
    virtual void restore() = 0;

    /// Sorts, and returns when that is complete. Only this is timed.
    virtual void run() = 0;

    /// Hands over the last run's result. Called once, last.
    virtual HostData take_result() = 0;

    TrialNotes notes;
};

struct Contender {
    std::string name;
    /// Throws a Refusal for a workload that it cannot take.
    std::function<std::unique_ptr<Trial>(const Workload&)> start;
    /// Peers of one family are compared with clsort by the fastest of them. Empty for clsort's own.
    std::string family{};
    /// False for the plain copy, whose result must equal its input.
    bool sorts = true;
};

struct Measurement {
    std::string name;
    double ms = 0;  ///< The median.
    unsigned repeats = 0;
    std::optional<std::string> fault;
    TrialNotes notes;

    [[nodiscard]] double keys_per_second(std::uint64_t count) const {
        return ms > 0 ? static_cast<double>(count) / ms * 1e3 : 0;
    }
};

/// Milliseconds that `work` takes.
template <class Work>
double time_ms(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    std::forward<Work>(work)();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct Timing {
    double ms;  ///< The median.
    unsigned repeats;
    double warm_up_ms;
};

/// Warms up, then times `repeats` runs, each after a restore. Without `repeats` quick work runs many times and slow
/// work few.
Timing time_runs(const std::function<void()>& restore, const std::function<void()>& run,
                 std::optional<unsigned> repeats);

/// Times a contender, and checks its last result.
Measurement measure(const Contender& contender, const Workload& workload, const Checker& checker,
                    std::optional<unsigned> repeats);

/// A contender that sorts host memory with `sort`.
std::unique_ptr<Trial> host_trial(const Workload& workload, std::function<void(HostData&)> sort);

}  // namespace clsort
