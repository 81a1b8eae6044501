#include "ops/driver.hpp"

#include <atomic>
#include <random>

namespace clsort {

cl::Kernel BuildContext::ranking_kernel(std::string_view file, BuildOptions options, const char* name,
                                        unsigned group) const {
    const unsigned width = problem.wave_width();
    if (problem.requires_width() && group >= width) {
        options = options.with({{"-DREQUIRE_WIDTH", 1}});
    }
    // A CPU has no waves to ask about.
    const bool asks = problem.facts.is_gpu() && !problem.facts.simulated && problem.tuning.wave_width == 0 &&
                      problem.tuning.ptx == 0 && !problem.requires_width();
    return asks ? loader.load({file, options, name, group, problem.most_local_bytes(), width}, operation)
                : kernel(file, options.with({{"-DWAVE_WIDTH", width}}), name, group, problem.most_local_bytes());
}

DeviceData entries_at(const Regions& regions, const EntryRegions& entries, const Request& request) {
    if (request.records.paired) {
        return {regions.at(entries.keys, request.records.bytes)};
    }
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
    return {extent, request.has_offsets() ? data.offsets.buffer : nullptr,
            request.live_bytes > 0 ? data.live_count.buffer : nullptr, arena.error_flag(), arena.note().buffer};
}

cl_uint sampling_seed() {
    static std::atomic<std::uint64_t> calls{std::random_device{}()};
    return static_cast<cl_uint>(mix_bits(++calls));
}

}  // namespace clsort
