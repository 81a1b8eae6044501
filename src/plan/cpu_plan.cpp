#include "plan/cpu_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace clsort {
namespace {

// Limits and record sizes of kernels/cpu, which fails to compile if a record outgrows its size here.
constexpr std::uint64_t max_fan = 1024;
constexpr std::uint64_t cut_bytes = 416 << 10;
constexpr std::uint64_t cutting_bytes = 144 << 10;
constexpr std::uint64_t stack_bytes_each_10_bits = 48 << 10;

}  // namespace

CpuPlan plan_cpu(const Problem& problem) {
    const Request& request = problem.request;
    const Tuning& tuning = problem.tuning;
    const unsigned width =
        std::bit_floor(std::clamp(tuning.width > 0 ? tuning.width : problem.facts.vector_width, 4U, 16U));
    const std::uint64_t workspace_bytes = cutting_bytes + ceil_div(request.type.bits(), 10) * stack_bytes_each_10_bits;
    CpuPlan plan;
    plan.leaf_goal = 16 * width * tuning.leaf_fill / 100;
    plan.options = fmt::format("{} -DWIDTH={} -DUSE_BUILTINS={} -DCUT_BYTES={} -DWORKSPACE_BYTES={}",
                               problem.key_options(), width, tuning.builtins, cut_bytes, workspace_bytes);
    plan.warm_size = request.count;
    if (request.count > tuning.single_limit) {
        plan.workers = std::clamp<std::uint64_t>(request.count >> 14, 1, problem.facts.compute_units);
        // A stripe's counts are 32 bits wide.
        plan.stripes = std::max(plan.workers, ceil_div(request.count, 1U << 31));
        const std::uint64_t by_cache = request.bytes() / (tuning.bucket_kib * std::uint64_t{1024});
        plan.fan = static_cast<std::uint32_t>(std::min(std::max(by_cache, 32 * plan.workers), max_fan));
        // Working space stays within 2.5% of the data, or 4 MiB.
        const std::uint64_t allowance =
            std::max(request.count / 40, (4U << 20) / std::uint64_t{request.type.bytes + request.value_bytes});
        plan.warm_size = std::min(5 * request.count / plan.fan, allowance / plan.workers);
        plan.workspaces = cut_bytes + plan.stripes * max_fan * sizeof(std::uint32_t);
    }
    plan.warm_size = ceil_div(plan.warm_size, 64) * 64;
    plan.warm_keys = plan.workspaces + plan.workers * workspace_bytes;
    plan.warm_values = plan.warm_keys + plan.workers * plan.warm_size * request.type.bytes;
    plan.scratch.tables = plan.warm_values + plan.workers * plan.warm_size * request.value_bytes;
    plan.scratch.keys = request.count * request.type.bytes;
    plan.scratch.values = request.count * request.value_bytes;
    plan.scratch.second_keys = request.payload == Payload::indices && plan.fan > 0 ? plan.scratch.keys : 0;
    return plan;
}

}  // namespace clsort
