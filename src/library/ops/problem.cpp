#include "ops/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace clsort {

Problem pose_problem(const DeviceFacts& facts, const Request& request, std::optional<unsigned> local_size,
                     const std::string& settings) {
    return {facts, request, tuning_for(facts, settings), local_size, settings};
}

Problem Problem::with(const Request& other) const {
    return {facts, other, tuning, local_size, settings, algorithm, other.count == request.count ? stands_for : 0};
}

std::string Problem::key_options() const {
    const FloatOrder floats = request.type.is_float() ? request.floats : FloatOrder::total;
    const int numpy_order = floats == FloatOrder::total ? 0 : (floats == FloatOrder::nans_last ? 1 : 2);
    // PoCL prints a count of warnings to standard error, and wide vectors draw hundreds about calling conventions.
    std::string options =
        fmt::format("-w -DKEY_BITS={} -DMANTISSA_BITS={} -DNUMPY_ORDER={} -DVALUE_BITS={}", request.type.bits(),
                    request.type.mantissa_bits, numpy_order, 8 * request.value_bytes);
    // An array may lie anywhere in the largest buffer that the device allows.
    if (facts.is_gpu_of("Intel") && facts.max_buffer_bytes > std::uint64_t{1} << 32) {
        options += " -cl-intel-greater-than-4GB-buffer-required";
    }
    return options;
}

std::string Problem::group_options(unsigned group, bool wide, unsigned registers) const {
    const bool ptx = tuning.ptx != 0 && group >= 32 && !wide;
    const bool capped = ptx && registers > 0;
    return fmt::format("{} -DGROUP={} -DWIDE={:d} -DUSE_PTX={:d} -DON_CPU={:d} -DCAPPED={:d}{}", key_options(), group,
                       wide, ptx, facts.kind >= DeviceKind::accelerator, capped,
                       capped ? fmt::format(" -cl-nv-maxrregcount={}", registers) : "");
}

std::string Problem::shared_options(unsigned group) const {
    return on_cpu_kernels() ? key_options() + " -DALONE=1 -DGROUP=1 -DWIDE=0 -DUSE_PTX=0 -DON_CPU=0 -DCAPPED=0"
                            : group_options(group) + " -DALONE=0";
}

unsigned Problem::wave_width() const {
    // The narrower one of Intel's waves is, the more registers each lane has.
    const unsigned own = requires_width() ? facts.least_required_width : facts.wave_width;
    const unsigned width = tuning.wave_width > 0 ? tuning.wave_width : own;
    return width == 0 || tuning.ptx != 0 ? 32 : std::bit_floor(std::min(width, 32U));
}

std::string Problem::vector_options() const {
    return fmt::format("{} -DWIDTH={} -DUSE_BUILTINS={}", key_options(), vector_width(), tuning.builtins);
}

unsigned Problem::vector_width() const {
    return std::bit_floor(std::clamp(tuning.width > 0 ? tuning.width : facts.vector_width, 4U, 16U));
}

EntryRegions take_entries(Scratch& scratch, const Request& request, std::uint64_t count) {
    return {scratch.take(count * request.type.bytes), scratch.take(count * request.value_bytes)};
}

}  // namespace clsort
