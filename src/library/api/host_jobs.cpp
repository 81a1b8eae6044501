#include "api/host_jobs.hpp"

#include "api/last_path.hpp"
#include "base/text.hpp"
#include "jobs/job.hpp"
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

void do_on_host(const Settings& settings, const Request& request, const HostPointers& data) {
    const Algorithm chosen = settings.method.algorithm;
    const Algorithm algorithm = chosen == Algorithm::automatic ? Algorithm::host : chosen;
    const ResultCheck check{settings, Witness::reference, request, data};
    note_path(info(algorithm).name, info(algorithm).name);
    sort_without_device(algorithm, request, data);
    if (const auto fault = check.find_fault()) {
        throw Rejection{CLSORT_WRONG_RESULT, "{} gave a wrong result: {}", info(algorithm).name, *fault};
    }
}

void do_on_device(clsort_sorter& sorter, const Settings& settings, const Request& request, const HostPointers& data) {
    OpenDevice& device = sorter.device.open();
    std::unique_lock turn{device.host_mutex};
    const ResultCheck check{settings, Witness::host_sort, request, data};
    const std::shared_ptr<const PreparedJob> sort = device.host.sort(request, settings.method, data);
    device.host.trim(sorter.keeps_bytes);
    turn.unlock();
    if (!sort) {
        note_path("host", "host", "the job does not fit the device's memory");
        return;
    }
    note_path(sort->path_name, sort->operations, sort->fallback_reason);
    if (const auto fault = check.find_fault()) {
        device.engine.path_chooser().give_up(*sort, fmt::format("in a sort of {} keys, {}", request.count, *fault));
        const DeviceFacts& facts = device.engine.facts();
        throw Rejection{CLSORT_WRONG_RESULT,
                        "{} gave a wrong result on {} with its driver, {} {}: {}",
                        sort->operations,
                        facts.name,
                        facts.platform,
                        facts.driver,
                        *fault};
    }
}

/// Whether an algorithm, a local size or a tuning was named. A cap on memory alone does not count.
bool asks_for_kernels(const Method& method) {
    return method != Method{.memory_limit = method.memory_limit};
}

}  // namespace

void do_host_job(clsort_sorter& sorter, const Request& request, const HostPointers& data) {
    if (!sorter.named && sorter.controls.untouched()) {
        note_host_path();
        job_of(request).on_host(request, data);
        return;
    }
    const Settings settings = sorter.controls.settings();
    if (!info(settings.method.algorithm).on_host && (sorter.named || asks_for_kernels(settings.method))) {
        do_on_device(sorter, settings, request, data);
    } else {
        do_on_host(settings, request, data);
    }
}

}  // namespace clsort
