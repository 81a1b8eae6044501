#include "sorts/sample/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace clsort {
namespace {

/// The binary searches that a work-item of the merge runs side by side.
constexpr unsigned searches = 4;

/// The largest group size that the kernels take, up to `limit`: a multiple of 32 and of a wave, or a power of two.
unsigned usable_group(const Problem& problem, unsigned limit) {
    const unsigned unit = problem.tuning.family == Family::amd ? 64 : 32;
    return limit >= unit ? limit / unit * unit : std::bit_floor(std::max(limit, 1U));
}

/// At least FinishSpace in kernels/sorts/sample/FinishKeys.h or FinishPairs.h. The TileSpace of Sample.cl is no larger.
std::uint64_t finish_local_bytes(const Problem& problem, const SamplePlan& plan) {
    const std::uint64_t tile = plan.finish_tile();
    const std::uint64_t item = problem.request.is_keys_alone() ? problem.code_bytes() : 8;
    return tile * item + tile * item * item / 128 + 3 * tile + 128;
}

/// At least SplitSpace in kernels/sorts/sample/SplitKeys.h or SplitPairs.h.
std::uint64_t split_local_bytes(const Problem& problem, const SamplePlan& plan) {
    const bool values = problem.request.has_values();
    const std::uint64_t tile = plan.split_tile();
    const std::uint64_t counters = 4 * (values ? ceil_div(plan.split_group, 64) : 1) * plan.max_fan;
    const std::uint64_t shared =
        std::max({tile * std::max(problem.code_bytes(), problem.request.value_bytes), values ? tile * 33 / 8 : 0,
                  std::uint64_t{16} * plan.split_group + (values ? counters : 0)});
    return shared + std::uint64_t{plan.max_fan} * ((plan.wide ? 8 : 4) + problem.code_bytes()) +
           (values ? plan.tuning.split_stash * tile * problem.code_bytes() : counters + tile / 4) + 128;
}

/// Takes the tuned shapes, and shrinks them until they fit the device.
void choose_shapes(const Problem& problem, bool small, SamplePlan& plan) {
    const SampleTuning& tuning = plan.tuning;
    const std::uint64_t count = problem.shaping_count();
    const bool lone = !plan.listed && count > 16ULL * tuning.finish_group && count <= 16ULL * tuning.lone_group;
    plan.finish_group =
        usable_group(problem, std::min(lone ? tuning.lone_group : tuning.finish_group, problem.group_limit()));
    if (small) {
        plan.finish_group = std::min<unsigned>(plan.finish_group, small_finish_tile / 16);
    }
    while (plan.finish_group > 1 && finish_local_bytes(problem, plan) > problem.local_bytes()) {
        plan.finish_group = usable_group(problem, plan.finish_group - 1);
    }
    plan.split_group = usable_group(problem, std::min(tuning.split_group, problem.group_limit()));
    const unsigned items = tuning.large_items > 0 && count >= large_count ? tuning.large_items : tuning.split_items;
    plan.split_items = std::min(items, problem.request.is_keys_alone() ? 32U : 16U);
    while (true) {
        // A bucket needs a few samples, and a work-item should not look after many.
        plan.max_fan = std::bit_floor(std::min({tuning.max_fan, 4 * plan.finish_group, 4 * plan.split_group}));
        if (plan.split_group == 1 || split_local_bytes(problem, plan) <= problem.local_bytes()) {
            break;
        }
        // Without a cap on registers to keep to, a long tile is worth more than a stash.
        if (tuning.split_stash != 0 && tuning.split_registers == 0) {
            plan.tuning.split_stash = 0;
        } else {
            plan.split_group = usable_group(problem, plan.split_group - 1);
        }
    }
    plan.local_bytes = std::max(finish_local_bytes(problem, plan), split_local_bytes(problem, plan));
}

void choose_options(const Problem& problem, SamplePlan& plan) {
    const SampleTuning& tuning = plan.tuning;
    const BuildOptions digit{{"-DITEMS", plan.split_items}, {"-DMAX_FAN", plan.max_fan}, {"-DORDERED", plan.ordered}};
    plan.sample_options = problem.group_options(plan.finish_group)
                              .with({{"-DSPLIT_TILE", plan.split_tile()}, {"-DOVERSAMPLING", tuning.oversampling}});
    plan.count_options =
        problem.group_options(plan.split_group, plan.wide).with(digit).with({{"-DFINISH_TILE", plan.finish_tile()}});
    // More keys for each work-item need more registers.
    const unsigned registers =
        std::max(tuning.split_registers, (tuning.split_registers * plan.split_items / tuning.split_items + 7) / 8 * 8);
    const BuildOptions split{{"-DSTASH", tuning.split_stash}, {"-DLOCAL_BYTES", split_local_bytes(problem, plan)}};
    plan.split_options = problem.group_options(plan.split_group, plan.wide, registers).with(digit).with(split);
    const BuildOptions finish{{"-DAHEAD", tuning.finish_ahead * problem.facts.compute_units},
                              {"-DLOOPS", plan.finish_loops},
                              {"-DMAY_BE_SOLE", !plan.listed && problem.request.live_bytes > 0},
                              {"-DLOCAL_BYTES", finish_local_bytes(problem, plan)}};
    plan.finish_options = problem.group_options(plan.finish_group, false, tuning.finish_registers).with(finish);
    plan.merge_options = problem.group_options(plan.merge_group)
                             .with({{"-DKEYS_EACH", plan.merge_keys}, {"-DPIECES_EACH", searches / plan.merge_keys}});
}

std::uint32_t choose_chunk_tiles(const Problem& problem, const Listed& input, const SamplePlan& plan) {
    const std::uint64_t keys_each = problem.request.count / (std::uint64_t{8} * problem.facts.compute_units);
    const std::uint64_t tiles_each = std::min(keys_each, input.shortest) / plan.split_tile();
    // A tile's start within its chunk is stored in 16 bits.
    const unsigned most_tiles = std::min(plan.tuning.chunk_tiles, plan.ordered ? 0xFFFF / plan.split_tile() + 1 : ~0U);
    return static_cast<std::uint32_t>(std::bit_floor(std::clamp<std::uint64_t>(tiles_each, 1, most_tiles)));
}

/// Gives each level the same fan-out, and bounds the lists whatever the keys. Returns the most buckets.
std::uint64_t choose_levels(const Problem& problem, const Listed& input, SamplePlan& plan) {
    const SampleTuning& tuning = plan.tuning;
    const std::uint64_t count = problem.request.count;
    const std::uint64_t line_goal = std::max(plan.finish_tile() * tuning.line_fill / 100, 2U);
    const std::uint64_t tree_goal = std::max(plan.finish_tile() * tuning.tree_fill / 100, 2U);
    const auto buckets = static_cast<double>(ceil_div(input.longest, line_goal));
    // An ordered plan keeps about 3 bytes a bucket for each tile, which must stay a small share of the tile.
    const unsigned affordable =
        plan.split_tile() * (problem.request.type.bytes + problem.request.value_bytes) / 128 / 16 * 16;
    const unsigned max_fan = std::min({plan.max_fan, tuning.level_fan, plan.wide ? std::max(affordable, 16U) : ~0U});
    // A stepped digit saves a whole finish, so in a long tile it may go somewhat beyond that.
    const unsigned stretched = plan.wide || problem.request.type.bytes < 4 ? 0 : std::bit_floor(plan.split_tile() / 10);
    const unsigned step_fan = plan.ordered ? std::min(max_fan, std::max(affordable, stretched)) : max_fan;
    // Later levels keep some fan-out in hand for the partitions that came out large.
    const unsigned depth =
        buckets <= max_fan ? 1 : static_cast<unsigned>(std::ceil(std::log(buckets) / std::log(0.8 * max_fan)));
    const double fan = std::pow(buckets, 1.0 / depth);
    const double later_fan = plan.ordered ? std::clamp<double>(affordable, 2.5 * fan, 4 * fan) : 4 * fan;

    std::uint64_t partitions = input.most_segments;
    for (unsigned index = 0; index < depth; ++index) {
        SampleLevel level{};
        level.index = index;
        level.last = static_cast<std::uint32_t>(index + 1 == depth);
        level.line_goal = static_cast<std::uint64_t>(static_cast<double>(line_goal) * std::pow(fan, depth - 1 - index));
        level.tree_goal = level.last != 0 ? tree_goal : level.line_goal;
        const bool opens = index == 0 && !plan.listed;
        // A linear digit is cheaper than splitters, and the last level can even out the buckets that it leaves.
        level.line_limit = opens && depth == 2 ? std::min(max_fan * 3 / 8, step_fan) * tree_goal : 0;
        const std::uint64_t least_goal = std::min(level.line_goal, level.tree_goal);
        const std::uint64_t wanted =
            index == 0 ? ceil_div(input.longest, least_goal) : static_cast<std::uint64_t>(later_fan);
        level.max_fan = static_cast<std::uint32_t>(std::min<std::uint64_t>(ceil_div(wanted, 16) * 16, max_fan));
        // A stepped digit may list a bucket for each value. There is room for that in a first level, and the second
        // needs none.
        level.step_fan = !plan.listed && index < 2 ? step_fan : 0;
        level.next_fan = opens && depth > 1 ? step_fan : 1;
        level.max_fan = std::max(level.max_fan, level.step_fan);
        level.scanners = plan.ordered && !plan.wide && opens ? std::max(level.max_fan / 8, 1U) : 1;
        level.chunk_tiles = choose_chunk_tiles(problem, input, plan);
        const std::uint64_t chunks = count / (std::uint64_t{level.chunk_tiles} * plan.split_tile()) + partitions;
        plan.levels.push_back({level, partitions, chunks});
        // A partition's last bucket may be short, and a stepped digit may list one more for the keys below it.
        const std::uint64_t buckets_listed = count / least_goal + (level.step_fan > 0 ? 2 : 1) * partitions;
        partitions =
            std::min(partitions * level.max_fan, std::max<std::uint64_t>(buckets_listed, opens ? step_fan : 0));
    }
    return partitions;
}

/// Tells the first level what the job needs of it.
void fit_first_level(const Request& request, SamplePlan& plan) {
    SampleLevel& first = plan.levels.front().level;
    const SampleLevel& last = plan.levels.back().level;
    first.indices = request.moves_keys() ? 0 : 1;
    first.apart = first.indices != 0 || request.apart ? 1 : 0;
    if (!plan.listed && plan.levels.size() > 1 && request.live_bytes > 0) {
        first.sole_limit = first.max_fan * last.line_goal;
        first.sole_line_goal = last.line_goal;
        first.sole_tree_goal = last.tree_goal;
    }
}

/// Lays the lists out in one buffer. Only the partitions outlive their level, so the rest is shared.
void lay_out_tables(const Problem& problem, SamplePlan& plan, std::uint64_t most_tasks) {
    std::uint64_t end = ceil_div(sizeof(device::sample::Lengths), 256) * 256;
    const auto take = [&end](std::uint64_t bytes) { return std::exchange(end, end + ceil_div(bytes, 256) * 256); };
    const std::uint64_t full_pieces = problem.request.count / plan.finish_tile();
    plan.tasks = take(most_tasks * sizeof(SampleTask));
    plan.merges = take(2 * (full_pieces + 1) * sizeof(std::uint32_t));
    for (LevelPlan& each : plan.levels) {
        each.level.partitions = take(each.most_partitions * sizeof(device::sample::Partition));
    }
    const std::uint64_t shared = end;
    plan.table_bytes = shared;
    const std::uint64_t count_bytes = plan.wide ? 8 : 4;
    for (LevelPlan& each : plan.levels) {
        SampleLevel& level = each.level;
        end = shared;
        level.tasks = plan.tasks;
        level.merges = plan.merges;
        level.next_partitions = level.last != 0 ? 0 : plan.levels[level.index + 1].level.partitions;
        level.chunks = take(each.most_chunks * sizeof(device::sample::Chunk));
        level.splitters = take(each.most_partitions * level.max_fan * problem.code_bytes());
        level.cursors = take(each.most_partitions * level.max_fan * count_bytes);
        if (plan.ordered) {
            level.chunk_rows = take(each.most_chunks * level.max_fan * count_bytes);
            level.tile_rows = take(each.most_chunks * level.chunk_tiles * level.max_fan * 2);
        }
        plan.table_bytes = std::max(plan.table_bytes, end);
    }
}

/// Replaces the first of several counts by a survey, where there is room for the gaps that it leaves.
void choose_survey(const Problem& problem, SamplePlan& plan) {
    const Request& request = problem.request;
    const DeviceTraits& facts = problem.facts;
    // Tables and gaps together stay within 5% of the data, or 16 MiB.
    const std::uint64_t allowed = std::max<std::uint64_t>(request.entry_bytes() / 20, 16 << 20);
    const std::uint64_t tables = plan.table_bytes + std::uint64_t{4} * plan.max_fan;
    const std::uint64_t wanted = ceil_div(request.count * plan.tuning.survey_slack, 1000);
    const std::uint64_t slack = std::min(wanted, (allowed - std::min(tables, allowed)) / request.type.bytes);
    const std::uint64_t room = request.count + slack;
    // A cursor has 32 bits, and may pass the room by the whole count.
    if (plan.ordered || plan.listed || request.live_bytes > 0 || plan.levels.size() < 2 ||
        request.count < plan.tuning.survey_from || 2 * slack < wanted || room > std::uint64_t{1} << 31 ||
        room * request.type.bytes > facts.max_buffer_bytes ||
        (request.apart ? 4 : 2) * request.entry_bytes() + allowed > facts.global_bytes) {
        return;
    }
    // With this many samples, a bucket's slack is six standard errors of its estimate.
    SampleLevel& first = plan.levels.front().level;
    const double each = std::pow(6.0 * static_cast<double>(request.count) / static_cast<double>(slack), 2);
    const std::uint64_t samples = std::max(ceil_div(request.count, first.line_goal) * static_cast<std::uint64_t>(each),
                                           std::uint64_t{2} * facts.compute_units * plan.split_tile());
    const std::uint64_t groups = ceil_div(std::min(samples, request.count), plan.split_tile());
    plan.survey = {groups, room / groups, slack / 2 / groups};
    // More buckets than this would each be known too roughly.
    first.step_fan = std::min(first.step_fan, 320U);
    first.ends = std::exchange(plan.table_bytes, tables);
}

}  // namespace

