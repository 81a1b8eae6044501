#include "api/host_jobs.hpp"

#include <chrono>

#include "api/small_jobs.hpp"
#include "base/text.hpp"
#include "model/rejection.hpp"
#include "trial/audit.hpp"

namespace clsort {
namespace {

/// For CLSORT_OPTION_CHECK_RESULTS. After a wrong result it puts the input back.
class ResultCheck {
public:
    ResultCheck(const Settings& settings, Witness witness, const Request& request, const HostPointers& data) {
        if (settings.check_results && settings.puts_back) {
            backup_.take(request, data, data);
        }
        if (settings.check_results) {
            audit_.emplace(request, data, witness);
        }
    }

    [[nodiscard]] std::optional<std::string> find_fault() const {
        auto fault = audit_ ? audit_->find_fault() : std::nullopt;
        if (fault) {
            backup_.restore();
        }
        return fault;
    }

private:
    Backup backup_;
    std::optional<Audit> audit_;
};

template <class Work>
double seconds_for(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

class HostJob {
public:
    HostJob(clsort_sorter& sorter, const Request& request, const HostPointers& data, PathTaken& path)
        : sorter_{sorter}, settings_{sorter.controls.settings()}, request_{request}, data_{data}, path_{path} {}

    void run() {
        if (info(settings_.method.algorithm).on_host) {
            on_host(settings_.method.algorithm);
        } else if (sorter_.named || settings_.method != Method{}) {
            OpenDevice& device = sorter_.device->open();
            on_device(device, std::unique_lock{device.host_mutex});
        } else if (is_small(request_)) {
            on_host(Algorithm::host);
        } else {
            where_it_is_faster();
        }
    }

private:
    // These two return the time of the job itself, without any check.
    double on_host(Algorithm algorithm, const std::string& reason = "") {
        const ResultCheck check{settings_, Witness::reference, request_, data_};
        const double seconds = seconds_for([&] { sort_without_device(algorithm, request_, data_); });
        path_ = {std::string{info(algorithm).name}, reason};
        if (const auto fault = check.find_fault()) {
            throw Rejection{CLSORT_WRONG_RESULT, "{} gave a wrong result: {}", info(algorithm).name, *fault};
        }
        return seconds;
    }

    double on_device(OpenDevice& device, std::unique_lock<std::mutex> turn) {
        const ResultCheck check{settings_, Witness::host_sort, request_, data_};
        std::shared_ptr<const PreparedSort> sort;
        const double seconds = seconds_for([&] {
            sort = device.host.sort(request_, settings_.method, data_);
            device.host.trim(sorter_.keeps_bytes);
        });
        turn.unlock();
        if (!sort) {
            path_ = {"host", "the job does not fit the device's memory"};
            return seconds;
        }
        path_ = {sort->path, sort->fallback_reason};
        if (const auto fault = check.find_fault()) {
            device.engine.path_chooser().give_up(*sort,
                                                 fmt::format("in a sort of {} keys, {}", request_.count, *fault));
            const DeviceFacts& facts = device.engine.facts();
            throw Rejection{CLSORT_WRONG_RESULT,
                            "{} gave a wrong result on {} with its driver, {} {}: {}",
                            sort->path,
                            facts.name,
                            facts.platform,
                            facts.driver,
                            *fault};
        }
        return seconds;
    }

    /// Returns nothing if the GPU did the job, and otherwise why the host must. The input is then as it was.
    std::optional<std::string> offer_to(OpenDevice& device, Takeover& takeover) {
        std::unique_lock turn{device.host_mutex, std::try_to_lock};
        if (!turn) {
            return "another thread was using the GPU";
        }
        std::string failure;
        try {
            settings_.method.building = Building::never;
            takeover.note(request_, JobTimes::Side::device, on_device(device, std::move(turn)));
            return std::nullopt;
        } catch (const NotBuilt&) {
            takeover.note_unprepared(request_);
            return "the GPU lacks kernels for this job";
        } catch (const cl::Error& error) {
            failure = describe(error);
        } catch (const std::exception& error) {
            failure = error.what();
        }
        takeover.note_failure(request_, failure);
        return "the GPU failed at this job: " + failure;
    }

    void where_it_is_faster() {
        Takeover& takeover = *sorter_.takeover;
        const Takeover::Choice choice = takeover.choose(request_);
        if (const auto reason = choice.device != nullptr ? offer_to(*choice.device, takeover) : choice.reason) {
            takeover.note(request_, JobTimes::Side::host, on_host(Algorithm::host, *reason));
        } else {
            path_.reason += (path_.reason.empty() ? "" : "\n") + choice.reason;
        }
    }

    clsort_sorter& sorter_;
    Settings settings_;
    const Request& request_;
    const HostPointers& data_;
    PathTaken& path_;
};

}  // namespace

void do_host_job(clsort_sorter& sorter, const Request& request, const HostPointers& data, PathTaken& path) {
    HostJob{sorter, request, data, path}.run();
}

}  // namespace clsort
