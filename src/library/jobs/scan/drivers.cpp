// Runs kernels/jobs/scan.
#include <bit>

#include "jobs/pyramid.hpp"
#include "jobs/scan/scan.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

struct OnePassTuning : Tunable {
    unsigned scan_group = setting("scan_group", 128, 1, 1024);
    unsigned scan_rows = setting("scan_rows", 16, 8, 32);  ///< The vectors of 16 bytes for each work-item.
    unsigned scan_fan = setting("scan_fan", 16, 2, 64);    ///< The sums in a window.
};

/// Where the sums go, the total, and whether each sum includes its key.
auto scan_results(const Request& request, const DeviceData& data) {
    return std::tuple{request.apart ? data.out_keys : data.keys, data.total, request.own<job::Scan>().inclusive};
}

class ScanDriver final : public Driver {
public:
    explicit ScanDriver(const BuildContext& context)
        : Driver{context},
          pyramid_{context.problem, true},
          sum_{pyramid_.kernel(context, "jobs/scan/Scan.cl", "sum_tiles")},
          scan_{pyramid_.kernel(context, "jobs/scan/Scan.cl", "scan_tiles")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const std::tuple input{bounds(data, arena), data.keys, arena.take(scratch_).at(upper_)};
        chain.launch(sum_, pyramid_.stripes, input);
        chain.launch(scan_, pyramid_.stripes, input, scan_results(request_, data));
    }

private:
    PyramidPlan pyramid_;
    Scratch::Region upper_ = pyramid_.take_upper(scratch_, request_.type.bytes);
    cl::Kernel sum_, scan_;
};

class ScanAtOnceDriver final : public Driver {
public:
    explicit ScanAtOnceDriver(const BuildContext& context)
        : Driver{context},
          pyramid_{context.problem, true, true},
          meetings_{meetings_argument(context.problem)},
          scan_{pyramid_.kernel(context, "jobs/scan/AtOnce.cl", "scan_at_once")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        chain.launch(scan_, pyramid_.stripes, bounds(data, arena), data.keys, arena.take(scratch_).at(posts_),
                     scan_results(request_, data), meetings_);
    }

private:
    PyramidPlan pyramid_;
    Scratch::Region posts_ = scratch_.take(pyramid_.stripes.groups * request_.type.bytes, Need::Kind::table);
    MeetingsArgument meetings_;
    cl::Kernel scan_;
};

class OnePassDriver final : public Driver {
public:
    explicit OnePassDriver(const BuildContext& context)
        : Driver{context},
          tuning_{context.problem.tuned<OnePassTuning>()},
          sharing_{context.problem, tuning_.scan_group},
          patience_{std::get<0>(meetings_argument(context.problem))} {
        const auto fan_bits = static_cast<unsigned>(std::bit_width(tuning_.scan_fan) - 1);
        const BuildOptions shape{{"-DTILE", vectors_}, {"-DADDS", 1}, {"-DFAN_BITS", fan_bits}};
        clear_ = sharing_.kernel(context, "jobs/scan/OnePass.cl", "clear_posts", shape);
        scan_ = sharing_.kernel(context, "jobs/scan/OnePass.cl", "scan_in_one_pass", shape);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray posts = arena.take(scratch_).at(posts_);
        chain.launch(clear_, sharing_.over(tiles_), posts, cl_ulong{tiles_});
        chain.launch(scan_, {tiles_, sharing_.group}, bounds(data, arena), data.keys, posts,
                     scan_results(request_, data), patience_);
    }

private:
    OnePassTuning tuning_;
    Sharing sharing_;
    unsigned vectors_ = std::max(std::bit_floor(tuning_.scan_rows) * sharing_.group, 64U);  ///< In a tile.
    std::uint64_t tiles_ = std::max<std::uint64_t>(ceil_div(request_.count, vectors_ * 16 / request_.type.bytes), 1);
    Scratch::Region posts_ = scratch_.take(tiles_ * 4 * request_.type.bytes, Need::Kind::table);
    cl_uint patience_;
    cl::Kernel clear_, scan_;
};

/// The keys of the last case fill a window of tiles.
TrialCases one_pass_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request request = scale_down(problem.request, most);
    return {trial_case(problem, request, "", {"any-bits", "zipf"}),
            trial_case(problem, request, "patience=0", {"any-bits"}),
            trial_case(problem, scale_down(problem.request, 5 * most), "", {"any-bits"})};
}

}  // namespace

const Operation scan_at_once_operation{
    .name = "scan-at-once",
    .kernels = Kernels::groups,
    .build = build_driver<ScanAtOnceDriver>,
    .takes =
        [](const Problem& problem) {
            const PyramidPlan plan{problem, true, true};
            return tiles_can_meet(problem, plan.tile, plan.sharing.group);
        },
    .limits = "up to about a million numbers, on an H100 or H200",
    .trial_cases = meeting_trial_cases<0>,
};

const Operation one_pass_scan_operation{
    .name = "scan-in-one-pass",
    .kernels = Kernels::groups,
    .build = build_driver<OnePassDriver>,
    .takes =
        [](const Problem& problem) {
            return meeting_groups(problem) > 0 && (problem.request.type != f64 || problem.facts.has_double);
        },
    .limits = "an H100 or H200",
    .trial_cases = one_pass_trial_cases,
    .settings = settings_of<OnePassTuning>,
};

const Operation scan_operation{
    .name = "scan",
    .kernels = Kernels::both,
    .build = build_driver<ScanDriver>,
    .trial_cases = pyramid_trial_cases,
};

}  // namespace clsort
