#include "ops/driver.hpp"

#include <bit>

namespace clsort {

unsigned group_limit(const cl::Kernel& kernel, const cl::Device& device, const DeviceFacts& facts) {
    // NVIDIA reports 256 for every kernel, and runs larger groups all the same.
    return facts.nvidia_major > 0 ? facts.max_group
                                  : static_cast<unsigned>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
}

namespace {

/// Builds a kernel again if its waves are narrower than it was built for. A CPU has no waves to ask about.
cl::Kernel build_for_waves(Programs& programs, const Problem& problem, KernelSpec spec) {
    const bool asks = problem.facts.is_gpu() && !problem.facts.simulated && problem.tuning.wave_width == 0 &&
                      problem.tuning.ptx == 0 && !problem.requires_width();
    while (true) {
        cl::Kernel built = programs.kernel(spec.file, spec.all_options(), spec.name);
        if (!asks || spec.wave_width == 0) {
            return built;
        }
        const auto width = static_cast<unsigned>(
            built.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(programs.device()));
        if (width == 0 || width >= spec.wave_width) {
            return built;
        }
        spec.wave_width = std::bit_floor(width);
    }
}

}  // namespace

BuildContext building_with(Programs& programs, const Problem& problem) {
    const auto load = [&programs, problem](const KernelSpec& spec) {
        cl::Kernel built = build_for_waves(programs, problem, spec);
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
                                arena.note().offset,
                                request.live_bytes,
                                arena.job_number(),
                                request.segments.signed_offsets ? 1U : 0U,
                                request.live_signed ? 1U : 0U};
    return {extent, request.has_offsets() ? data.offsets.buffer() : nullptr,
            request.live_bytes > 0 ? data.live_count.buffer() : nullptr, arena.error_flag()(), arena.note().buffer()};
}

std::mt19937 sampling_seeds() {
    return std::mt19937{std::random_device{}()};
}

}  // namespace clsort
