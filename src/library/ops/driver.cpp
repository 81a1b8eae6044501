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
        if (spec.group > 1 && built.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(programs.device()) >
                                  std::max(problem.local_bytes(), spec.local_bytes)) {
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
    : input{data.keys, data.values}, output{input} {
    if (request.apart) {
        output = {data.out_keys, request.is_argsort() ? data.values : data.out_values};
    }
    working = output;
    if (request.is_argsort()) {
        input.values = {};
    }
    if (!request.moves_keys()) {
        working.keys = second_keys;
        output.keys = {};
    }
}

BoundsArgument bounds_argument(const Request& request, const DeviceData& data, const Arena& arena) {
    const cl_ulong row_length = request.is_segmented() ? request.segments.row_length : 0;
    const device::Extent extent{request.has_offsets() ? request.segments.offset_bytes : row_length,
                                request.segment_count(),
                                request.count,
                                data.offsets.offset,
                                data.live_count.offset,
                                request.live_bytes,
                                arena.job_number()};
    return {extent, request.has_offsets() ? data.offsets.buffer() : nullptr,
            request.live_bytes > 0 ? data.live_count.buffer() : nullptr, arena.error_flag()()};
}

std::mt19937 sampling_seeds() {
    return std::mt19937{std::random_device{}()};
}

}  // namespace clsort
