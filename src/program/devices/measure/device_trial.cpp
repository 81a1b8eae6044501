#include "devices/measure/device_trial.hpp"

#include <algorithm>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "devices/calls.hpp"

namespace clsort {
namespace {

class OwnTrial final : public DeviceTrial {
public:
    OwnTrial(clsort_sorter& sorter, const Workload& workload)
        : DeviceTrial{sorter.engine(), workload}, sorter_{sorter} {}

    void run() override {
        const std::uint64_t before = engine_.launches();
        call_enqueue(sorter_, workload_.request, data_);
        engine_.queue().finish();
        notes.launches = engine_.launches() - before;
    }

    HostData take_result() override {
        HostData result = DeviceTrial::take_result();
        if (workload_.profile) {
            restore();
            std::vector<Step> steps;
            notes.tally = engine_.watch([&](const Step& step) { steps.push_back(step); }, [this] { run(); });
            for (const auto& [kernel, event] : steps) {
                const cl_ulong ns = event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                    event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
                notes.profile.push_back({kernel, static_cast<double>(ns) / 1e6});
            }
        }
        return result;
    }

private:
    clsort_sorter& sorter_;
};

/// The library may go in pieces, so the warm-up shows the path and builds its kernels.
std::unique_ptr<Trial> start_from_host(clsort_sorter& sorter, const Workload& workload) {
    const Request& request = workload.request;
    if (workload.row_calls && (request.has_values() || request.has_offsets() || !request.is_plain())) {
        throw Refusal{Fault::usage, "--row-calls is for keys alone, in equal rows"};
    }
    std::unique_ptr<Trial> trial = host_trial(workload, [&sorter, request, rows = workload.row_calls](HostData& data) {
        rows ? call_for_each_row(sorter, request, data.keys.data())
             : call_sort_host(sorter, request, pointers_to(data));
    });
    trial->restore();
    const double first_ms = time_ms([&] { trial->run(); });
    trial->restore();
    trial->notes.build_ms = std::max(first_ms - time_ms([&] { trial->run(); }), 0.0);
    trial->notes.path = clsort_last_path();
    trial->notes.ran = clsort_last_algorithm();
    return trial;
}

std::unique_ptr<Trial> start_own(clsort_sorter* sorter, const Method& method, const Workload& workload) {
    const Request& request = workload.request;
    if (info(method.algorithm).on_host) {
        check_applies(method.algorithm, request, DeviceKind::cpu);
        return host_trial(workload, [algorithm = method.algorithm, request](HostData& data) {
            sort_without_device(algorithm, with_known_count(request, data.live_count.data()), pointers_to(data));
        });
    }
    use_method(*sorter, method);
    if (workload.host_to_host) {
        return start_from_host(*sorter, workload);
    }
    std::shared_ptr<const PreparedJob> job;
    const double build_ms = time_ms([&] { job = sorter->engine().prepare(request, method); });
    std::unique_ptr<Trial> trial = std::make_unique<OwnTrial>(*sorter, workload);
    trial->notes.build_ms = build_ms;
    trial->notes.path = job->path_name;
    trial->notes.ran = job->operations;
    return trial;
}

}  // namespace

DeviceTrial::DeviceTrial(Engine& engine, const Workload& workload) : engine_{engine}, workload_{workload} {
    Memory& memory = engine.memory();
    const auto allocate = [&](OwnedArray& array, const HostArray& input) { array = {memory.allocate(input.bytes())}; };
    for_operands(allocate, data_, workload.input);
    // Restoring from the device keeps a GPU's clocks up between runs.
    if (!memory.works_in_place() && 5 * operand_bytes(workload.request) < engine.facts().global_bytes) {
        for_operands(allocate, pristine_, workload.input);
    }
    const auto upload = [&](const OwnedArray& array, const HostArray& input) {
        memory.upload({input.span()}, array.buffer);
    };
    notes.upload_ms =
        time_ms([&] { for_operands(upload, pristine_.keys.buffer() != nullptr ? pristine_ : data_, workload.input); });
}

void DeviceTrial::restore() {
    const auto restore_array = [&](const HostArray& input, const OwnedArray& pristine, const OwnedArray& array) {
        if (pristine.buffer() != nullptr) {
            engine_.queue().enqueueCopyBuffer(pristine.buffer, array.buffer, 0, 0, input.bytes());
        } else {
            engine_.memory().upload({input.span()}, array.buffer);
        }
    };
    for_operands(restore_array, workload_.input, pristine_, data_);
    engine_.queue().finish();
}

HostData DeviceTrial::take_result() {
    HostData result = allocate_operands(workload_.request);
    const auto download = [&](const OwnedArray& from, HostArray& to) {
        engine_.memory().download(from.buffer, to.span());
    };
    notes.download_ms = time_ms([&] { for_operands(download, data_, result); });
    notes.trespass = engine_.fences().take_fault();
    return result;
}

Contender own_contender(clsort_sorter* sorter, const Method& method) {
    std::string name{method.name()};
    if (!method.tuning.empty()) {
        name += ":" + method.tuning;
    }
    if (method.memory_limit != uncapped) {
        name += " in " + format_bytes(method.memory_limit);
    }
    return {name, [sorter, method](const Workload& workload) { return start_own(sorter, method, workload); }};
}

}  // namespace clsort
