#include "engine/feasibility.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "jobs/job.hpp"

namespace clsort {

void check_fits(const Problem& problem, const Scratch& scratch, std::uint64_t memory_limit) {
    const Request& request = problem.request;
    const DeviceTraits& facts = problem.facts;
    const auto refuse = [&](std::string_view what, std::uint64_t needed, std::string_view limit,
                            std::uint64_t available) {
        return TooLittleMemory(
            Fault::failure, "the device is too small: {} on {} {} keys needs {} {} ({} bytes), and {} is {} ({} bytes)",
            problem.wanted, format_count(request.count), request.type.name, what, format_bytes(needed), needed, limit,
            format_bytes(available), available);
    };
    const std::uint64_t operands = operand_bytes(request);
    if (operands + scratch.bound() <= std::min({facts.max_buffer_bytes, facts.global_bytes, memory_limit})) {
        return;
    }
    std::uint64_t largest = scratch.largest_region();
    for_operands([&](const Use& use) { largest = std::max(largest, use.bytes()); }, operands_of(request));
    if (largest > facts.max_buffer_bytes) {
        throw refuse("a buffer of", largest, "the device's largest", facts.max_buffer_bytes);
    }
    const std::uint64_t scratch_bytes = scratch.total(Packing::of(facts));
    if (const std::uint64_t total = operands + scratch_bytes; total > facts.global_bytes) {
        throw refuse("memory of", total, "the device's", facts.global_bytes);
    }
    if (scratch_bytes > memory_limit) {
        throw refuse("scratch of", scratch_bytes, "the cap on device memory", memory_limit);
    }
}

void check_local_size(unsigned size, unsigned limit) {
    if (size > limit) {
        throw LocalSizeTooLarge{Fault::usage, "a local size of {} is more than this device allows: its limit is {}",
                                size, limit};
    }
}

void check_applies(Algorithm algorithm, const Request& request, DeviceKind kind) {
    const AlgorithmInfo& about = info(algorithm);
    if ((job_of(request).flags & CLSORT_LOCAL_INDICES) != 0 && request.value_bytes < index_bytes(request.count)) {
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
    if (!request.is_keys_alone()) {
        throw Refusal{Fault::usage,
                      "{} sorts keys alone: it cannot carry values, indices or records, as auto and radix can",
                      about.name};
    }
    if (!request.is_plain()) {
        throw Refusal{Fault::usage, "{} takes no second buffer, live count or other order, as auto and radix do",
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

void check_can_run(const Method& method, const Problem& problem) {
    check_local_size(problem.group_limit(), problem.facts.max_group);
    check_applies(method.algorithm, problem.request, problem.facts.kind);
    if (problem.alone && problem.facts.ends_long_loops) {
        throw Refusal{Fault::usage, "{} cannot run on this device, whose driver ends long loops early", method.name()};
    }
    const JobKind& job = job_of(problem.request);
    if (!method.operation.empty() && std::ranges::count(job.operations, method.operation, &Operation::name) == 0) {
        throw Refusal{Fault::usage, "{} does not do the job '{}'", method.operation, job.name};
    }
}

std::vector<Request> reserve_sizes(const Request& request) {
    const std::uint64_t unit = std::max<std::uint64_t>(request.segments.row_length, 1);
    std::vector<Request> sizes;
    for (std::uint64_t units = request.count / unit; units > 0; units -= units / 50 + 1) {
        sizes.push_back(request.shortened(units * unit));
    }
    // Fewer segments are longer, and may suit another operation.
    for (std::uint64_t segments = request.is_sort() ? 0 : request.segments.ragged; segments > 0;
         segments -= segments / 50 + 1) {
        sizes.push_back(request);
        sizes.back().segments.ragged = segments;
    }
    return sizes;
}

}  // namespace clsort
