// Runs kernels/jobs/search.
#include "jobs/search/search.hpp"
#include "ops/sharing.hpp"

namespace clsort {
namespace {

struct BoundsTuning : Tunable {
    unsigned searches_each = setting("searches_each", 8, 1, 32);  ///< For each work-item.
    unsigned search_group = setting("search_group", 256, 1, 1024);
    unsigned search_groups = setting("search_groups", 8, 1, 1024);  ///< The most for each compute unit.
    /// The most keys of the index that a group keeps in local memory.
    unsigned index_top = setting("index_top", 2048, 8, 1 << 14);
    unsigned index_from = setting("index_from", 1 << 16, 0, 1U << 31);  ///< The queries that repay the index's launch.
    /// The most keys for each result at which it pays to read them all.
    unsigned keys_for_each = setting("keys_for_each", 32, 0, 1 << 15);
};

BoundsTuning bounds_tuning(const Problem& problem) {
    return problem.tuned<BoundsTuning>(problem.alone ? SettingList{{"searches_each", 16}, {"keys_for_each", 16}}
                                                     : SettingList{});
}

class SearchDriver final : public Driver {
public:
    explicit SearchDriver(const BuildContext& context)
        : Driver{context}, tuning_{bounds_tuning(context.problem)}, sharing_{context.problem, tuning_.search_group} {
        // The index takes a third of local memory at most.
        const std::uint64_t room = context.problem.local_bytes() / 3 / context.problem.code_bytes();
        const BuildOptions options{{"-DEACH", tuning_.searches_each},
                                   {"-DTOP", std::clamp<std::uint64_t>(room, 8, tuning_.index_top)}};
        search_ = sharing_.kernel(context, "jobs/search/Search.cl", "search", options);
        if (!sharing_.alone && request_.is<job::Search>() && own_.queries >= tuning_.index_from) {
            make_index_ = sharing_.kernel(context, "jobs/search/Search.cl", "make_index", options);
            const std::uint64_t worth_reading = own_.queries * tuning_.keys_for_each;
            indexes_ = request_.count <= worth_reading;
            // The room serves fewer keys too. Each of up to 16 levels is rounded up to eight keys.
            index_ = scratch_.take((std::min(request_.count, worth_reading) / 7 + 128) * request_.type.bytes,
                                   Need::Kind::table);
        }
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const std::tuple keys{bounds(data, arena), data.keys};
        const DeviceArray index = arena.take(scratch_).at(index_);
        if (indexes_) {
            chain.launch(make_index_, sharing_.over(request_.count / 8), keys, index);
        }
        // On a CPU, a search is worth as much as copying many keys.
        Grid grid = sharing_.over(sharing_.alone ? 16 * own_.queries : ceil_div(own_.queries, tuning_.searches_each));
        grid.groups =
            std::min<std::uint64_t>(grid.groups, std::uint64_t{tuning_.search_groups} * sharing_.compute_units);
        chain.launch(search_, grid, keys, index, indexes_, data.queries, cl_ulong{own_.queries}, data.values, flip(),
                     own_.inclusive);
    }

private:
    job::Search own_ = search_in(request_);
    BoundsTuning tuning_;
    Sharing sharing_;
    Scratch::Region index_;
    bool indexes_ = false;
    cl::Kernel search_, make_index_;
};

class StartsDriver final : public Driver {
public:
    explicit StartsDriver(const BuildContext& context)
        : Driver{context},
          sharing_{context.problem, bounds_tuning(context.problem).search_group},
          find_{sharing_.kernel(context, "jobs/search/Starts.cl", "find_starts")} {}

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const cl_ulong starts = request_.own<job::Starts>().count;
        chain.launch(find_, sharing_.over(ceil_div(std::max(request_.count, starts), 8)), bounds(data, arena),
                     data.keys, data.values, starts, flip());
    }

private:
    Sharing sharing_;
    cl::Kernel find_;
};

TrialCases search_trial_cases(const Problem& problem, std::uint64_t most) {
    Request request = scale_down(problem.request, most / 4);
    request.job = request.is<job::Search>() ? job::Parameters{job::Search{most / 4, search_in(request).inclusive}}
                                            : job::Starts{most / 4};
    TrialCases cases{trial_case(problem, request, "index_from=0,keys_for_each=32", {"any-bits", "zipf"})};
    if (request.is<job::Search>()) {
        cases.push_back(trial_case(problem, request, "keys_for_each=0", {"zipf"}));  // Without the index.
    }
    return cases;
}

}  // namespace

const Operation starts_operation{
    .name = "starts",
    .kernels = Kernels::both,
    .build = build_driver<StartsDriver>,
    // One group may have to write all the starts, and must not run so long that a display's watchdog ends it.
    .takes =
        [](const Problem& problem) { return problem.alone || search_in(problem.request).queries <= (1 << 26) + 1; },
    .limits = "up to 2^26 + 1 starts",
    .pays =
        [](const Problem& problem) {
            return problem.request.count <= search_in(problem.request).queries * bounds_tuning(problem).keys_for_each;
        },
    .trial_cases = search_trial_cases,
};

const Operation search_operation{
    .name = "search",
    .kernels = Kernels::both,
    .build = build_driver<SearchDriver>,
    .trial_cases = search_trial_cases,
    .settings = settings_of<BoundsTuning>,
};

}  // namespace clsort
