#include "measure/device_trial.hpp"

#include "base/text.hpp"
#include "caller/calls.hpp"
#include "ops/operation.hpp"

namespace clsort {
namespace {

class OwnTrial final : public DeviceTrial {
public:
    OwnTrial(clsort_sorter& sorter, const Workload& workload) : DeviceTrial{sorter.engine, workload}, sorter_{sorter} {}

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
            engine_.watch([&](const Step& step) { steps.push_back(step); }, [this] { run(); });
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

std::unique_ptr<Trial> start_own(clsort_sorter* sorter, const Method& method, const Workload& workload) {
    if (info(method.algorithm).on_host) {
        check_applies(method.algorithm, workload.request, DeviceKind::cpu);
        return host_trial(workload, [algorithm = method.algorithm, request = workload.request](HostData& data) {
            sort_without_device(algorithm, request, data.keys.data());
        });
    }
    const Request& request = workload.request;
    double build_ms = 0;
    std::string path;
    try {
        build_ms = time_ms([&] { path = sorter->engine.prepare(request, method)->path; });
    } catch (const TooLittleMemory&) {
        // Host data may still be sorted in pieces, whose kernels the warm-up builds.
        if (!workload.host_to_host) {
            throw;
        }
        const Problem problem = pose_problem(sorter->engine.facts(), request, method.local_size, method.tuning);
        path = info(resolve(method.algorithm, problem)).name;
    }
    use_method(*sorter, method);
    const auto sort_host = [sorter, request](HostData& data) { call_sort_host(*sorter, request, pointers_to(data)); };
    std::unique_ptr<Trial> trial =
        workload.host_to_host ? host_trial(workload, sort_host) : std::make_unique<OwnTrial>(*sorter, workload);
    trial->notes.build_ms = build_ms;
    trial->notes.path = path;
    return trial;
}

}  // namespace

DeviceTrial::DeviceTrial(Engine& engine, const Workload& workload) : engine_{engine}, workload_{workload} {
    Memory& memory = engine.memory();
    const auto allocate = [&](DeviceArray& array, const HostArray& input) { array = {memory.allocate(input.bytes())}; };
    for_operands(allocate, data_, workload.input);
    // Restoring from the device keeps a GPU's clocks up between runs.
    if (!memory.works_in_place() && 5 * operand_bytes(workload.request) < engine.facts().global_bytes) {
        for_operands(allocate, pristine_, workload.input);
    }
    const auto upload = [&](const DeviceArray& array, const HostArray& input) {
        memory.upload({input.span()}, array.buffer);
    };
    notes.upload_ms =
        time_ms([&] { for_operands(upload, pristine_.keys.buffer() != nullptr ? pristine_ : data_, workload.input); });
}

void DeviceTrial::restore() {
    const auto restore_array = [&](const HostArray& input, const DeviceArray& pristine, const DeviceArray& array) {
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
    const auto download = [&](const DeviceArray& from, HostArray& to) {
        engine_.memory().download(from.buffer, to.span());
    };
    notes.download_ms = time_ms([&] { for_operands(download, data_, result); });
    notes.trespass = engine_.fences().take_fault();
    return result;
}

Contender own_contender(clsort_sorter* sorter, const Method& method) {
    std::string name{info(method.algorithm).name};
    if (!method.tuning.empty()) {
        name += ":" + method.tuning;
    }
    if (method.memory_limit != uncapped) {
        name += " in " + format_bytes(method.memory_limit);
    }
    return {name, [sorter, method](const Workload& workload) { return start_own(sorter, method, workload); }};
}

}  // namespace clsort
