#include "ops/driver.hpp"

#include <algorithm>

#include "ops/radix/plan.hpp"
#include "ops/tally/plan.hpp"

namespace clsort {
namespace {

class IdleDriver final : public Driver {
public:
    void enqueue(Chain& /*chain*/, const DeviceData& /*data*/, const ScratchBuffers& /*scratch*/) override {}
};

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion): top-k comes back for plain sorts.
std::unique_ptr<Driver> make_driver(const BuildContext& context) {
    const Request& request = context.problem.request;
    if (is_trivial(request)) {
        return std::make_unique<IdleDriver>();
    }
    if (request.payload == Payload::top) {
        return make_select_driver(context);
    }
    switch (context.algorithm) {
        case Algorithm::radix:
            if (const auto tally = plan_tally(context.problem)) {
                return make_tally_driver(context, *tally);
            }
            return request.is_segmented() ? make_segment_driver(context)
                                          : make_radix_driver(context, plan_radix(context.problem));
        case Algorithm::radix_cpu: return make_cpu_driver(context);
        case Algorithm::radix_plain: return make_plain_radix_driver(context);
        case Algorithm::bitonic_fused: return make_fused_driver(context);
        default: return make_network_driver(context);
    }
}

unsigned group_limit(const cl::Kernel& kernel, const cl::Device& device, const DeviceFacts& facts) {
    // NVIDIA reports 256 for every kernel, and runs larger groups all the same.
    return facts.nvidia_major > 0 ? facts.max_group
                                  : static_cast<unsigned>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
}

cl::Kernel BuildContext::kernel(std::string_view file, const std::string& options, const char* name,
                                unsigned group) const {
    cl::Kernel built = programs.kernel(file, options, name);
    if (const unsigned limit = group_limit(built, device, problem.facts); limit < group) {
        throw GroupTooLarge{limit};
    }
    if (group > 1 && built.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) > problem.local_bytes()) {
        throw GroupTooLarge{group / 2};
    }
    used->push_back(built());
    return built;
}

ScratchBuffers::ScratchBuffers(const std::vector<cl::Buffer>& buffers, cl::Buffer flag)
    : copy{{buffers.at(0)}, {buffers.at(1)}},
      second_keys{buffers.at(2)},
      tables{buffers.at(3)},
      lists{{buffers.at(4)}, {buffers.at(5)}},
      error_flag{std::move(flag)} {}

Roles::Roles(const Request& request, const DeviceData& data, const ScratchBuffers& scratch)
    : input{data}, working{data}, output{data} {
    if (request.payload == Payload::indices) {
        input.values = {};
        working.keys = scratch.second_keys;
        output.keys = {};
    }
}

std::tuple<DeviceArray, cl_ulong, cl_ulong, cl_ulong> bounds_argument(const Request& request, const DeviceData& data) {
    if (request.has_offsets()) {
        return {data.offsets, request.segments.offset_bytes, request.segment_count(), request.count};
    }
    return {{}, request.segments.row_length, request.segment_count(), request.count};
}

std::mt19937 sampling_seeds() {
    return std::mt19937{std::random_device{}()};
}

}  // namespace clsort
