#include "sorts/sample/plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace clsort {
namespace {

using device::sample::CHUNK_TILES;
using device::sample::STRIPE_COLUMNS;

/// The bucket sizes that a last level aims for.
struct Goals {
    std::uint64_t line;
    std::uint64_t tree;

    explicit Goals(const SamplePlan& plan)
        : line{std::max(plan.finish_tile() * plan.tuning.line_fill / 100, 2U)},
          tree{std::max(plan.finish_tile() * plan.tuning.tree_fill / 100, 2U)} {}

    /// The most keys for one level of this fan. Buckets from a tree are then fuller than is best.
    [[nodiscard]] std::uint64_t reach(std::uint64_t fan) const { return fan * line; }
};

/// Tiles of whole waves, as long as lets each compute unit take the same number of them.
std::uint32_t even_tile_size(const Problem& problem, const CarveShape& shape) {
    const std::uint64_t units = problem.facts.compute_units;
    const std::uint64_t tiles = ceil_div(problem.request.count, units * shape.tile()) * units;
    const std::uint64_t wave = std::uint64_t{std::min(shape.group, 32U)} * shape.items;
    const std::uint64_t size = std::max<std::uint64_t>(ceil_div(problem.request.count, tiles), shape.tile() / 2);
    return static_cast<std::uint32_t>(ceil_div(size, wave) * wave);
}

/// Tells the first level what a whole input needs of it.
void open_whole_input(const Problem& problem, unsigned max_fan, bool several, SamplePlan& plan, LevelPlan& first) {
    const Request& request = problem.request;
    const Goals goals{plan};
    const std::uint64_t sample_tile = 16ULL * plan.sample_group;
    SampleLevel& level = first.level;
    level.apart = !request.moves_keys() || request.apart ? 1 : 0;
    level.tile_size = even_tile_size(problem, plan.carve);
    // A bucket for each value saves all sorting, and is worth offsets of a sixteenth of the tile.
    const unsigned affordable = plan.carve.tile() * (request.type.bytes + request.value_bytes) / 32;
    level.step_fan = std::min({max_fan, affordable, 512U});
    if (plan.levels.size() == 2) {
        SampleLevel& second = plan.levels.back().level;
        second.step_fan = level.next_fan = level.step_fan;
        second.max_fan = std::max(second.max_fan, second.step_fan);
    }
    if (several && request.live_bytes > 0) {
        level.max_fan = std::max(level.max_fan, level.step_fan);
        level.sole_limit = goals.reach(level.max_fan);
        level.sole_line_goal = goals.line;
        level.sole_tree_goal = goals.tree;
    }
    // The sample misses about one in a tile's worth of the keys, and those overflow the buckets at the ends.
    level.stray_limit = 8 * sample_tile * plan.finish_tile();
    // A linear digit is cheaper than splitters, and the last level can even out the buckets that it leaves.
    level.line_limit = plan.levels.size() == 2 ? plan.levels.back().level.max_fan * goals.tree * 3 / 4 : 0;

    // Each group's share of the samples is random, and should hardly ever outgrow its tile.
    const std::uint64_t wanted = ceil_div(std::uint64_t{level.max_fan} * plan.tuning.oversampling, sample_tile);
    first.sample_groups =
        std::min<std::uint64_t>(std::max<std::uint64_t>(problem.facts.compute_units, 12 * wanted), plan.sample_group);
    level.draws =
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(first.sample_groups / 12, 1, wanted) * sample_tile);
    level.max_fan = std::max(level.max_fan, level.step_fan);
    first.list_groups = std::min<std::uint64_t>(ceil_div(level.max_fan + request.count / plan.finish_tile(), 64),
                                                problem.facts.compute_units);
}

