#include "algorithms/driver.hpp"

#include <algorithm>

namespace clsort {

cl::Kernel Workshop::kernel(std::string_view file, const std::string& options, const char* name, unsigned group) const {
    cl::Kernel built = programs.kernel(file, options, name);
    // NVIDIA reports 256 for every kernel, and runs larger groups all the same.
    if (problem.facts.nvidia_major == 0) {
        if (const auto limit = static_cast<unsigned>(built.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
            limit < group) {
            throw GroupTooLarge{limit};
        }
    }
    if (group > 1 && built.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device) > problem.local_bytes()) {
        throw GroupTooLarge{group / 2};
    }
    return built;
}

ScratchBuffers Workshop::allocate(const Scratch& scratch) const {
    return {{{memory.allocate(scratch.keys)}, {memory.allocate(scratch.values)}},
            {memory.allocate(scratch.second_keys)},
            memory.allocate(scratch.tables)};
}

Roles::Roles(const Request& request, const DeviceData& data, const ScratchBuffers& scratch)
    : input{data}, working{data}, output{data} {
    if (request.payload == Payload::indices) {
        input.values = {};
        working.keys = scratch.second_keys;
        output.keys = {};
    }
}

std::mt19937 sampling_seeds() {
    return std::mt19937{std::random_device{}()};
}

}  // namespace clsort
