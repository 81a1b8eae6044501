// The runs of equal keys: the job, and its operation, which runs kernels/jobs/groups.
#include "jobs/job.hpp"

#include <array>

#include "jobs/common.hpp"
#include "jobs/groups/host.hpp"
#include "jobs/groups/marker.hpp"
#include "jobs/groups/runs.hpp"
#include "ops/meetings.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

void read_groups(const clsort_request& given, Request& request) {
    read_index_size(given, false, request);
    request.job = job::Groups{read_runs(given, request)};
}

Operands<Use> groups_operands(const Request& request) {
    Operands<Use> uses = runs_operands(request, request.value_bytes);
    uses.values = {"starts", room_for_runs(request) + 1, request.value_bytes, false, true};
    return uses;
}

void groups_on_host(const Request& request, const HostPointers& data) {
    const HostRuns runs{request, data};
    with_unsigned(request.value_bytes, [&, to = data.values](auto start) {
        runs.each_batch([=](std::uint64_t first, std::span<const std::uint32_t> edges) {
            for (std::size_t i = 0; i < edges.size() - 1; ++i) {
                store_element(to, sizeof start, first + i, edges[i]);
            }
        });
        const std::uint64_t listed = std::min(runs.number(), room_for_runs(request));
        const std::uint64_t rest = runs.start_of(listed);
        parallel_ranges(room_for_runs(request) + 1 - listed, 4 * light_grain,
                        [=](std::uint64_t begin, std::uint64_t end) {
                            for (std::uint64_t run = listed + begin; run < listed + end; ++run) {
                                store_element(to, sizeof start, run, rest);
                            }
                        });
    });
    store_element(data.total, request.value_bytes, 0, runs.number());
}

void groups_plainly(const Request& request, const HostData& input, HostData& result) {
    const std::vector<std::uint64_t> edges = runs_plainly(request, input, result);
    for (std::uint64_t group = 0; group <= room_for_runs(request); ++group) {
        result.values.set(group, edges[std::min<std::uint64_t>(group, edges.size() - 1)]);
    }
}

void draw_groups(Dice& dice, bool wide, Request& request) {
    request.value_bytes = wide ? 8 : 4;
    request.job = job::Groups{request.count};
    if (dice.one_in(4)) {
        draw_more_keys(dice, request);
    }
}

struct GroupsPlan {
    explicit GroupsPlan(const Problem& problem)
        : marks{scratch, problem.request,
                Sharing{problem}.stripes(std::max(problem.request.count, room_for_runs(problem.request))).groups} {}

    Scratch scratch;
    MarkRegions marks;
};

class GroupsDriver final : public Driver {
public:
    explicit GroupsDriver(const BuildContext& context) : plan_{context.problem}, runs_{context, plan_.marks, true} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        runs_.enqueue(chain, data, regions, arena);
    }

private:
    GroupsPlan plan_;
    RunMarker runs_;
};

/// Whether kernels/jobs/groups/AtOnce.cl can take the keys. Two of its groups fit a compute unit.
bool fits_at_once(const Problem& problem) {
    if (meeting_groups(problem) == 0 || problem.request.more_count() > 0) {
        return false;
    }
    const std::uint64_t group = Sharing{problem, 1024}.group;
    return problem.shaping_count() <= std::min<std::uint64_t>(2ULL * meeting_groups(problem), group) * group * 8;
}

struct AtOncePlan {
    explicit AtOncePlan(const Problem& problem)
        : sharing{problem, 1024},
          tiles{std::max<std::uint64_t>(ceil_div(problem.request.count, 8ULL * sharing.group), 1), sharing.group},
          counts{scratch.take(tiles.groups * sizeof(cl_uint), Need::Kind::table)} {}

    Sharing sharing;
    Grid tiles;
    Scratch scratch;
    Scratch::Region counts;
};

class AtOnceDriver final : public Driver {
public:
    explicit AtOnceDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          meetings_{meetings_argument(context.problem)},
          find_{plan_.sharing.kernel(context, "jobs/groups/AtOnce.cl", "runs_at_once")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray counts = arena.take(plan_.scratch).at(plan_.counts);
        chain.launch(find_, plan_.tiles, bounds_argument(request_, data, arena), data.keys, counts, data.out_keys,
                     data.values, cl_ulong{room_for_runs(request_)}, data.total, meetings_);
    }

private:
    Request request_;
    AtOncePlan plan_;
    MeetingsArgument meetings_;
    cl::Kernel find_;
};

TrialCases groups_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    request.job = job::Groups{request.count};
    TrialCases cases{trial_case(problem, request, "", {"any-bits", "two-values"})};
    if (fits_at_once(problem)) {
        cases.push_back(trial_case(problem, request, "doomed=0", {"two-values"}));
    }
    return cases;
}

constexpr Operation groups_at_once_operation{
    .takes = fits_at_once,
    .scratch = [](const Problem& problem) { return AtOncePlan{problem}.scratch; },
    .build = build_driver<AtOnceDriver>,
    .trial_cases = groups_trial_cases,
};

constexpr Operation groups_operation{
    .takes = [](const Problem& /*problem*/) { return true; },
    .scratch = [](const Problem& problem) { return GroupsPlan{problem}.scratch; },
    .build = build_driver<GroupsDriver>,
    .trial_cases = groups_trial_cases,
};

constexpr std::array groups_operations{&groups_at_once_operation, &groups_operation};
constexpr std::array<Request, 2> groups_examples{{
    {.job = job::Groups{400000}, .value_bytes = 4},
    {.type = u8, .job = job::Groups{400000}, .value_bytes = 4, .more = {{{CLSORT_I32}}}},
}};

}  // namespace

extern const JobKind groups_job{
    .name = "groups",
    .flags = CLSORT_NUMPY_ORDER,
    .takes_more_keys = true,
    .read = read_groups,
    .operands = groups_operands,
    .check_outcome = check_runs_fitted,
    .may_be_faulty = may_lack_room,
    .on_host = groups_on_host,
    .operations = groups_operations,
    .is_empty = [](const Request& /*request*/) { return false; },
    .reference = groups_plainly,
    .draw = draw_groups,
    .examples = groups_examples,
};

}  // namespace clsort
