#include "jobs/ranks/search.hpp"

#include "jobs/ranks/records.hpp"

namespace clsort {
namespace {

struct SearchTuning {
    unsigned search_from = 1 << 15;  ///< Segments that are shorter on average, for each rank, are sorted.
    unsigned search_most = 4;        ///< More ranks than this are read off a sort; twice as many on a CPU.
    unsigned search_group = 512;

    template <class Visit>
    void for_settings(Visit visit) {
        visit("search_from", search_from, 0, 1 << 30);
        visit("search_most", search_most, 0, 64);
        visit("search_group", search_group, 1, 1024);
    }
};

bool searching_pays(const Problem& problem) {
    const Request& request = problem.request;
    const auto tuning = problem.tuning.changed<SearchTuning>();
    return request.count > 0 && request.count <= 0xFFFFFFFF &&
           request.own<job::Ranks>().count <= tuning.search_most * (problem.on_cpu_kernels() ? 2ULL : 1ULL) &&
           request.mean_length() >= tuning.search_from * request.own<job::Ranks>().count;
}

}  // namespace

// The first pass may only show that the sample misled. Each further one settles some bits of the key.
SearchPlan::SearchPlan(const Problem& problem)
    : searches{problem.request.segment_count() * problem.request.own<job::Ranks>().count},
      passes{1 + static_cast<unsigned>(ceil_div(problem.request.type.bits(), problem.on_cpu_kernels()
                                                                                 ? device::ranks::ALONE_BIN_BITS
                                                                                 : device::ranks::GROUP_BIN_BITS))},
      states{scratch.take(searches * sizeof(device::ranks::Search), Need::Kind::table)},
      shortlists{scratch.take(searches * device::ranks::SHORTLIST_KEYS * problem.code_bytes(), Need::Kind::table)} {}

SearchDriver::SearchDriver(const BuildContext& context)
    : request_{context.problem.request},
      plan_{context.problem},
      sharing_{context.problem, context.problem.tuning.changed<SearchTuning>().search_group},
      start_{sharing_.kernel(context, "jobs/ranks/Select.cl", "start_search")},
      pass_{sharing_.kernel(context, "jobs/ranks/Select.cl", "search_keys")},
      follow_{sharing_.kernel(context, "jobs/ranks/Select.cl", "follow_search")} {}

void SearchDriver::search(Chain& chain, const DeviceData& data, cl_ulong only_rank, Arena arena) {
    const Regions regions = arena.take(plan_.scratch);
    const std::tuple lists{regions.at(plan_.states), regions.at(plan_.shortlists)};
    const BoundsArgument bounds = bounds_argument(request_, data, arena);
    const auto each = static_cast<cl_uint>(request_.own<job::Ranks>().count);
    const cl_ulong flip = request_.order().flip();
    const Grid grid{plan_.searches, sharing_.group};
    const Grid stripes{sharing_.stripes(request_.count).groups * each, sharing_.group};
    chain.launch(start_, grid, bounds, data.keys, data.queries, only_rank, each,
                 cl_uint{request_.own<job::Ranks>().quantiles ? 1U : 0U}, lists, data.out_keys, flip,
                 static_cast<cl_uint>(seeds_()));
    for (unsigned pass = 0; pass < plan_.passes; ++pass) {
        chain.launch(pass_, stripes, bounds, data.keys, each, lists, flip);
        chain.launch(follow_, grid, bounds, each, lists, data.out_keys, flip);
    }
}

const Operation ranks_operation{
    .takes = searching_pays,
    .scratch = [](const Problem& problem) { return SearchPlan{problem}.scratch; },
    .build = build_driver<SearchDriver>,
    .trial_cases =
        [](const Problem& problem, std::uint64_t most) {
            return TrialCases{trial_case(problem, scale_down(problem.request, most), "search_from=0")};
        },
    .settings = settings_of<SearchTuning>,
};

}  // namespace clsort
