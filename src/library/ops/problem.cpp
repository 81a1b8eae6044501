#include "ops/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace clsort {

Problem pose_problem(const DeviceFacts& facts, const Request& request, std::optional<unsigned> local_size,
                     const std::string& settings) {
    return {facts, request, adjust(tuning_for(facts, request), request, settings), local_size, settings};
}

Problem Problem::with(const Request& other) const {
    return pose_problem(facts, other, local_size, settings);
}

std::string Problem::key_options() const {
    // PoCL prints a count of warnings to standard error, and wide vectors draw hundreds about calling conventions.
    std::string options = fmt::format("-w -DKEY_BITS={} -DKEY_FLOAT={:d} -DVALUE_BITS={}", request.type.bits(),
                                      request.type.is_float(), 8 * request.value_bytes);
    // An array may lie anywhere in the largest buffer that the device allows.
    if (facts.is_gpu_of("Intel") && facts.max_buffer_bytes > std::uint64_t{1} << 32) {
        options += " -cl-intel-greater-than-4GB-buffer-required";
    }
    return options;
}

std::array<std::uint64_t, Scratch::fields.size()> Scratch::sizes() const {
    std::array<std::uint64_t, fields.size()> all{};
    std::ranges::transform(fields, all.begin(), [this](auto field) { return this->*field; });
    return all;
}

std::uint64_t Scratch::total() const {
    const auto all = sizes();
    return std::accumulate(all.begin(), all.end(), std::uint64_t{0});
}

void Scratch::cover(const Scratch& other) {
    for (const auto field : fields) {
        this->*field = std::max(this->*field, other.*field);
    }
}

bool is_trivial(const Request& request) {
    if (request.payload == Payload::top) {
        return request.top == 0;
    }
    return request.count < (request.payload == Payload::indices || request.has_offsets() ? 1U : 2U);
}

Algorithm resolve(Algorithm algorithm, const Problem& problem) {
    if (algorithm != Algorithm::automatic) {
        return algorithm;
    }
    if (problem.facts.kind == DeviceKind::cpu && !problem.facts.ends_long_loops) {
        return Algorithm::radix_cpu;
    }
    const Request& request = problem.request;
    const bool small = request.payload == Payload::none && request.count <= problem.tuning.fused_limit;
    return small && !request.is_segmented() ? Algorithm::bitonic_fused : Algorithm::radix;
}

}  // namespace clsort
