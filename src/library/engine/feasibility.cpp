#include "engine/feasibility.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "ops/classic/plan.hpp"
#include "ops/plain_radix/plan.hpp"
#include "ops/radix_cpu/plan.hpp"
#include "ops/segments/plan.hpp"
#include "ops/tally/plan.hpp"
#include "ops/top/plan.hpp"

namespace clsort {
namespace {

void check_fits(Algorithm algorithm, const Problem& problem, const Scratch& scratch, std::uint64_t memory_limit) {
    const Request& request = problem.request;
    const DeviceFacts& facts = problem.facts;
    const auto refuse = [&](std::string_view what, std::uint64_t needed, std::string_view limit,
                            std::uint64_t available) {
        return TooLittleMemory{
            Fault::failure,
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
    std::uint64_t largest = std::ranges::max(scratch.sizes());
    for_operands([&](const Use& use) { largest = std::max(largest, use.bytes()); }, request.uses());
    if (largest > facts.max_buffer_bytes) {
        throw refuse("a buffer of", largest, "the device's largest", facts.max_buffer_bytes);
    }
    if (const std::uint64_t total = request.bytes() + scratch.total(); total > facts.global_bytes) {
        throw refuse("memory of", total, "the device's", facts.global_bytes);
    }
    if (scratch.total() > memory_limit) {
        throw refuse("scratch of", scratch.total(), "the cap on device memory", memory_limit);
    }
}

/// For a request that is not top-k.
Scratch sort_scratch(Algorithm algorithm, const Problem& problem) {
    if (is_trivial(problem.request)) {
        return {};
    }
    switch (algorithm) {
        case Algorithm::radix:
            if (const auto tally = plan_tally(problem)) {
                return tally->scratch;
            }
            return problem.request.is_segmented() ? plan_segments(problem).scratch : plan_radix(problem).scratch;
        case Algorithm::radix_cpu: return plan_cpu(problem).scratch;
        case Algorithm::radix_plain: return plan_plain_radix(problem).scratch();
        case Algorithm::bitonic_fused: return {};
        default: return plan_network(algorithm, problem).scratch;
    }
}

}  // namespace

void check_local_size(unsigned size, unsigned limit) {
    if (size > limit) {
        throw LocalSizeTooLarge{Fault::usage, "a local size of {} is more than this device allows: its limit is {}",
                                size, limit};
    }
}

void check_applies(Algorithm algorithm, const Request& request, DeviceKind kind) {
    const AlgorithmInfo& about = info(algorithm);
    if (!request.uses().keys.written && request.value_bytes < index_bytes(request.count)) {
        throw Refusal{Fault::usage, "4-byte indices cannot number {} keys", request.count};
    }
    if (constexpr std::uint64_t limit = 1U << 31; request.segment_count() >= limit) {
        throw Refusal{Fault::usage, "{} segments are too many: there must be fewer than {}", request.segment_count(),
                      format_count(limit)};
    }
    if (about.stable) {
        return;
    }
    if (request.is_segmented()) {
        throw Refusal{Fault::usage, "{} sorts one range: it cannot sort rows or segments, as auto and radix can",
                      about.name};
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
    if (!sorts_ints(algorithm)) {
        return;
    }
    if (request.type.bytes != 4) {
        throw Refusal{Fault::usage, "{} sorts 32-bit keys (i32, u32, f32), not {}", about.name, request.type.name};
    }
    if (const std::uint64_t limit = 1 << (is_classic(algorithm) ? 30 : 27); request.count > limit) {
        throw Refusal{Fault::usage, "{} sorts up to {} keys, not {}", about.name, format_count(limit),
                      format_count(request.count)};
    }
}

Scratch scratch_for(Algorithm algorithm, const Problem& problem) {
    algorithm = resolve(algorithm, problem);
    if (problem.request.payload != Payload::top || is_trivial(problem.request)) {
        return sort_scratch(algorithm, problem);
    }
    SelectPlan plan = plan_select(algorithm, problem);
    for (const Request& inner : {plan.leaders, plan.chosen, plan.candidates}) {
        plan.scratch.cover(sort_scratch(algorithm, problem.with(inner)));
    }
    return plan.scratch;
}

Scratch check_feasible(Algorithm algorithm, const Problem& problem, std::uint64_t memory_limit) {
    return check_feasible(algorithm, algorithm, problem, memory_limit);
}

Scratch check_feasible(Algorithm wanted, Algorithm chosen, const Problem& problem, std::uint64_t memory_limit) {
    check_local_size(problem.group_limit(), problem.facts.max_group);
    check_applies(wanted, problem.request, problem.facts.kind);
    if (chosen == Algorithm::radix_cpu && problem.facts.ends_long_loops) {
        throw Refusal{Fault::usage, "radix-cpu cannot run on {}, whose driver ends long loops early",
                      problem.facts.name};
    }
    const Scratch scratch = scratch_for(chosen, problem);
    check_fits(wanted, problem, scratch, memory_limit);
    return scratch;
}

std::vector<Request> reserve_sizes(const Request& request) {
    const std::uint64_t unit = std::max<std::uint64_t>(request.segments.row_length, 1);
    std::vector<Request> sizes;
    for (std::uint64_t units = request.count / unit; units > 0; units -= units / 50 + 1) {
        sizes.push_back(request.shortened(units * unit));
    }
    std::ranges::reverse(sizes);
    return sizes;
}

Scratch with_headroom(Scratch scratch, const DeviceFacts& facts) {
    for (const auto field : Scratch::fields) {
        if (std::uint64_t& size = scratch.*field; size > 0) {
            size = std::min(size + size / 32 + (64 << 10), facts.max_buffer_bytes);
        }
    }
    return scratch;
}

}  // namespace clsort
