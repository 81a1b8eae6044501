#include "ops/problem.hpp"

#include <algorithm>
#include <bit>

namespace clsort {

Problem pose_problem(const DeviceFacts& facts, const Request& request, std::optional<unsigned> local_size,
                     std::string_view settings) {
    return {facts, request, tuning_for(facts, settings), local_size};
}

Problem Problem::with(const Request& other) const {
    return {facts, other, tuning, local_size, wanted, alone, other.count == request.count ? stands_for : 0};
}

BuildOptions Problem::key_options() const {
    const FloatOrder floats = request.type.is_float() ? request.floats : FloatOrder::total;
    const unsigned numpy_order = floats == FloatOrder::total ? 0 : (floats == FloatOrder::nans_last ? 1 : 2);
    // PoCL prints a count of warnings to standard error, and wide vectors draw hundreds about calling conventions.
    const BuildOptions options{{"-w"},
                               {"-DKEY_BITS", request.type.bits()},
                               {"-DMANTISSA_BITS", request.type.mantissa_bits},
                               {"-DNUMPY_ORDER", numpy_order},
                               {"-DVALUE_BITS", 8ULL * request.value_bytes}};
    return request.records.paired ? options.with({{"-DKEY_FIRST", request.records.key_offset == 0}}) : options;
}

BuildOptions Problem::group_options(unsigned group, bool wide, unsigned registers) const {
    const bool ptx = uses_ptx(group, wide);
    const bool capped = ptx && registers > 0;
    const bool on_cpu = facts.kind >= DeviceKind::accelerator && !alone;
    BuildOptions options = key_options().with(
        {{"-DGROUP", group}, {"-DWIDE", wide}, {"-DUSE_PTX", ptx}, {"-DON_CPU", on_cpu}, {"-DCAPPED", capped}});
    if (capped) {
        options = options.with({{"-cl-nv-maxrregcount", registers}});
    }
    return options;
}

BuildOptions Problem::shared_options(unsigned group) const {
    return group_options(alone ? 1 : group).with({{"-DALONE", alone}});
}

unsigned Problem::wave_width() const {
    // The narrower one of Intel's waves is, the more registers each lane has.
    const unsigned own = requires_width() ? facts.least_required_width : facts.wave_width;
    const unsigned width = tuning.wave_width > 0 ? tuning.wave_width : own;
    return width == 0 || tuning.ptx != 0 ? 32 : std::bit_floor(std::min(width, 32U));
}

BuildOptions Problem::vector_options() const {
    return key_options().with({{"-DWIDTH", vector_width()}, {"-DUSE_BUILTINS", tuning.builtins}});
}

unsigned Problem::vector_width() const {
    return std::bit_floor(std::clamp(tuning.width > 0 ? tuning.width : facts.vector_width, 4U, 16U));
}

EntryRegions take_entries(Scratch& scratch, const Request& request, std::uint64_t count) {
    if (request.records.paired) {
        return {scratch.take(count * request.records.bytes)};
    }
    return {scratch.take(count * request.type.bytes), scratch.take(count * request.value_bytes)};
}

}  // namespace clsort
