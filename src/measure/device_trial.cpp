#include "measure/device_trial.hpp"

namespace clsort {
namespace {

class OwnTrial final : public DeviceTrial {
public:
    OwnTrial(Engine& engine, const Workload& workload, PreparedSort sort)
        : DeviceTrial{engine, workload}, sort_{std::move(sort)} {}

    void run() override { notes.launches = sort(nullptr); }

    HostData take_result() override {
        HostData result = DeviceTrial::take_result();
        if (workload_.profile) {
            restore();
            std::vector<Step> steps;
            sort(&steps);
            for (const auto& [kernel, event] : steps) {
                const cl_ulong ns = event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                    event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
                notes.profile.push_back({kernel, static_cast<double>(ns) / 1e6});
            }
        }
        return result;
    }

private:
    std::uint64_t sort(std::vector<Step>* steps) {
        Chain chain{engine_.queue(), {}, steps};
        sort_.driver->enqueue(chain, data_);
        chain.wait();
        return chain.launches();
    }

    PreparedSort sort_;
};

std::unique_ptr<Trial> start_own(Engine* engine, const Method& method, const Workload& workload) {
    if (info(method.algorithm).on_host) {
        check_applies(method.algorithm, workload.request, DeviceKind::cpu);
        return host_trial(workload, [algorithm = method.algorithm, request = workload.request](HostData& data) {
            sort_without_device(algorithm, request, data.keys);
        });
    }
    const auto sort = std::make_shared<PreparedSort>();
    const double build_ms = time_ms([&] { *sort = engine->prepare(workload.request, method); });
    const std::string_view path = info(sort->algorithm).name;
    std::unique_ptr<Trial> trial;
    if (workload.host_to_host) {
        trial = host_trial(workload, [engine, sort](HostData& data) { engine->sort_host(*sort, data); });
    } else {
        trial = std::make_unique<OwnTrial>(*engine, workload, std::move(*sort));
    }
    trial->notes.build_ms = build_ms;
    trial->notes.path = path;
    return trial;
}

}  // namespace

DeviceTrial::DeviceTrial(Engine& engine, const Workload& workload) : engine_{engine}, workload_{workload} {
    Memory& memory = engine.memory();
    const HostData& input = workload.input;
    const auto allocate = [&] {
        return DeviceData{{memory.allocate(input.keys.bytes())}, {memory.allocate(input.values.bytes())}};
    };
    data_ = allocate();
    // Restoring from the device keeps a GPU's clocks up between runs.
    if (!memory.works_in_place() && 5 * workload.request.bytes() < engine.facts().global_bytes) {
        pristine_ = allocate();
    }
    const DeviceData& target = pristine_.keys.buffer() != nullptr ? pristine_ : data_;
    notes.upload_ms = time_ms([&] {
        memory.upload(input.keys, target.keys.buffer);
        memory.upload(input.values, target.values.buffer);
    });
}

void DeviceTrial::restore() {
    const auto restore_array = [&](const HostArray& input, const DeviceArray& pristine, const DeviceArray& array) {
        if (pristine.buffer() != nullptr) {
            engine_.queue().enqueueCopyBuffer(pristine.buffer, array.buffer, 0, 0, input.bytes());
        } else {
            engine_.memory().upload(input, array.buffer);
        }
    };
    restore_array(workload_.input.keys, pristine_.keys, data_.keys);
    restore_array(workload_.input.values, pristine_.values, data_.values);
    engine_.queue().finish();
}

HostData DeviceTrial::take_result() {
    HostData result = HostData::allocate(workload_.request);
    notes.download_ms = time_ms([&] {
        engine_.memory().download(data_.keys.buffer, result.keys);
        engine_.memory().download(data_.values.buffer, result.values);
    });
    return result;
}

Contender own_contender(Engine* engine, const Method& method) {
    std::string name{info(method.algorithm).name};
    if (!method.tuning.empty()) {
        name += ":" + method.tuning;
    }
    return {name, [engine, method](const Workload& workload) { return start_own(engine, method, workload); }};
}

}  // namespace clsort
