// The runs of equal keys: the job, and its operation, which runs kernels/jobs/groups.
#include "jobs/job.hpp"

#include <array>

#include "jobs/groups/host.hpp"
#include "jobs/plain_order.hpp"
#include "jobs/sort/job.hpp"
#include "model/rejection.hpp"
#include "ops/meetings.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

void read_groups(const clsort_request& given, Request& request) {
    read_index_size(given, false, request);
    require_argument(given.count <= 0xFFFFFFFF, "groups are found among fewer than 2^32 keys, not {}", given.count);
    refuse_more_keys(request);
    request.descending = false;
    request.results = given.top;
}

Operands<Use> groups_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.values = {"starts", request.results + 1, request.value_bytes, false, true};
    uses.out_keys = {"distinct keys", request.results, request.type.bytes, false, true, true, true};
    uses.total = {"bytes of the group count", 1, request.value_bytes, false, true};
    return uses;
}

void check_groups_fitted(const Request& request, const HostPointers& data) {
    if (const std::uint64_t runs = load_element(data.total, request.value_bytes, 0); runs > request.results) {
        throw Rejection{CLSORT_BAD_OFFSETS, "there are {} groups, and room for only the first {}", runs,
                        request.results};
    }
}

void groups_plainly(const Request& request, const HostData& input, HostData& result) {
    std::vector<std::uint64_t> starts;
    for (std::uint64_t i = 0; i < request.count; ++i) {
        if (i == 0 || placed_key(request, input, i).place != placed_key(request, input, i - 1).place) {
            starts.push_back(i);
        }
    }
    result.total.set(0, starts.size());
    for (std::uint64_t group = 0; group <= request.results; ++group) {
        result.values.set(group, group < starts.size() ? starts[group] : request.count);
        if (group < starts.size() && group < request.results) {
            result.out_keys.set(group, input.keys[starts[group]]);
        }
    }
}

void draw_groups(Dice& /*dice*/, bool wide, Request& request) {
    request.value_bytes = wide ? 8 : 4;
    request.results = request.count;
}

struct GroupsPlan {
    explicit GroupsPlan(const Problem& problem)
        : sharing{problem},
          stripes{sharing.stripes(std::max(problem.request.count, problem.request.results))},
          counts{scratch.take(stripes.groups * sizeof(cl_uint), Need::Kind::table)},
          marks{scratch.take(ceil_div(problem.request.count, 32) * sizeof(cl_uint), Need::Kind::table)} {}

    Sharing sharing;
    Grid stripes;
    Scratch scratch;
    Scratch::Region counts, marks;
};

class GroupsDriver final : public Driver {
public:
    explicit GroupsDriver(const BuildContext& context)
        : request_{context.problem.request},
          plan_{context.problem},
          mark_{plan_.sharing.kernel(context, "jobs/groups/Groups.cl", "mark_runs")},
          list_{plan_.sharing.kernel(context, "jobs/groups/Groups.cl", "list_runs")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const std::tuple input{bounds_argument(request_, data, arena), data.keys, regions.at(plan_.marks),
                               regions.at(plan_.counts)};
        chain.launch(mark_, plan_.stripes, input);
        chain.launch(list_, plan_.stripes, input, data.out_keys, data.values, cl_ulong{request_.results}, data.total);
    }

private:
    Request request_;
    GroupsPlan plan_;
    cl::Kernel mark_, list_;
};

/// Whether kernels/jobs/groups/AtOnce.cl can take the keys. Two of its groups fit a compute unit.
bool fits_at_once(const Problem& problem) {
    if (meeting_groups(problem) == 0) {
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
                     data.values, cl_ulong{request_.results}, data.total, meetings_);
    }

private:
    Request request_;
    AtOncePlan plan_;
    MeetingsArgument meetings_;
    cl::Kernel find_;
};

TrialCases groups_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    request.results = request.count;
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
constexpr std::array<Request, 1> groups_examples{{{.job = CLSORT_GROUPS, .value_bytes = 4, .results = 400000}}};

}  // namespace

extern const Job groups_job{
    .number = CLSORT_GROUPS,
    .name = "groups",
    .flags = CLSORT_NUMPY_ORDER,
    .read = read_groups,
    .operands = groups_operands,
    .check_outcome = check_groups_fitted,
    .on_host = groups_on_host,
    .operations = groups_operations,
    .is_empty = [](const Request& /*request*/) { return false; },
    .reference = groups_plainly,
    .draw = draw_groups,
    .examples = groups_examples,
};

}  // namespace clsort
