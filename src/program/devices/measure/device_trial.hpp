#pragma once

#include "api/inspect.hpp"
#include "devices/measure/trial.hpp"

namespace clsort {

/// A trial whose data lies in OpenCL buffers. A subclass supplies run().
class DeviceTrial : public Trial {
public:
    DeviceTrial(Engine& engine, const Workload& workload);

    void restore() override;
    HostData take_result() override;

protected:
    Engine& engine_;
    Workload workload_;
    OwnedData data_;
    OwnedData pristine_;  ///< The input, if the device has room to keep it.
};

/// One of clsort's algorithms as a contender. `sorter` may be null for one that runs on the host.
Contender own_contender(clsort_sorter* sorter, const Method& method);

}  // namespace clsort
