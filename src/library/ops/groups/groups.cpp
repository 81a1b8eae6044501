// The runs of equal keys: the job, and its operation, which runs kernels/groups.
#include <array>

#include "model/rejection.hpp"
#include "ops/groups/host.hpp"
#include "ops/meetings.hpp"
#include "ops/operation.hpp"
#include "ops/sharing.hpp"
#include "ops/sort/job.hpp"

namespace clsort {
namespace {

void read_groups(const clsort_request& given, Request& request) {
    read_index_size(given, false, request);
    require_argument(given.row_length == 0 && given.offset_size == 0,
                     "groups are found in one range, not in rows or segments");
    require_argument(given.count <= 0xFFFFFFFF, "groups are found among fewer than 2^32 keys, not {}", given.count);
    request.payload = Payload::groups;
    request.descending = false;
    request.top = given.top;
}

Operands<Use> groups_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.values = {"starts", request.top + 1, request.value_bytes, false, true};
    uses.out_keys = {"distinct keys", request.top, request.type.bytes, false, true, true, true};
    uses.group_count = {"bytes of the group count", 1, request.value_bytes, false, true};
    return uses;
}

void check_groups_fitted(const Request& request, const HostPointers& data) {
    if (const std::uint64_t runs = load_element(data.group_count, request.value_bytes, 0); runs > request.top) {
        throw Rejection{CLSORT_BAD_OFFSETS, "there are {} groups, and room for only the first {}", runs, request.top};
    }
}

constexpr std::array<Job, 1> groups_jobs{
    {{CLSORT_GROUPS, CLSORT_NUMPY_ORDER, read_groups, groups_operands, groups_on_host, nullptr, check_groups_fitted}}};

struct GroupsPlan {
    explicit GroupsPlan(const Problem& problem)
        : sharing{problem},
          stripes{sharing.stripes(std::max(problem.request.count, problem.request.top))},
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
          mark_{plan_.sharing.kernel(context, "groups/Groups.cl", "mark_runs")},
          list_{plan_.sharing.kernel(context, "groups/Groups.cl", "list_runs")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Regions regions = arena.take(plan_.scratch);
        const std::tuple input{bounds_argument(request_, data, arena), data.keys, regions.at(plan_.marks),
                               regions.at(plan_.counts)};
        chain.launch(mark_, plan_.stripes, input);
        chain.launch(list_, plan_.stripes, input, data.out_keys, data.values, cl_ulong{request_.top}, data.group_count);
    }

private:
    Request request_;
    GroupsPlan plan_;
    cl::Kernel mark_, list_;
};

/// Whether kernels/groups/AtOnce.cl can take the keys. Two of its groups fit a compute unit.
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
          find_{plan_.sharing.kernel(context, "groups/AtOnce.cl", "runs_at_once")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const DeviceArray counts = arena.take(plan_.scratch).at(plan_.counts);
        chain.launch(find_, plan_.tiles, bounds_argument(request_, data, arena), data.keys, counts, data.out_keys,
                     data.values, cl_ulong{request_.top}, data.group_count, meetings_);
    }

private:
    Request request_;
    AtOncePlan plan_;
    MeetingsArgument meetings_;
    cl::Kernel find_;
};

Scenes groups_scenes(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    request.top = request.count;
    Scenes scenes{stage(problem, request, "", {"any-bits", "two-values"})};
    if (fits_at_once(problem)) {
        scenes.push_back(stage(problem, request, "doomed=0", {"two-values"}));
    }
    return scenes;
}

}  // namespace

extern const Operation groups_operation{
    .takes = [](const Problem& problem) { return problem.request.payload == Payload::groups; },
    .scratch =
        [](const Problem& problem) {
            return fits_at_once(problem) ? AtOncePlan{problem}.scratch : GroupsPlan{problem}.scratch;
        },
    .build =
        [](const BuildContext& context) {
            return fits_at_once(context.problem) ? build_driver<AtOnceDriver>(context)
                                                 : build_driver<GroupsDriver>(context);
        },
    .scenes = groups_scenes,
    .jobs = groups_jobs,
};

}  // namespace clsort
