#include "ops/radix_cpu/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace clsort {
namespace {

// Limits and record sizes of kernels/cpu, which fails to compile if a record outgrows its size here.
constexpr std::uint64_t most_buckets = 1024;
constexpr std::uint64_t cut_bytes = 416 << 10;
constexpr std::uint64_t cutting_bytes = 144 << 10;
constexpr std::uint64_t stack_bytes_each_10_bits = 48 << 10;
constexpr std::uint64_t largest_leaf = 256;
constexpr std::uint64_t progress_bytes = 256;

unsigned vector_width(const Problem& problem) {
    const unsigned wanted = problem.tuning.width > 0 ? problem.tuning.width : problem.facts.vector_width;
    return std::bit_floor(std::clamp(wanted, 4U, 16U));
}

std::uint64_t longest_segment(const Request& request) {
    return request.has_offsets() ? request.count : request.segments.row_length;
}

std::uint64_t workers_for(const Problem& problem) {
    return std::clamp<std::uint64_t>(problem.request.count >> 14, 1, problem.facts.compute_units);
}

/// The entries of working space for each worker, which together stay within 2.5% of the data, or 4 MiB.
std::uint64_t warm_allowance(const Request& request, std::uint64_t workers) {
    return std::max(request.count / 40, (4U << 20) / std::uint64_t{request.type.bytes + request.value_bytes}) / workers;
}

void share_whole(const Problem& problem, CpuPlan& plan) {
    const Request& request = problem.request;
    plan.warm_size = request.count;
    if (request.count > problem.tuning.single_limit) {
        plan.workers = workers_for(problem);
        // A stripe's counts are 32 bits wide.
        plan.stripes = std::max(plan.workers, ceil_div(request.count, 1U << 31));
        const std::uint64_t by_cache = request.bytes() / (problem.tuning.bucket_kib * std::uint64_t{1024});
        plan.fan = static_cast<std::uint32_t>(std::min(std::max(by_cache, 32 * plan.workers), most_buckets));
        plan.warm_size = std::min(5 * request.count / plan.fan, warm_allowance(request, plan.workers));
        plan.workspaces = cut_bytes + plan.stripes * most_buckets * sizeof(std::uint32_t);
    }
}

void share_segments(const Problem& problem, CpuPlan& plan) {
    const Request& request = problem.request;
    const std::uint64_t cached = problem.tuning.bucket_kib * std::uint64_t{1024} / request.type.bytes;
    plan.workers = workers_for(problem);
    plan.warm_size =
        std::max(std::min({longest_segment(request), cached, warm_allowance(request, 2 * plan.workers)}), largest_leaf);
    plan.workspaces = progress_bytes;
}

}  // namespace

std::string vector_options(const Problem& problem) {
    return fmt::format("{} -DWIDTH={} -DUSE_BUILTINS={}", problem.key_options(), vector_width(problem),
                       problem.tuning.builtins);
}

CpuPlan plan_cpu(const Problem& problem) {
    const Request& request = problem.request;
    const std::uint64_t workspace_bytes = cutting_bytes + ceil_div(request.type.bits(), 10) * stack_bytes_each_10_bits;
    CpuPlan plan;
    plan.leaf_goal = 16 * vector_width(problem) * problem.tuning.leaf_fill / 100;
    plan.options =
        fmt::format("{} -DCUT_BYTES={} -DWORKSPACE_BYTES={}", vector_options(problem), cut_bytes, workspace_bytes);
    const bool segmented = request.is_segmented();
    (segmented ? share_segments : share_whole)(problem, plan);
    plan.warm_size = ceil_div(plan.warm_size, 64) * 64;
    plan.warm_keys = plan.workspaces + plan.workers * workspace_bytes;
    const std::uint64_t warm_entries = (segmented ? 2 : 1) * plan.workers * plan.warm_size;
    plan.warm_values = plan.warm_keys + warm_entries * request.type.bytes;
    plan.scratch.tables = plan.warm_values + warm_entries * request.value_bytes;
    if (!segmented || longest_segment(request) > plan.warm_size) {
        plan.scratch.keys = request.count * request.type.bytes;
        plan.scratch.values = request.count * request.value_bytes;
        const bool roomy = segmented || plan.fan > 0;
        plan.scratch.second_keys = request.payload == Payload::indices && roomy ? plan.scratch.keys : 0;
    }
    return plan;
}

}  // namespace clsort
