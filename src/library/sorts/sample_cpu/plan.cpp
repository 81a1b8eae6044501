#include "sorts/sample_cpu/plan.hpp"

#include <algorithm>
#include <bit>

#include "model/records.hpp"

namespace clsort {

namespace device::cpu {
#include "kernels/sorts/sample_cpu/Records.h"
}  // namespace device::cpu

namespace {

constexpr std::uint64_t most_buckets = device::cpu::MOST_BUCKETS;

// Room for the records that depend on the key type. The kernels fail to compile if one outgrows it.
constexpr std::uint64_t cut_bytes = 416 << 10;
constexpr std::uint64_t cutting_bytes = 144 << 10;
constexpr std::uint64_t stack_bytes_each_10_bits = 48 << 10;
constexpr std::uint64_t largest_leaf = 16 * device::cpu::LEAF_ROWS;
constexpr std::uint64_t progress_bytes = ceil_div(sizeof(device::cpu::Progress), 256) * 256;

std::uint64_t longest_possible(const Request& request) {
    return request.has_offsets() ? request.count : request.segments.row_length;
}

std::uint64_t workers_for(const Problem& problem) {
    return std::clamp<std::uint64_t>(problem.request.count >> 14, 1, problem.facts.compute_units);
}

/// The entries of working space for each worker, which together stay within 2.5% of the data, or 4 MiB.
std::uint64_t warm_allowance(const Request& request, std::uint64_t workers) {
    return std::max(request.count / 40, (4U << 20) / std::uint64_t{request.type.bytes + request.value_bytes}) / workers;
}

/// Once the work is shared out. Each worker has `arrays` of warm memory.
void complete(const Problem& problem, unsigned arrays, CpuPlan& plan) {
    const Request& request = problem.request;
    const std::uint64_t workspace_bytes = cutting_bytes + ceil_div(request.type.bits(), 10) * stack_bytes_each_10_bits;
    plan.leaf_goal = device::cpu::LEAF_ROWS * problem.vector_width() * problem.tuned<CpuTuning>().leaf_fill / 100;
    plan.options = problem.vector_options().with({{"-DCUT_BYTES", cut_bytes}, {"-DWORKSPACE_BYTES", workspace_bytes}});
    plan.warm_size = ceil_div(plan.warm_size, 64) * 64;
    plan.tables = plan.scratch.take(plan.workspaces + plan.workers * workspace_bytes, Need::Kind::table);
    plan.warm = take_entries(plan.scratch, request, arrays * plan.workers * plan.warm_size);
}

void take_copy(const Request& request, bool needs_second, CpuPlan& plan) {
    plan.copy = take_entries(plan.scratch, request, request.count);
    if (!request.moves_keys() && needs_second) {
        plan.second_keys = plan.scratch.take(request.count * request.type.bytes);
    }
}

}  // namespace

CpuPlan plan_cpu(const Problem& problem, std::uint32_t long_segments) {
    const Request& request = problem.request;
    const auto tuning = problem.tuned<CpuTuning>();
    CpuPlan plan;
    plan.warm_size = request.count;
    if (request.count > tuning.single_limit || long_segments > 0) {
        plan.cuts = std::max(long_segments, 1U);
        plan.workers = workers_for(problem);
        // A stripe's counts are 32 bits wide.
        plan.stripes = std::max(plan.workers, ceil_div(request.count, 1U << 31));
        const std::uint64_t by_cache = request.entry_bytes() / (tuning.bucket_kib * std::uint64_t{1024});
        plan.fan = static_cast<std::uint32_t>(std::min(std::max(by_cache, 32 * plan.workers), most_buckets));
        plan.warm_size = std::min(5 * request.count / plan.fan, warm_allowance(request, plan.workers));
        plan.cut_step = cut_bytes + plan.stripes * most_buckets * sizeof(std::uint32_t);
        plan.workspaces = plan.cuts * plan.cut_step;
    }
    complete(problem, 1, plan);
    take_copy(request, plan.cuts > 0, plan);
    return plan;
}

CpuSegmentPlan::CpuSegmentPlan(const Problem& problem) {
    const Request& request = problem.request;
    const auto tuning = problem.tuned<CpuTuning>();
    const std::uint64_t longest = longest_possible(request);
    const std::uint64_t cached = tuning.bucket_kib * std::uint64_t{1024} / request.type.bytes;
    const std::uint64_t workers = short_ones.workers = workers_for(problem);
    short_ones.warm_size = std::max(std::min({longest, cached, warm_allowance(request, 2 * workers)}), largest_leaf);
    short_ones.workspaces = progress_bytes;
    complete(problem, 2, short_ones);
    if (longest > short_ones.warm_size) {
        take_copy(request, true, short_ones);
    }
    const std::uint64_t least = std::max<std::uint64_t>(tuning.long_from, request.count / (2 * workers));
    if (longest >= least) {
        long_size = least;
        long_ones =
            plan_cpu(problem, static_cast<std::uint32_t>(std::min(request.count / least, request.segment_count())));
        list = scratch.take(long_ones->cuts * 2 * sizeof(std::uint64_t), Need::Kind::table);
        scratch.nest(long_ones->scratch);
    }
    scratch.nest(short_ones.scratch);
}

TrialCases cpu_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request request = scale_down(problem.request, most);
    if (problem.request.is_segmented()) {
        TrialCases cases = one_trial_case(problem, most);
        if (CpuSegmentPlan{problem}.long_ones) {
            Request halves = request;
            halves.segments.row_length = request.has_offsets() ? 0 : request.count / 2;
            cases.push_back(trial_case(problem, halves.shortened(request.count), "long_from=1"));
        }
        return cases;
    }
    if (plan_cpu(problem).cuts == 0) {
        return one_trial_case(problem, most);
    }
    return {trial_case(problem, request, "single_limit=0"),
            trial_case(problem, request, "", {"any-bits", "low-entropy"})};
}

}  // namespace clsort
