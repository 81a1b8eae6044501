#include "ops/driver.hpp"

namespace clsort {

unsigned group_limit(const cl::Kernel& kernel, const cl::Device& device, const DeviceFacts& facts) {
    // NVIDIA reports 256 for every kernel, and runs larger groups all the same.
    return facts.nvidia_major > 0 ? facts.max_group
                                  : static_cast<unsigned>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
}

BuildContext building_with(Programs& programs, const Problem& problem) {
    const auto load = [&programs, problem](const KernelSpec& spec) {
        cl::Kernel built = programs.kernel(spec.file, spec.options, spec.name);
        if (const unsigned limit = group_limit(built, programs.device(), problem.facts); limit < spec.group) {
            throw GroupTooLarge{limit};
        }
        if (spec.group > 1 &&
            built.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(programs.device()) > problem.local_bytes()) {
            throw GroupTooLarge{spec.group / 2};
        }
        return built;
    };
    return {problem, load};
}

DeviceData entries_at(const Regions& regions, const EntryRegions& entries, const Request& request) {
    return {regions.at(entries.keys, request.type.bytes), regions.at(entries.values, request.value_bytes)};
}

Roles::Roles(const Request& request, const DeviceData& data, const DeviceArray& second_keys)
    : input{data}, working{data}, output{data} {
    if (request.payload == Payload::indices) {
        input.values = {};
        working.keys = second_keys;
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
