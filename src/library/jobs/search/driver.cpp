// Runs kernels/jobs/search.
#include <fmt/format.h>

#include "jobs/search/search.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

struct BoundsTuning {
    unsigned searches_each = 8;  ///< For each work-item.
    unsigned search_group = 256;
    unsigned search_groups = 8;     ///< The most for each compute unit.
    unsigned index_top = 2048;      ///< The most keys of the index that a group keeps in local memory.
    unsigned index_from = 1 << 16;  ///< The queries that repay the index's launch.
    unsigned keys_for_each = 32;    ///< The most keys for each result at which it pays to read them all.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("searches_each", searches_each, 1, 32);
        visit("search_group", search_group, 1, 1024);
        visit("search_groups", search_groups, 1, 1024);
        visit("index_top", index_top, 8, 1 << 14);
        visit("index_from", index_from, 0, 1U << 31);
        visit("keys_for_each", keys_for_each, 0, 1 << 15);
    }
};

struct BoundsPlan {
    explicit BoundsPlan(const Problem& problem)
        : tuning{problem.tuning.changed(BoundsTuning{.searches_each = problem.on_cpu_kernels() ? 16U : 8U})},
          sharing{problem, tuning.search_group} {
        const Request& request = problem.request;
        const std::uint64_t worth_reading = search_in(request).queries * tuning.keys_for_each;
        const bool may_index =
            !sharing.alone && request.is<job::Search>() && search_in(request).queries >= tuning.index_from;
        // One group may have to write all the starts, and must not run so long that a display's watchdog ends it.
        const bool may_walk =
            !sharing.alone && request.is<job::Starts>() && search_in(request).queries <= (1 << 26) + 1;
        reads_keys = request.count <= worth_reading && (may_index || may_walk);
        // The room serves fewer keys too. Each of up to 16 levels is rounded up to eight keys.
        const std::uint64_t indexed = may_index ? std::min(request.count, worth_reading) / 7 + 128 : 0;
        index = scratch.take(indexed * request.type.bytes, Need::Kind::table);
    }

    BoundsTuning tuning;
    Sharing sharing;
    Scratch scratch;
    Scratch::Region index{};
    bool reads_keys = false;  ///< Every one of them: for the index, or to find dense starts.
};

class BoundsDriver final : public Driver {
public:
    explicit BoundsDriver(const BuildContext& context) : request_{context.problem.request}, plan_{context.problem} {
        // The index takes a third of local memory at most.
        const std::uint64_t room = context.problem.local_bytes() / 3 / context.problem.code_bytes();
        const std::string options = fmt::format(" -DEACH={} -DTOP={}", plan_.tuning.searches_each,
                                                std::clamp<std::uint64_t>(room, 8, plan_.tuning.index_top));
        search_ = plan_.sharing.kernel(context, "jobs/search/Search.cl", "search", options);
        if (!plan_.sharing.alone) {
            read_keys_ = request_.is<job::Search>()
                             ? plan_.sharing.kernel(context, "jobs/search/Search.cl", "make_index", options)
                             : plan_.sharing.kernel(context, "jobs/search/Starts.cl", "find_starts");
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const Sharing& sharing = plan_.sharing;
        const std::tuple keys{bounds_argument(request_, data, arena), data.keys};
        const cl_ulong results = search_in(request_).queries;
        const cl_ulong flip = request_.order().flip();
        if (request_.is<job::Starts>() && plan_.reads_keys) {
            chain.launch(read_keys_, sharing.over(ceil_div(std::max(request_.count, results), 8)), keys, data.values,
                         results, flip);
            return;
        }
        const DeviceArray index = arena.take(plan_.scratch).at(plan_.index);
        if (plan_.reads_keys) {
            chain.launch(read_keys_, sharing.over(request_.count / 8), keys, index);
        }
        // On a CPU, a search is worth as much as copying many keys.
        Grid grid = sharing.over(sharing.alone ? 16 * results : ceil_div(results, plan_.tuning.searches_each));
        grid.groups =
            std::min<std::uint64_t>(grid.groups, std::uint64_t{plan_.tuning.search_groups} * sharing.compute_units);
        chain.launch(search_, grid, keys, index, cl_uint{plan_.reads_keys ? 1U : 0U}, data.queries, results,
                     data.values, flip, cl_uint{search_in(request_).inclusive ? 1U : 0U});
    }

private:
    Request request_;
    BoundsPlan plan_;
    cl::Kernel search_, read_keys_;
};

TrialCases search_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most / 4);
    request.job = request.is<job::Search>() ? job::Parameters{job::Search{most / 4, search_in(request).inclusive}}
                                            : job::Starts{most / 4};
    return {trial_case(problem, request, "index_from=0,keys_for_each=32", {"any-bits", "zipf"}),
            trial_case(problem, request, "keys_for_each=0", {"zipf"})};
}

}  // namespace

const Operation search_operation{
    .takes = [](const Problem& /*problem*/) { return true; },
    .scratch = [](const Problem& problem) { return BoundsPlan{problem}.scratch; },
    .build = build_driver<BoundsDriver>,
    .trial_cases = search_trial_cases,
    .settings = settings_of<BoundsTuning>,
};

}  // namespace clsort
