#include "plan/feasibility.hpp"

#include <algorithm>

#include "data/text.hpp"
#include "plan/cpu_plan.hpp"
#include "plan/network_plan.hpp"
#include "plan/radix_plan.hpp"

namespace clsort {
namespace {

void check_fits(Algorithm algorithm, const Problem& problem, const Scratch& scratch) {
    const Request& request = problem.request;
    const DeviceFacts& facts = problem.facts;
    const auto refuse = [&](std::string_view what, std::uint64_t needed, std::string_view limit,
                            std::uint64_t available) {
        return Refusal{Fault::failure,
                       "the device is too small: {} on {} {} keys needs {} {} ({} bytes), and {} is {} ({} bytes)",
                       info(algorithm).name,
                       format_count(request.count),
                       request.type.name,
                       what,
                       format_bytes(needed),
                       needed,
                       limit,
                       format_bytes(available),
                       available};
    };
    const std::uint64_t largest = std::max({request.count * std::max(request.type.bytes, request.value_bytes),
                                            scratch.keys, scratch.values, scratch.tables});
    if (largest > facts.max_buffer_bytes) {
        throw refuse("a buffer of", largest, "the device's largest", facts.max_buffer_bytes);
    }
    if (const std::uint64_t total = request.bytes() + scratch.total(); total > facts.global_bytes) {
        throw refuse("memory of", total, "the device's", facts.global_bytes);
    }
}

}  // namespace

void check_applies(Algorithm algorithm, const Request& request, DeviceKind kind) {
    const AlgorithmInfo& about = info(algorithm);
    if (request.payload == Payload::indices && request.value_bytes == 4 && request.count > std::uint64_t{1} << 32) {
        throw Refusal{Fault::usage, "4-byte indices cannot number {} keys", request.count};
    }
    if (about.stable) {
        return;
    }
    if (request.payload != Payload::none) {
        throw Refusal{Fault::usage, "{} sorts keys alone: it cannot carry values or indices, as auto and radix can",
                      about.name};
    }
    const std::uint64_t quadratic_limit = about.on_host || kind == DeviceKind::cpu ? 1 << 19 : 1 << 22;
    if (about.quadratic && request.count > quadratic_limit) {
        const auto count = static_cast<double>(request.count);
        throw Refusal{Fault::usage,
                      "{} is quadratic: {} keys need {} phases and {:.1e} comparisons, which could take hours. Its "
                      "limit here is {} keys",
                      about.name,
                      format_count(request.count),
                      request.count,
                      count * count / 2,
                      format_count(quadratic_limit)};
    }
    if (about.on_host || algorithm == Algorithm::bitonic_fused) {
        return;
    }
    if (request.type.bytes != 4) {
        throw Refusal{Fault::usage, "{} sorts 32-bit keys (i32, u32, f32), not {}", about.name, request.type.name};
    }
    if (constexpr std::uint64_t limit = 1 << 30; request.count > limit) {
        throw Refusal{Fault::usage, "{} sorts up to {} keys, not {}", about.name, format_count(limit),
                      format_count(request.count)};
    }
}

Scratch scratch_for(Algorithm algorithm, const Problem& problem) {
    switch (resolve(algorithm, problem)) {
        case Algorithm::radix: return plan_radix(problem).scratch;
        case Algorithm::radix_cpu: return plan_cpu(problem).scratch;
        case Algorithm::bitonic_fused: return {};
        default: return plan_network(algorithm, problem).scratch;
    }
}

void check_feasible(Algorithm algorithm, const Problem& problem) {
    if (problem.group_limit() > problem.facts.max_group) {
        throw Error{Fault::usage, "a local size of {} is more than this device allows: its limit is {}",
                    problem.group_limit(), problem.facts.max_group};
    }
    check_applies(algorithm, problem.request, problem.facts.kind);
    check_fits(algorithm, problem, scratch_for(algorithm, problem));
}

}  // namespace clsort
