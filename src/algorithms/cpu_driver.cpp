// Runs kernels/cpu.
#include <algorithm>

#include "algorithms/driver.hpp"
#include "plan/cpu_plan.hpp"

namespace clsort {
namespace {

class CpuDriver final : public Driver {
public:
    explicit CpuDriver(const Workshop& workshop)
        : request_{workshop.problem.request},
          plan_{plan_cpu(workshop.problem)},
          scratch_{workshop.allocate(plan_.scratch)} {
        const auto kernel = [&](const char* name) { return workshop.kernel("cpu/Sort.cl", plan_.options, name, 1); };
        finish_ = kernel("finish");
        if (plan_.fan > 0) {
            sample_ = kernel("sample");
            test_order_ = kernel("test_order");
            count_ = kernel("count");
            split_ = kernel("split");
        }
        warm_.keys = {scratch_.tables, plan_.warm_keys / request_.type.bytes};
        if (request_.value_bytes > 0) {
            warm_.values = {scratch_.tables, plan_.warm_values / request_.value_bytes};
        }
    }

    void enqueue(Chain& chain, const DeviceData& data) override {
        const Roles roles{request_, data, scratch_};
        const cl::Buffer& tables = scratch_.tables;
        const cl_ulong count = request_.count;
        const cl_ulong flip = request_.order().flip();
        if (plan_.fan > 0) {
            const Grid stripes{plan_.stripes, 1};
            chain.launch(sample_, {1, 1}, tables, roles.input, count, flip, plan_.fan,
                         static_cast<cl_uint>(plan_.workers), static_cast<cl_uint>(seeds_()));
            chain.launch(test_order_, stripes, tables, roles.input, count, flip);
            chain.launch(count_, stripes, tables, roles.input, count, flip);
            chain.launch(split_, stripes, tables, roles.input, scratch_.copy, roles.output, count, flip);
        }
        chain.launch(finish_, {plan_.workers, 1}, tables, plan_.fan, plan_.workspaces, roles.input, scratch_.copy,
                     roles.output, roles.working, warm_, plan_.warm_size, count, flip, plan_.leaf_goal);
    }

private:
    Request request_;
    CpuPlan plan_;
    ScratchBuffers scratch_;
    DeviceData warm_;
    cl::Kernel finish_, sample_, test_order_, count_, split_;
    std::mt19937 seeds_ = sampling_seeds();
};

}  // namespace

std::unique_ptr<Driver> make_cpu_driver(const Workshop& workshop) {
    return std::make_unique<CpuDriver>(workshop);
}

}  // namespace clsort
