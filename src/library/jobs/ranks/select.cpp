#include "jobs/ranks/select.hpp"

#include "jobs/ranks/records.hpp"

namespace clsort {
namespace {

struct SelectTuning : Tunable {
    /// Segments that are shorter on average, for each rank, are sorted.
    unsigned search_from = setting("search_from", 1 << 15, 0, 1 << 30);
    /// More ranks than this are read off a sort; twice as many on a CPU.
    unsigned search_most = setting("search_most", 4, 0, 64);
    unsigned search_group = setting("search_group", 512, 1, 1024);
};

bool selecting_pays(const Problem& problem) {
    const auto tuning = problem.tuned<SelectTuning>();
    const std::uint64_t ranks = problem.request.own<job::Ranks>().count;
    return ranks <= tuning.search_most * (problem.alone ? 2ULL : 1ULL) &&
           problem.request.mean_length() >= tuning.search_from * ranks;
}

}  // namespace

SelectDriver::SelectDriver(const BuildContext& context)
    : Driver{context},
      searches_{request_.segment_count() * request_.own<job::Ranks>().count},
      states_{scratch_.take(searches_ * sizeof(device::ranks::Search), Need::Kind::table)},
      shortlists_{
          scratch_.take(searches_ * device::ranks::SHORTLIST_KEYS * context.problem.code_bytes(), Need::Kind::table)},
      sharing_{context.problem, context.problem.tuned<SelectTuning>().search_group},
      start_{sharing_.kernel(context, "jobs/ranks/Select.cl", "start_search")},
      pass_{sharing_.kernel(context, "jobs/ranks/Select.cl", "search_keys")},
      follow_{sharing_.kernel(context, "jobs/ranks/Select.cl", "follow_search")} {}

void SelectDriver::select(Chain& chain, const DeviceData& data, cl_ulong only_rank, Arena arena) {
    const Regions regions = arena.take(scratch_);
    const std::tuple lists{regions.at(states_), regions.at(shortlists_)};
    const auto each = static_cast<cl_uint>(request_.own<job::Ranks>().count);
    const Grid grid{searches_, sharing_.group};
    const Grid stripes{sharing_.stripes(request_.count).groups * each, sharing_.group};
    chain.launch(start_, grid, bounds(data, arena), data.keys, data.queries, only_rank, each,
                 request_.own<job::Ranks>().quantiles, lists, data.out_keys, flip(), sampling_seed());
    // The first pass may only show that the sample misled. Each further one settles some bits of the key.
    const unsigned bits = sharing_.alone ? device::ranks::ALONE_BIN_BITS : device::ranks::GROUP_BIN_BITS;
    for (unsigned pass = 0; pass <= ceil_div(request_.type.bits(), bits); ++pass) {
        chain.launch(pass_, stripes, bounds(data, arena), data.keys, each, lists, flip());
        chain.launch(follow_, grid, bounds(data, arena), each, lists, data.out_keys, flip());
    }
}

const Operation ranks_operation{
    .name = "ranks-select",
    .kernels = Kernels::both,
    .build = build_driver<SelectDriver>,
    .takes =
        [](const Problem& problem) {
            const Request& request = problem.request;
            return request.count > 0 && request.count <= 0xFFFFFFFF && request.own<job::Ranks>().count <= 128;
        },
    .limits = "up to 128 ranks among 1 to 2^32 - 1 keys",
    .pays = selecting_pays,
    .settings = settings_of<SelectTuning>,
};

}  // namespace clsort
