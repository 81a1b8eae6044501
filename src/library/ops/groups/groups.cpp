// The runs of equal keys: the job, and its operation, which runs kernels/groups.
#include <array>

#include "model/rejection.hpp"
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

void groups_on_host(const Request& request, const HostPointers& data) {
    const KeyOrder order = request.order();
    std::uint64_t runs = 0;
    std::uint64_t previous = 0;
    for (std::uint64_t i = 0; i < request.count; ++i) {
        const std::uint64_t key = load_element(data.keys, request.type.bytes, i);
        if (i == 0 || order.rank(key) != previous) {
            if (runs <= request.top) {
                store_element(data.values, request.value_bytes, runs, i);
            }
            if (runs < request.top && data.out_keys != nullptr) {
                store_element(data.out_keys, request.type.bytes, runs, key);
            }
            ++runs;
            previous = order.rank(key);
        }
    }
    store_element(data.group_count, request.value_bytes, 0, runs);
    for (; runs <= request.top; ++runs) {
        store_element(data.values, request.value_bytes, runs, request.count);
    }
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

Scenes groups_scenes(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most);
    request.top = request.count;
    return {stage(problem, request, "", {"any-bits", "two-values"})};
}

}  // namespace

extern const Operation groups_operation{
    .takes = [](const Problem& problem) { return problem.request.payload == Payload::groups; },
    .scratch = [](const Problem& problem) { return GroupsPlan{problem}.scratch; },
    .build = build_driver<GroupsDriver>,
    .scenes = groups_scenes,
    .jobs = groups_jobs,
};

}  // namespace clsort