/// Gives each level the same fan-out, and bounds the lists whatever the keys. Returns the most buckets.
std::uint64_t choose_levels(const Problem& problem, const Listed& input, SamplePlan& plan) {
    const std::uint64_t count = problem.request.count;
    const Goals goals{plan};
    const unsigned max_fan = std::min(plan.carve.max_fan, plan.tuning.level_fan);
    const auto buckets = static_cast<double>(ceil_div(input.longest, goals.line));
    // Later levels keep some fan-out in hand for the partitions that came out large.
    const unsigned depth =
        input.longest <= goals.reach(max_fan)
            ? 1
            : std::max(static_cast<unsigned>(std::ceil(std::log(buckets) / std::log(0.8 * max_fan))), 2U);
    const double fan = std::pow(buckets, 1.0 / depth);
    // A level's offsets should stay a small share of its tiles.
    const double affordable = plan.carve.tile() * (problem.request.type.bytes + problem.request.value_bytes) / 64.0;
    plan.levels.resize(depth);
    for (unsigned index = 0; index < depth; ++index) {
        SampleLevel& level = plan.levels[index].level;
        level.index = index;
        level.next_fan = 1;
        level.last = index + 1 == depth ? 1 : 0;
        level.in_scratch = (depth - index) % 2;
        level.tile_size = level.next_size = plan.carve.tile();
        level.line_goal =
            static_cast<std::uint64_t>(static_cast<double>(goals.line) * std::pow(fan, depth - 1 - index));
        level.tree_goal = level.last != 0 ? goals.tree : level.line_goal;
        // The last must also make up for any that a middle level lacked.
        const double later_fan = level.last != 0 ? std::clamp(affordable, 2 * fan, 4 * fan) : 1.5 * fan;
        const std::uint64_t wanted = index == 0 ? ceil_div(input.longest, std::min(level.line_goal, level.tree_goal))
                                                : static_cast<std::uint64_t>(std::ceil(later_fan));
        level.max_fan = static_cast<std::uint32_t>(std::min<std::uint64_t>(wanted, max_fan));
    }
    std::uint64_t partitions = input.most_segments;
    for (LevelPlan& each : plan.levels) {
        SampleLevel& level = each.level;
        each.most_partitions = each.sample_groups = each.list_groups = partitions;
        if (level.index == 0 && !plan.listed) {
            open_whole_input(problem, max_fan, depth > 1, plan, each);
        }
        level.rows = static_cast<std::uint32_t>((count - 1) / level.tile_size + partitions);
        // A partition's last bucket may be short.
        std::uint64_t most = count / std::min(level.line_goal, level.tree_goal) + partitions;
        if (level.step_fan > 0) {
            // Steps make more, but small ones get no task of their own: see joins_previous() in List.cl. With the
            // pieces, this allows for three tasks in each tile's worth of keys alone, and for eight with values.
            most = std::max(most, (problem.request.has_values() ? 6 : 1) * count / plan.finish_tile()) + 4 * partitions;
        }
        partitions = level.draws > 0 ? level.max_fan : std::min(partitions * level.max_fan, most);
    }
    return std::max<std::uint64_t>(partitions, plan.levels.front().level.max_fan);
}

/// Lays the lists out in one buffer. A level's are in use until the next has carved, so every second one shares room.
void lay_out_tables(const Problem& problem, SamplePlan& plan, std::uint64_t most_tasks) {
    std::uint64_t end = 0;
    const auto take = [&end](std::uint64_t bytes) { return std::exchange(end, end + ceil_div(bytes, 256) * 256); };
    take(sizeof(device::sample::Lengths));
    plan.tasks = take(most_tasks * sizeof(device::sample::Task));
    plan.table_bytes = end;
    for (std::size_t parity = 0; parity < 2; ++parity) {
        const std::uint64_t shared = plan.table_bytes;
        for (std::size_t index = parity; index < plan.levels.size(); index += 2) {
            SampleLevel& level = plan.levels[index].level;
            const std::uint64_t partitions = plan.levels[index].most_partitions;
            const std::uint64_t columns = level.max_fan + 1;
            end = shared;
            level.tasks = plan.tasks;
            level.partitions = take(partitions * sizeof(device::sample::Partition));
            level.tiles = take(level.draws > 0 ? 0 : level.rows * sizeof(device::sample::Task));
            level.samples = take(std::uint64_t{level.draws} * problem.code_bytes());
            level.splitters = take(partitions * level.max_fan * problem.code_bytes());
            level.offsets = take(ceil_div(columns, STRIPE_COLUMNS) * STRIPE_COLUMNS * level.rows * 2);
            level.sums = take((level.rows / CHUNK_TILES + partitions) * columns * 4);
            plan.table_bytes = std::max(plan.table_bytes, end);
        }
    }
    for (std::size_t index = 1; index < plan.levels.size(); ++index) {
        plan.levels[index - 1].level.next_partitions = plan.levels[index].level.partitions;
        plan.levels[index - 1].level.next_tiles = plan.levels[index].level.tiles;
    }
}

