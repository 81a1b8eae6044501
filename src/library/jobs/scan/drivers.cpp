// Runs kernels/jobs/scan.
#include <fmt/format.h>

#include <bit>

#include "jobs/pyramid.hpp"
#include "jobs/scan/scan.hpp"
#include "ops/meetings.hpp"

namespace clsort {
namespace {

struct OnePassTuning {
    unsigned scan_group = 128;
    unsigned scan_rows = 16;  ///< The vectors of 16 bytes for each work-item.
    unsigned scan_fan = 16;   ///< The sums in a window.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("scan_group", scan_group, 1, 1024);
        visit("scan_rows", scan_rows, 8, 32);
        visit("scan_fan", scan_fan, 2, 64);
    }
};

/// Where the sums go, the total, and whether each sum includes its key.
auto scan_results(const Request& request, const DeviceData& data) {
    return std::tuple{request.apart ? data.out_keys : data.keys, data.total,
                      cl_uint{request.own<job::Scan>().inclusive ? 1U : 0U}};
}

struct ScanPlan {
    explicit ScanPlan(const Problem& problem) : pyramid{problem, true, scratch} {}

    Scratch scratch;
    PyramidPlan pyramid;
};

class ScanDriver final : public Driver {
public:
    explicit ScanDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          sum_{plan_.pyramid.kernel(context, "jobs/scan/Scan.cl", "sum_tiles")},
          scan_{plan_.pyramid.kernel(context, "jobs/scan/Scan.cl", "scan_tiles")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const std::tuple input{bounds_argument(request_, data, arena), data.keys,
                               arena.take(plan_.scratch).at(plan_.pyramid.upper)};
        chain.launch(sum_, plan_.pyramid.stripes, input);
        chain.launch(scan_, plan_.pyramid.stripes, input, scan_results(request_, data));
    }

private:
    Request request_;
    ScanPlan plan_;
    cl::Kernel sum_, scan_;
};

MeetingPyramids plan_scan_at_once(const Problem& problem) {
    return {problem, true, 1};
}

class ScanAtOnceDriver final : public Driver {
public:
    explicit ScanAtOnceDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{plan_scan_at_once(context.problem)},
          meetings_{meetings_argument(context.problem)},
          scan_{plan_.pyramid.kernel(context, "jobs/scan/AtOnce.cl", "scan_at_once")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        chain.launch(scan_, plan_.tiles, bounds_argument(request_, data, arena), data.keys,
                     arena.take(plan_.scratch).at(plan_.posts), scan_results(request_, data), meetings_);
    }

private:
    Request request_;
    MeetingPyramids plan_;
    MeetingsArgument meetings_;
    cl::Kernel scan_;
};

struct OnePassPlan {
    explicit OnePassPlan(const Problem& problem)
        : tuning{problem.tuning.changed<OnePassTuning>()},
          sharing{problem, tuning.scan_group},
          vectors{std::max(std::bit_floor(tuning.scan_rows) * sharing.group, 64U)},
          tiles{std::max<std::uint64_t>(ceil_div(problem.request.count, vectors * 16 / problem.request.type.bytes), 1)},
          posts{scratch.take(tiles * 4 * problem.request.type.bytes, Need::Kind::table)} {}

    OnePassTuning tuning;
    Sharing sharing;
    unsigned vectors;  ///< In a tile.
    std::uint64_t tiles;
    Scratch scratch;
    Scratch::Region posts;
};

class OnePassDriver final : public Driver {
public:
    explicit OnePassDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          patience_{std::get<0>(meetings_argument(context.problem))} {
        const std::string shape =
            fmt::format(" -DTILE={} -DADDS=1 -DFAN_BITS={}", plan_.vectors, std::bit_width(plan_.tuning.scan_fan) - 1);
        clear_ = plan_.sharing.kernel(context, "jobs/scan/OnePass.cl", "clear_posts", shape);
        scan_ = plan_.sharing.kernel(context, "jobs/scan/OnePass.cl", "scan_in_one_pass", shape);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray posts = arena.take(plan_.scratch).at(plan_.posts);
        chain.launch(clear_, plan_.sharing.over(plan_.tiles), posts, cl_ulong{plan_.tiles});
        chain.launch(scan_, {plan_.tiles, plan_.sharing.group}, bounds_argument(request_, data, arena), data.keys,
                     posts, scan_results(request_, data), patience_);
    }

private:
    Request request_;
    OnePassPlan plan_;
    cl_uint patience_;
    cl::Kernel clear_, scan_;
};

/// Without doubles, the plan of the other operation gives the refusal.
bool suits_one_pass(const Problem& problem) {
    return meeting_groups(problem) > 0 && (problem.request.type != f64 || problem.facts.has_double);
}

TrialCases scan_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request request = scale_down(problem.request, most);
    TrialCases cases{trial_case(problem, request, "pyramid_stripes=1", {"any-bits", "zipf"})};
    if (plan_scan_at_once(problem).suffice) {
        cases.push_back(trial_case(problem, request, "doomed=0", {"any-bits"}));
    } else if (suits_one_pass(problem)) {
        cases.push_back(trial_case(problem, request, "patience=0", {"any-bits"}));
        // This many keys fill a window of tiles.
        cases.push_back(trial_case(problem, scale_down(problem.request, 5 * most), "", {"any-bits"}));
    } else {
        // Then a stripe has several tiles.
        cases.front().problem.facts.compute_units = std::min(problem.facts.compute_units, 5U);
    }
    return cases;
}

}  // namespace

const Operation scan_at_once_operation{
    .takes = [](const Problem& problem) { return plan_scan_at_once(problem).suffice; },
    .scratch = [](const Problem& problem) { return plan_scan_at_once(problem).scratch; },
    .build = build_driver<ScanAtOnceDriver>,
    .trial_cases = scan_trial_cases,
};

const Operation one_pass_scan_operation{
    .takes = suits_one_pass,
    .scratch = [](const Problem& problem) { return OnePassPlan{problem}.scratch; },
    .build = build_driver<OnePassDriver>,
    .trial_cases = scan_trial_cases,
    .settings = settings_of<OnePassTuning>,
};

const Operation scan_operation{
    .takes = [](const Problem& /*problem*/) { return true; },
    .scratch = [](const Problem& problem) { return ScanPlan{problem}.scratch; },
    .build = build_driver<ScanDriver>,
    .trial_cases = scan_trial_cases,
};

}  // namespace clsort
