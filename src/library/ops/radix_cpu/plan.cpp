#include "ops/radix_cpu/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "ops/operation.hpp"

namespace clsort {

namespace device::cpu {
#include "kernels/radix_cpu/Records.h"
#include "ops/records.hpp"
}  // namespace device::cpu

namespace {

constexpr std::uint64_t most_buckets = device::cpu::MOST_BUCKETS;

// Room for the records that depend on the key type. The kernels fail to compile if one outgrows it.
constexpr std::uint64_t cut_bytes = 416 << 10;
constexpr std::uint64_t cutting_bytes = 144 << 10;
constexpr std::uint64_t stack_bytes_each_10_bits = 48 << 10;
constexpr std::uint64_t largest_leaf = 16 * device::cpu::LEAF_ROWS;
constexpr std::uint64_t progress_bytes = ceil_div(sizeof(device::cpu::Progress), 256) * 256;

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
    if (request.count > plan.tuning.single_limit) {
        plan.workers = workers_for(problem);
        // A stripe's counts are 32 bits wide.
        plan.stripes = std::max(plan.workers, ceil_div(request.count, 1U << 31));
        const std::uint64_t by_cache = operand_bytes(request) / (plan.tuning.bucket_kib * std::uint64_t{1024});
        plan.fan = static_cast<std::uint32_t>(std::min(std::max(by_cache, 32 * plan.workers), most_buckets));
        plan.warm_size = std::min(5 * request.count / plan.fan, warm_allowance(request, plan.workers));
        plan.workspaces = cut_bytes + plan.stripes * most_buckets * sizeof(std::uint32_t);
    }
}

void share_segments(const Problem& problem, CpuPlan& plan) {
    const Request& request = problem.request;
    const std::uint64_t cached = plan.tuning.bucket_kib * std::uint64_t{1024} / request.type.bytes;
    plan.workers = workers_for(problem);
    plan.warm_size =
        std::max(std::min({longest_segment(request), cached, warm_allowance(request, 2 * plan.workers)}), largest_leaf);
    plan.workspaces = progress_bytes;
}

}  // namespace

Scenes cpu_scenes(const Problem& problem, std::uint64_t most) {
    if (plan_cpu(problem).fan == 0) {
        return one_scene(problem, most);
    }
    const Request request = scale_down(problem.request, most);
    return {stage(problem, request, "single_limit=0"), stage(problem, request, "", {"any-bits", "low-entropy"})};
}

CpuPlan plan_cpu(const Problem& problem) {
    const Request& request = problem.request;
    const std::uint64_t workspace_bytes = cutting_bytes + ceil_div(request.type.bits(), 10) * stack_bytes_each_10_bits;
    CpuPlan plan;
    plan.tuning = problem.tuning.changed<CpuTuning>();
    plan.leaf_goal = device::cpu::LEAF_ROWS * problem.vector_width() * plan.tuning.leaf_fill / 100;
    plan.options =
        fmt::format("{} -DCUT_BYTES={} -DWORKSPACE_BYTES={}", problem.vector_options(), cut_bytes, workspace_bytes);
    const bool segmented = request.is_segmented();
    (segmented ? share_segments : share_whole)(problem, plan);
    plan.warm_size = ceil_div(plan.warm_size, 64) * 64;
    plan.tables = plan.scratch.take(plan.workspaces + plan.workers * workspace_bytes, Need::Kind::table);
    plan.warm = take_entries(plan.scratch, request, (segmented ? 2 : 1) * plan.workers * plan.warm_size);
    if (!segmented || longest_segment(request) > plan.warm_size) {
        plan.copy = take_entries(plan.scratch, request, request.count);
        if (!request.moves_keys() && (segmented || plan.fan > 0)) {
            plan.second_keys = plan.scratch.take(request.count * request.type.bytes);
        }
    }
    return plan;
}

}  // namespace clsort