TrialCases level_trial_cases(const Problem& problem, std::uint64_t most, bool surveys) {
    const Request request = scale_down(problem.request, most);
    const std::string levels = "pieces_limit=0,level_fan=16,line_fill=10,tree_fill=10";
    return {trial_case(problem, request, levels + (surveys ? ",survey_from=32" : "")),
            trial_case(problem, request, "pieces_limit=0,line_fill=200,tree_fill=200", {"any-bits", "zipf"})};
}

std::uint64_t tile_bytes(const Problem& problem, unsigned group) {
    const unsigned item = problem.code_bytes() * (problem.request.is_keys_alone() ? 1 : 2);
    return (16ULL * group + 16ULL * group / (item == 4 ? 32 : 16)) * item;
}

SamplePlan plan_sample(const Problem& problem, std::optional<Listed> listed) {
    const Request& request = problem.request;
    SamplePlan plan;
    const SampleTuning& tuning = plan.tuning = sample_tuning(problem);
    plan.listed = listed.has_value();
    plan.wide = problem.shaping_count() > 0xFFFFFFFF || tuning.wide != 0;
    plan.ordered = plan.wide || request.has_values();
    plan.finish_loops = tuning.finish_loops != 0 && problem.facts.kind != DeviceKind::cpu;
    choose_shapes(problem, listed && listed->small, plan);
    plan.merge_group = usable_group(problem, std::min(256U, problem.group_limit()));

    constexpr std::uint64_t most_pieces = 64;
    const std::uint64_t piece = std::min(tuning.piece_keys, plan.finish_tile());
    if (listed && listed->longest <= plan.finish_tile()) {
        lay_out_tables(problem, plan, listed->most_segments);
        // Offsets may leave the list empty, and even a group that finds no task takes time.
        const std::uint64_t usual =
            std::min(request.count / std::max<std::uint64_t>(listed->longest, 1),
                     request.has_offsets() ? std::uint64_t{48} * problem.facts.compute_units : request.count);
        plan.finish_groups = plan.finish_loops ? std::min(usual, listed->most_segments) : listed->most_segments;
    } else if (!listed && request.live_bytes == 0 &&
               request.count <=
                   std::max<std::uint64_t>(plan.finish_tile(),
                                           std::min<std::uint64_t>(tuning.pieces_limit, most_pieces * piece))) {
        const auto pieces =
            static_cast<std::uint32_t>(request.count <= plan.finish_tile() ? 1 : ceil_div(request.count, piece));
        plan.whole = {0, request.count, 0, ~std::uint64_t{0}, 0, pieces};
        plan.finish_groups = pieces;
        plan.merge_blocks = static_cast<std::uint32_t>(ceil_div(ceil_div(request.count, pieces), plan.merge_group));
        plan.merge_groups = pieces > 1 ? pieces * plan.merge_blocks : 0;
    } else {
        const std::uint64_t buckets =
            choose_levels(problem, listed.value_or(Listed{1, request.count, request.count}), plan);
        fit_first_level(request, plan);
        const std::uint64_t tasks = buckets + request.count / plan.finish_tile();
        lay_out_tables(problem, plan, tasks);
        choose_survey(problem, plan);
        // A large share of the sample takes longer to rank than all of it does to sort.
        const unsigned samplers = std::min(tuning.samplers * problem.facts.compute_units, plan.finish_group / 4);
        plan.samplers = 16 * samplers >= plan.finish_group ? samplers : 1;
        // Most of the bound on tasks is for unusual keys, and even a group that finds none takes time, unless the
        // device has room for all.
        const LevelPlan& last = plan.levels.back();
        const std::uint64_t usual = request.count / last.level.line_goal + last.most_partitions;
        const std::uint64_t filling = std::uint64_t{4} * problem.facts.compute_units;
        plan.finish_groups = plan.finish_loops ? std::min(std::max(usual, filling), tasks) : tasks;
        // A bucket rarely has more than two pieces, so here the searches are shared among keys.
        plan.merge_keys = searches;
        plan.merge_blocks =
            static_cast<std::uint32_t>(ceil_div(plan.finish_tile(), plan.merge_group * plan.merge_keys));
        plan.merge_groups = std::uint64_t{6} * problem.facts.compute_units;
    }
    choose_options(problem, plan);
    plan.tables = plan.scratch.take(plan.table_bytes, Need::Kind::table);
    if (plan.merge_groups > 0) {
        plan.copy =
            take_entries(plan.scratch, request, std::max(request.count, plan.survey.groups * plan.survey.portion));
    }
    if (!request.moves_keys() && plan.levels.size() > 1) {
        plan.second_keys = plan.scratch.take(request.count * request.type.bytes);
    }
    return plan;
}

}  // namespace clsort
