#include "devices/measure/copy_trial.hpp"

#include "devices/measure/device_trial.hpp"

namespace clsort {
namespace {

class CopyTrial final : public DeviceTrial {
public:
    CopyTrial(Engine& engine, const Workload& workload, unsigned copies)
        : DeviceTrial{engine, workload},
          copies_{copies},
          target_{{engine.memory().allocate(workload.input.keys.bytes())},
                  {engine.memory().allocate(workload.input.values.bytes())}} {}

    void run() override {
        const auto copy = [&](const OwnedArray& from, const OwnedArray& to, const HostArray& input) {
            if (to.buffer() != nullptr) {
                engine_.queue().enqueueCopyBuffer(from.buffer, to.buffer, 0, 0, input.bytes());
            }
        };
        for (unsigned i = 0; i < copies_; ++i) {
            for_operands(copy, data_, target_, workload_.input);
        }
        engine_.queue().finish();
    }

    HostData take_result() override {
        data_.keys = target_.keys;
        return DeviceTrial::take_result();
    }

private:
    unsigned copies_;
    OwnedData target_;
};

}  // namespace

Contender copy_contender(Engine& engine, unsigned copies) {
    const auto start = [&engine, copies](const Workload& workload) {
        if (workload.host_to_host || workload.request.count == 0) {
            throw Refusal{Fault::usage, "it copies keys that are on the device"};
        }
        return std::make_unique<CopyTrial>(engine, workload, copies);
    };
    return {"copy", start, "copy", false};
}

}  // namespace clsort
