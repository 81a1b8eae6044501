#include "devices/measure/trial.hpp"

#include <algorithm>

#include "api/inspect.hpp"

namespace clsort {
namespace {

class HostTrial final : public Trial {
public:
    HostTrial(const Workload& workload, std::function<void(HostData&)> sort)
        : input_{workload.input}, data_{allocate_operands(workload.request)}, sort_{std::move(sort)} {}

    void restore() override {
        for_operands([](HostArray& to, const HostArray& from) { copy_bytes(to.data(), from.data(), from.bytes()); },
                     data_, input_);
    }
    void run() override { sort_(data_); }
    HostData take_result() override { return std::move(data_); }

private:
    const HostData& input_;
    HostData data_;
    std::function<void(HostData&)> sort_;
};

/// `spent_ms` counts restoring too, so that the whole measurement stays short.
bool enough(std::size_t runs, double spent_ms) {
    return runs >= 201 || (runs >= 9 && spent_ms > 30) || (runs >= 3 && spent_ms > 100) || spent_ms > 3000;
}

}  // namespace

Timing time_runs(const std::function<void()>& restore, const std::function<void()>& run,
                 std::optional<unsigned> repeats) {
    restore();
    const double warm_up_ms = time_ms(run);
    std::vector<double> times;
    double spent_ms = 0;
    while (repeats ? times.size() < *repeats : !enough(times.size(), spent_ms)) {
        spent_ms += time_ms(restore);
        times.push_back(time_ms(run));
        spent_ms += times.back();
    }
    std::sort(times.begin(), times.end());
    const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
    return {median, static_cast<unsigned>(times.size()), warm_up_ms};
}

Measurement measure(const Contender& contender, const Workload& workload, const Checker& checker,
                    std::optional<unsigned> repeats) {
    const std::unique_ptr<Trial> trial = contender.start(workload);
    const Timing timing = time_runs([&] { trial->restore(); }, [&] { trial->run(); }, repeats);
    const HostData result = trial->take_result();
    std::optional<std::string> fault;
    if (trial->notes.trespass) {
        fault = trial->notes.trespass;
    } else if (contender.sorts) {
        fault = checker.find_fault(result);
    } else if (!std::ranges::equal(result.keys.span(), workload.input.keys.span())) {
        fault = "the copy differs from its source";
    }
    // Some drivers finish compiling at the first launch.
    if (trial->notes.launches > 0) {
        trial->notes.build_ms += std::max(timing.warm_up_ms - timing.ms, 0.0);
    }
    return {contender.name, timing.ms, timing.repeats, fault, trial->notes};
}

std::unique_ptr<Trial> host_trial(const Workload& workload, std::function<void(HostData&)> sort) {
    return std::make_unique<HostTrial>(workload, std::move(sort));
}

}  // namespace clsort