bool finish_loops(const Problem& problem, const SampleTuning& tuning) {
    return tuning.finish_loops != 0 && problem.facts.kind != DeviceKind::cpu;
}

void choose_finish_options(const Problem& problem, const SampleShapes& shapes, SamplePlan& plan) {
    const SampleTuning& tuning = plan.tuning;
    const bool gathers = !plan.levels.empty();
    plan.local_bytes = shapes.finish_bytes(plan.finish_group, gathers);
    plan.finish_options =
        problem.group_options(plan.finish_group, gathers && plan.wide, plan.finish_registers)
            .with({{"-DGATHERS", gathers},
                   {"-DAHEAD", gathers ? 0 : tuning.plain_ahead * problem.facts.compute_units},
                   {"-DLOOPS", finish_loops(problem, tuning)},
                   {"-DHOLDS", gathers && problem.request.value_bytes == 4 && tuning.finish_holds != 0},
                   {"-DLOCAL_BYTES", plan.local_bytes}});
}

void plan_levels(const Problem& problem, const SampleShapes& shapes, const Listed& input, SamplePlan& plan) {
    const Request& request = problem.request;
    const SampleTuning& tuning = plan.tuning;
    const LevelShapes chosen = shapes.for_levels(!plan.listed);
    plan.finish_group = chosen.finish_group;
    plan.finish_registers = chosen.finish_registers;
    plan.sample_group = shapes.sample_group();
    const CarveShape& carve = plan.carve = chosen.carve;
    const std::uint64_t buckets = choose_levels(problem, input, plan);
    // As OVERFLOW_PIECE in kernels/sorts/sample/Lists.h.
    const std::uint64_t piece = std::uint64_t{plan.finish_group} * (plan.wide ? 5 : 8);
    const std::uint64_t tasks = buckets + request.count / piece;
    lay_out_tables(problem, plan, tasks);
    // Most of the bound on tasks is for unusual keys, and even a group that finds none takes time.
    const std::uint64_t usual = request.count / Goals{plan}.tree * 17 / 16 + plan.levels.back().most_partitions;
    const std::uint64_t filling = std::uint64_t{4} * problem.facts.compute_units;
    plan.finish_groups = finish_loops(problem, tuning) ? std::min(std::max(usual, filling), tasks) : tasks;
    plan.copy = take_entries(plan.scratch, request, request.count);
    if (!request.moves_keys() && plan.levels.size() > 1) {
        plan.second_keys = plan.scratch.take(request.count * request.type.bytes);
    }

    choose_finish_options(problem, shapes, plan);
    const BuildOptions each_partition = problem.group_options(plan.sample_group, plan.wide, 64)
                                            .with({{"-DLOCAL_BYTES", shapes.sample_bytes(plan.sample_group)}});
    plan.sample_options = each_partition.with({{"-DOVERSAMPLING", tuning.oversampling}});
    plan.list_options = each_partition.with(
        {{"-DMAX_FAN", carve.max_fan}, {"-DFINISH_TILE", plan.finish_tile()}, {"-DAHEAD", tuning.finish_ahead}});
    plan.carve_options = problem.group_options(carve.group, plan.wide, carve.registers)
                             .with({{"-DITEMS", carve.items},
                                    {"-DMAX_FAN", carve.max_fan},
                                    {"-DSTASH", request.has_values() ? carve.stash : 0},
                                    {"-DTEAM_SIZE", carve.team},
                                    {"-DLOCAL_BYTES", shapes.carve_bytes(carve)}});
    plan.local_bytes = std::max({plan.local_bytes, shapes.carve_bytes(carve), shapes.sample_bytes(plan.sample_group)});
}

