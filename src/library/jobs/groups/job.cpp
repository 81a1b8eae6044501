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

class GroupsDriver final : public Driver {
public:
    explicit GroupsDriver(const BuildContext& context)
        : Driver{context},
          runs_{context,
                {scratch_, request_,
                 Sharing{context.problem}.stripes(std::max(request_.count, room_for_runs(request_))).groups},
                true} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        runs_.enqueue(chain, data, arena.take(scratch_), arena);
    }

private:
    RunMarker runs_;
};

class GroupsAtOnceDriver final : public Driver {
public:
    static constexpr unsigned group = 1024;
    static constexpr unsigned keys_each = 8;

    explicit GroupsAtOnceDriver(const BuildContext& context)
        : Driver{context}, meetings_{meetings_argument(context.problem)} {
        const Sharing sharing{context.problem, group};
        tiles_ = {std::max<std::uint64_t>(ceil_div(request_.count, keys_each * sharing.group), 1), sharing.group};
        counts_ = scratch_.take(tiles_.groups * sizeof(cl_uint), Need::Kind::table);
        find_ = sharing.kernel(context, "jobs/groups/AtOnce.cl", "runs_at_once");
    }

    static bool takes(const Problem& problem) {
        const unsigned size = Sharing{problem, group}.group;
        return problem.request.more_count() == 0 && tiles_can_meet(problem, keys_each * size, size);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray counts = arena.take(scratch_).at(counts_);
        chain.launch(find_, tiles_, bounds(data, arena), data.keys, counts, data.out_keys, data.values,
                     cl_ulong{room_for_runs(request_)}, data.total, meetings_);
    }

private:
    Grid tiles_{};
    Scratch::Region counts_;
    MeetingsArgument meetings_;
    cl::Kernel find_;
};

constexpr Operation groups_at_once_operation{
    .name = "groups-at-once",
    .kernels = Kernels::groups,
    .build = build_driver<GroupsAtOnceDriver>,
    .takes = GroupsAtOnceDriver::takes,
    .limits = "one array of up to about two million keys, on an H100 or H200",
    .trial_cases = meeting_trial_cases<0>,
};

constexpr Operation groups_operation{
    .name = "groups",
    .kernels = Kernels::both,
    .build = build_driver<GroupsDriver>,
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
    .on_host =
        [](const Request& request, const HostPointers& data) {
            HostRuns{request, data}.write_groups();
        },
    .operations = groups_operations,
    .reference = groups_plainly,
    .draw = draw_groups,
    .examples = groups_examples,
};

}  // namespace clsort
