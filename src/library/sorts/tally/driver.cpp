// Runs kernels/sorts/tally/Tally.cl, for keys so narrow that each possible one can be counted.
#include "ops/driver.hpp"

#include <bit>

#include "sorts/sorts.hpp"

namespace clsort {
namespace {

struct TallyTuning : Tunable {
    /// From this many keys on, they are counted and written out.
    unsigned tally_from = setting("tally_from", (1 << 16) + 1, 2, ~0U);
    unsigned tally_group = setting("tally_group", 1024, 32, 1024);
    unsigned tally_waves = setting("tally_waves", 2, 1, 64);  ///< The groups that count, for each compute unit.
};

unsigned tally_group(const Problem& problem) {
    return std::bit_floor(std::min(problem.tuned<TallyTuning>().tally_group, problem.group_limit()));
}

/// A driver may keep a little local memory for itself.
std::uint64_t tally_counters(const Problem& problem) {
    return std::min(std::bit_floor(problem.local_bytes() / 5), std::uint64_t{32} << problem.request.type.bits());
}

/// The possible keys are counted in slices that fit local memory. Each slice reads all the keys, so many take longer
/// than two levels.
bool can_tally(const Problem& problem) {
    const Request& request = problem.request;
    return request.type.bytes <= 2 && !request.has_values() && !request.reads_its_extent() && is_one_range(problem) &&
           problem.shaping_count() <= 1U << 31 && tally_group(problem) >= 32 &&
           8 * tally_counters(problem) > request.type.mask();
}

class TallyDriver final : public Driver {
public:
    explicit TallyDriver(const BuildContext& context) : Driver{context}, group_{tally_group(context.problem)} {
        const Problem& problem = context.problem;
        const std::uint64_t slices = ceil_div(possible_, tally_counters(problem));
        const std::uint64_t resident =
            std::uint64_t{problem.tuned<TallyTuning>().tally_waves} * problem.facts.compute_units;
        tally_groups_ = slices * std::max<std::uint64_t>(std::min(vectors_ / 4 / group_, resident / slices), 1);
        write_rows_ = static_cast<cl_uint>(std::clamp<std::uint64_t>(vectors_ / group_ / resident, 1, 16));
        const BuildOptions options = problem.group_options(group_).with({{"-DCOUNTERS", tally_counters(problem)}});
        clear_ = context.kernel("sorts/tally/Tally.cl", options, "clear_tally", group_);
        tally_ = context.kernel("sorts/tally/Tally.cl", options, "tally", group_);
        start_runs_ = context.kernel("sorts/tally/Tally.cl", options, "start_runs", group_);
        write_runs_ = context.kernel("sorts/tally/Tally.cl", options, "write_runs", group_);
    }

    void enqueue(Chain& chain, const DeviceData& data, Arena arena) override {
        const auto count = static_cast<cl_uint>(request_.count);
        const DeviceArray tables = arena.take(scratch_).at(tables_);
        chain.launch(clear_, {ceil_div(possible_, group_), group_}, tables);
        chain.launch(tally_, {tally_groups_, group_}, tables, data.keys, count, flip());
        chain.launch(start_runs_, {ceil_div(possible_, group_), group_}, tables);
        chain.launch(write_runs_, {ceil_div(vectors_, std::uint64_t{write_rows_} * group_), group_}, tables,
                     Roles{request_, data}.output.keys, count, flip(), write_rows_);
    }

private:
    unsigned group_;
    std::uint64_t possible_ = request_.type.mask() + 1;
    std::uint64_t vectors_ = ceil_div(request_.entry_bytes(), 16);
    Scratch::Region tables_ = scratch_.take(2 * possible_ * sizeof(cl_uint), Need::Kind::table);
    std::uint64_t tally_groups_ = 0;
    cl_uint write_rows_ = 0;
    cl::Kernel clear_, tally_, start_runs_, write_runs_;
};

}  // namespace

const Operation tally_operation{
    .name = "tally",
    .kernels = Kernels::groups,
    .build = build_driver<TallyDriver>,
    .takes = can_tally,
    .limits = "one range of up to 2^31 keys alone, with no live count, of 8 bits, or 16 with 40 KiB of local memory",
    .pays = [](const Problem& problem) { return problem.shaping_count() >= problem.tuned<TallyTuning>().tally_from; },
    .settings = settings_of<TallyTuning>,
};

}  // namespace clsort
