#include "jobs/job.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "ops/driver.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

class IdleDriver final : public Driver {
public:
    using Driver::Driver;
    void enqueue(Chain& /*chain*/, const DeviceData& /*data*/, Arena /*arena*/) override {}
};

constexpr Operation idle_operation{
    .name = "",
    .kernels = Kernels::both,
    .build = build_driver<IdleDriver>,
    .trial_cases = [](const Problem& /*problem*/, std::uint64_t /*most*/) { return TrialCases{}; }};

bool takes(const Operation& operation, const Problem& problem) {
    return (operation.kernels == Kernels::both || (operation.kernels == Kernels::alone) == problem.alone) &&
           (operation.takes == nullptr || operation.takes(problem));
}

const Operation& choose_operation(const Problem& problem, Loader& loader) {
    const JobKind& job = job_of(problem.request);
    const auto admitted = [&](const Operation* operation) -> const Operation& {
        if (!loader.admit(*operation, problem)) {
            throw NoOperation{Fault::failure, "{} has failed", operation->name};
        }
        return *operation;
    };
    if (job.is_empty != nullptr && job.is_empty(problem.request)) {
        return admitted(&idle_operation);
    }
    for (const Operation* adapter : job.adapters) {
        if (takes(*adapter, problem)) {
            return admitted(adapter);
        }
    }
    if (const auto named = std::ranges::find(job.operations, problem.wanted, &Operation::name);
        named != job.operations.end()) {
        if (!takes(**named, problem)) {
            throw NoOperation{Fault::usage, "{} cannot do this job on this device: it takes {}", problem.wanted,
                              (*named)->limits};
        }
        return admitted(*named);
    }
    for (const Operation* each : job.operations) {
        if ((each->pays == nullptr || each->pays(problem)) && takes(*each, problem) && loader.admit(*each, problem)) {
            return *each;
        }
    }
    throw NoOperation{Fault::failure, "each way to do the job has failed"};
}

std::vector<Setting> all_settings() {
    std::vector<Setting> all = shared_settings();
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
    check_against(known, tuning_for({}, settings).changes);
}

const Operation* find_operation(std::string_view name) {
    for (const JobKind* job : jobs()) {
        if (const auto found = std::ranges::find(job->operations, name, &Operation::name);
            found != job->operations.end()) {
            return *found;
        }
    }
    return nullptr;
}

std::unique_ptr<Driver> make_driver(const Problem& problem, Loader& loader) {
    const Operation& operation = choose_operation(problem, loader);
    return operation.build({problem, loader, &operation});
}

std::unique_ptr<Driver> make_inner_driver(const BuildContext& context, const Request& request, Scratch& scratch) {
    std::unique_ptr<Driver> driver = make_driver(context.problem.with(request), context.loader);
    scratch.nest(driver->scratch());
    return driver;
}

Scratch scratch_for(const Problem& problem) {
    Loader none;
    return make_driver(problem, none)->scratch();
}

}  // namespace clsort
