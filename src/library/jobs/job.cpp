#include "jobs/job.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "ops/driver.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

class IdleDriver final : public Driver {
public:
    explicit IdleDriver(const BuildContext& /*context*/) {}
    void enqueue(Chain& /*chain*/, const DeviceData& /*data*/, Arena /*arena*/) override {}
};

const Operation& operation_for(const Problem& problem) {
    static constexpr Operation idle{nullptr, [](const Problem& /*problem*/) { return Scratch{}; },
                                    build_driver<IdleDriver>,
                                    [](const Problem& /*problem*/, std::uint64_t /*most*/) { return TrialCases{}; }};
    const JobKind& job = job_of(problem.request);
    if (job.is_empty(problem.request)) {
        return idle;
    }
    const auto found =
        std::ranges::find_if(job.operations, [&](const Operation* each) { return each->takes(problem); });
    if (found == job.operations.end()) {
        throw Failure{Fault::usage, "{} does not run on a device", info(problem.algorithm).name};
    }
    return **found;
}

std::vector<Setting> all_settings() {
    std::vector<Setting> all = settings_of<Tuning>();
    const auto add = [&](const std::vector<Setting>& more) {
        std::ranges::copy_if(more, std::back_inserter(all), [&](const Setting& each) {
            return std::ranges::find(all, each.name, &Setting::name) == all.end();
        });
    };
    add(settings_of<MeetingTuning>());
    for (const JobKind* job : jobs()) {
        for (const Operation* operation : job->operations) {
            add(operation->settings != nullptr ? operation->settings() : std::vector<Setting>{});
        }
    }
    return all;
}

}  // namespace

std::uint64_t operand_bytes(const Request& request) {
    std::uint64_t total = 0;
    for_operands([&](const Use& use) { total += use.bytes(); }, operands_of(request));
    return total;
}

HostData allocate_operands(const Request& request) {
    HostData data;
    const auto allocate = [](HostArray& array, const Use& use) { array = HostArray{use.size, use.element_bytes}; };
    for_operands(allocate, data, operands_of(request));
    return data;
}

Operands<clsort_array*> arrays_in(clsort_request& request, const JobKind& job) {
    return {.keys = &request.keys,
            .values = &request.values,
            .offsets = &request.offsets,
            .out_keys = &(request.*job.out_keys),
            .out_values = &request.out_values,
            .live_count = &request.live_count,
            .queries = &(request.*job.queries),
            .total = &(request.*job.total)};
}

HostData reference_sort(const Request& request, const HostData& input) {
    HostData result = clone(input);
    job_of(request).reference(with_known_count(request, input.live_count.data()), input, result);
    return result;
}

void check_settings(std::string_view settings) {
    static const std::vector<Setting> known = all_settings();
    for (const auto& [name, value] : tuning_for({}, settings).changes) {
        if (const Setting& setting = find_named(known, name, "tuning setting");
            value < setting.least || value > setting.most) {
            throw Failure{Fault::usage, "{} takes a number from {} to {}, not {}", name, setting.least, setting.most,
                          value};
        }
    }
}

Scratch scratch_for(const Problem& problem) {
    return operation_for(problem).scratch(problem);
}

std::unique_ptr<Driver> make_driver(const BuildContext& context) {
    return operation_for(context.problem).build(context);
}

TrialCases trial_cases_for(const Problem& problem, std::uint64_t most) {
    return operation_for(problem).trial_cases(problem, most);
}

void add_trial_cases(TrialCases& cases, const Problem& inner, std::uint64_t most) {
    std::ranges::move(trial_cases_for(inner, most), std::back_inserter(cases));
}

TrialCases trial_cases_around(const Problem& problem, const std::vector<Request>& sorts, std::uint64_t most) {
    TrialCases cases{trial_case(problem, scale_down(problem.request, most / 8), "", {"any-bits", "few-unique"})};
    for (const Request& sort : sorts) {
        add_trial_cases(cases, problem.with(sort), most);
    }
    return cases;
}

}  // namespace clsort
