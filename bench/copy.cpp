// The physical limit: the data read once and written once.
#include "measure/device_trial.hpp"
#include "peers.hpp"

namespace clsort {
namespace {

class CopyTrial final : public DeviceTrial {
public:
    CopyTrial(Engine& engine, const Workload& workload)
        : DeviceTrial{engine, workload},
          target_{{engine.memory().allocate(workload.input.keys.bytes())},
                  {engine.memory().allocate(workload.input.values.bytes())}} {}

    void run() override {
        engine_.queue().enqueueCopyBuffer(data_.keys.buffer, target_.keys.buffer, 0, 0, workload_.input.keys.bytes());
        if (workload_.input.values.bytes() > 0) {
            engine_.queue().enqueueCopyBuffer(data_.values.buffer, target_.values.buffer, 0, 0,
                                              workload_.input.values.bytes());
        }
        engine_.queue().finish();
    }

    HostData take_result() override {
        data_.keys = target_.keys;
        return DeviceTrial::take_result();
    }

private:
    DeviceData target_;
};

}  // namespace

void add_copy(std::vector<Contender>& peers, Engine& engine) {
    const auto start = [&engine](const Workload& workload) {
        require(!workload.host_to_host && workload.request.count > 0, "it copies keys that are on the device");
        return std::make_unique<CopyTrial>(engine, workload);
    };
    peers.push_back({"copy", start, "copy", false});
}

}  // namespace clsort