void plan_segments_as_tasks(const Problem& problem, const Listed& listed, SamplePlan& plan) {
    const Request& request = problem.request;
    lay_out_tables(problem, plan, listed.most_segments);
    // Offsets may leave the list empty, and even a group that finds no task takes time.
    const std::uint64_t usual =
        std::min(request.count / std::max<std::uint64_t>(listed.longest, 1),
                 request.has_offsets() ? std::uint64_t{48} * problem.facts.compute_units : request.count);
    plan.finish_groups =
        finish_loops(problem, plan.tuning) ? std::min(usual, listed.most_segments) : listed.most_segments;
}

/// The group that sorts entries which lie side by side.
unsigned plain_group(const Problem& problem, const SampleTuning& tuning, const std::optional<Listed>& listed) {
    const unsigned usual = tuning.finish_group;
    if (listed) {
        return listed->small ? std::min<unsigned>(usual, small_finish_tile / 16) : usual;
    }
    const std::uint64_t count = problem.shaping_count();
    return count > 16ULL * usual && count <= 16ULL * tuning.lone_group ? tuning.lone_group : usual;
}

}  // namespace

TrialCases level_trial_cases(const Problem& problem, std::uint64_t most, bool several) {
    const Request request = scale_down(problem.request, most);
    const std::string small = "pieces_limit=0,line_fill=10,tree_fill=10";
    return {trial_case(problem, request, small + (several ? ",level_fan=16" : "")),
            trial_case(problem, request, "pieces_limit=0,line_fill=200,tree_fill=200", {"any-bits", "zipf"})};
}

SamplePlan plan_sample(const Problem& problem, std::optional<Listed> listed) {
    const Request& request = problem.request;
    SamplePlan plan;
    const SampleTuning& tuning = plan.tuning = sample_tuning(problem);
    plan.listed = listed.has_value();
    plan.wide = problem.shaping_count() > 0xFFFFFFFF || tuning.wide != 0;
    const SampleShapes shapes{problem, tuning, plan.wide};
    plan.finish_group = shapes.finish_group(plain_group(problem, tuning, listed), false);

    plan.finish_registers = tuning.finish_registers;

    constexpr std::uint64_t most_pieces = 64;
    const std::uint64_t tile = plan.finish_tile();
    const std::uint64_t piece = std::min<std::uint64_t>(tuning.piece_keys, tile);
    if (listed && listed->longest <= tile) {
        plan_segments_as_tasks(problem, *listed, plan);
        choose_finish_options(problem, shapes, plan);
    } else if (!listed && request.live_bytes == 0 &&
               request.count <= std::max(tile, std::min<std::uint64_t>(tuning.pieces_limit, most_pieces * piece))) {
        plan.finish_groups = plan.pieces =
            static_cast<std::uint32_t>(request.count <= tile ? 1 : ceil_div(request.count, piece));
        plan.copy = take_entries(plan.scratch, request, plan.pieces > 1 ? request.count : 0);
        plan.merge_group = shapes.usable_group(256);
        plan.merge_options = problem.group_options(plan.merge_group);
        choose_finish_options(problem, shapes, plan);
    } else {
        plan_levels(problem, shapes, listed.value_or(Listed{1, request.count}), plan);
    }
    plan.tables = plan.scratch.take(plan.table_bytes, Need::Kind::table);
    return plan;
}

}  // namespace clsort
