// Runs kernels/sorts/sample_cpu.
#include "ops/driver.hpp"

#include "sorts/sample_cpu/plan.hpp"
#include "sorts/sorts.hpp"

namespace clsort {
namespace {

/// The arrays that a plan's kernels take.
struct CpuArrays {
    CpuArrays(const Request& request, const CpuPlan& plan, const DeviceData& data, const Regions& regions)
        : roles{request, data, regions.at(plan.second_keys, request.type.bytes)},
          tables{regions.at(plan.tables)},
          copy{entries_at(regions, plan.copy, request)},
          warm{entries_at(regions, plan.warm, request)} {}

    Roles roles;
    DeviceArray tables;
    DeviceData copy, warm;
};

class CpuDriver final : public Driver {
public:
    explicit CpuDriver(const BuildContext& context) : CpuDriver{context, plan_cpu(context.problem)} {}

    CpuDriver(const BuildContext& context, CpuPlan plan) : Driver{context}, plan_{std::move(plan)} {
        scratch_ = plan_.scratch;
        const auto kernel = [&](const char* name) {
            return context.kernel("sorts/sample_cpu/Sort.cl", plan_.options, name, 1);
        };
        finish_ = kernel("finish");
        if (plan_.cuts > 0) {
            sample_ = kernel("sample");
            test_order_ = kernel("test_order");
            count_ = kernel("count");
            split_ = kernel("split");
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override { sort(chain, data, {}, arena); }

    /// With a `list`, the segments in it.
    void sort(Chain& chain, const DeviceData& data, const DeviceArray& list, Arena arena) {
        const auto [roles, tables, copy, warm] = CpuArrays{request_, plan_, data, arena.take(scratch_)};
        const std::tuple cuts{tables, plan_.cuts, plan_.cut_step};
        const cl_uint seed = sampling_seed();
        if (plan_.cuts > 0) {
            const Grid stripes{plan_.stripes, 1};
            chain.launch(sample_, {plan_.cuts, 1}, cuts, roles.input, bounds(data, arena), list, flip(), plan_.fan,
                         static_cast<cl_uint>(plan_.workers), seed);
            chain.launch(test_order_, stripes, cuts, roles.input, flip(), seed);
            chain.launch(count_, stripes, cuts, roles.input, flip(), seed);
            chain.launch(split_, stripes, cuts, roles.input, copy, roles.output, flip(), seed);
        }
        const cl_ulong wanted =
            request_.is_argsort() && !request_.is_segmented() ? request_.own<job::Argsort>().needed : 0;
        const cl_ulong needed = wanted > 0 ? wanted : request_.count;
        chain.launch(finish_, {plan_.workers, 1}, cuts, roles.input, copy, roles.output, roles.working, warm,
                     plan_.warm_size, bounds(data, arena), flip(), plan_.leaf_goal, needed, seed);
    }

private:
    CpuPlan plan_;
    cl::Kernel finish_, sample_, test_order_, count_, split_;
};

class CpuSegmentDriver final : public Driver {
public:
    explicit CpuSegmentDriver(const BuildContext& context)
        : Driver{context},
          plan_{context.problem},
          start_{context.kernel("sorts/sample_cpu/Segments.cl", plan_.short_ones.options, "start", 1)},
          sort_segments_{context.kernel("sorts/sample_cpu/Segments.cl", plan_.short_ones.options, "sort_segments", 1)} {
        scratch_ = plan_.scratch;
        if (plan_.long_ones) {
            long_ones_.emplace(context, *plan_.long_ones);
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray list = arena.take(scratch_).at(plan_.list);
        const CpuPlan& plan = plan_.short_ones;
        const auto [roles, tables, copy, warm] = CpuArrays{request_, plan, data, Arena{arena}.take(plan.scratch)};
        chain.launch(start_, {1, 1}, tables, bounds(data, arena), list, plan_.long_ones ? plan_.long_ones->cuts : 0,
                     plan_.long_size);
        chain.launch(sort_segments_, {plan.workers, 1}, tables, plan.workspaces, bounds(data, arena), roles.input, copy,
                     roles.output, roles.working, warm, plan.warm_size, flip(), plan.leaf_goal, plan_.long_size);
        if (long_ones_) {
            long_ones_->sort(chain, data, list, arena);
        }
    }

private:
    CpuSegmentPlan plan_;
    cl::Kernel start_, sort_segments_;
    std::optional<CpuDriver> long_ones_;
};

}  // namespace

const Operation sample_cpu_operation{
    .name = "sample-cpu",
    .kernels = Kernels::alone,
    .build = build_driver<CpuDriver>,
    .takes = is_one_range,
    .limits = "one range",
    .trial_cases = cpu_trial_cases,
    .settings = settings_of<CpuTuning>,
};

const Operation segments_cpu_operation{
    .name = "segments-cpu",
    .kernels = Kernels::alone,
    .build = build_driver<CpuSegmentDriver>,
    .takes = is_in_segments,
    .limits = "several rows, or offsets",
    .trial_cases = cpu_trial_cases,
};

}  // namespace clsort
