#include "plan/plan.hpp"

#include <fmt/core.h>

namespace clsort {

std::string Problem::key_options() const {
    // PoCL prints a count of warnings to standard error, and wide vectors draw hundreds about calling conventions.
    return fmt::format("-w -DKEY_BITS={} -DKEY_FLOAT={:d} -DVALUE_BITS={}", request.type.bits(),
                       request.type.is_float(), 8 * request.value_bytes);
}

Algorithm resolve(Algorithm algorithm, const Problem& problem) {
    if (algorithm != Algorithm::automatic) {
        return algorithm;
    }
    if (problem.facts.kind == DeviceKind::cpu) {
        return Algorithm::radix_cpu;
    }
    const bool small = problem.request.payload == Payload::none && problem.request.count <= problem.tuning.fused_limit;
    return small ? Algorithm::bitonic_fused : Algorithm::radix;
}

}  // namespace clsort
