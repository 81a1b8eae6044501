#include "sorts/sample/shapes.hpp"

#include <algorithm>
#include <bit>

namespace clsort {
namespace {

/// For single words, and for alignment.
constexpr std::uint64_t odd_bytes = 128;

/// Where two levels would leave runs shorter than this, a longer tile pays.
constexpr unsigned short_run = 17;

/// Runs shorter than this cost more than a second level.
constexpr unsigned shortest_run = 4;

/// A bucket needs a few samples, and a work-item should not look after many.
constexpr unsigned buckets_each = 8;

std::uint64_t slot_bytes(std::uint64_t items, std::uint64_t item_bytes) {
    return (items + items / (item_bytes == 4 ? 32 : 16)) * item_bytes;
}

}  // namespace

std::uint64_t tile_bytes(const Problem& problem, unsigned group) {
    return slot_bytes(16ULL * group, std::uint64_t{problem.code_bytes()} * (problem.request.is_keys_alone() ? 1 : 2));
}

// A multiple of 32 and of a wave, or a power of two.
unsigned SampleShapes::usable_group(unsigned limit) const {
    limit = std::min(limit, problem_.group_limit());
    const unsigned unit = problem_.tuning.family == Family::amd ? 64 : 32;
    return limit >= unit ? limit / unit * unit : std::bit_floor(std::max(limit, 1U));
}

std::uint64_t SampleShapes::scan_bytes(unsigned group) const {
    return count_bytes() * (problem_.uses_ptx(group, wide_) ? 32 : group + group / 4 + 2);
}

std::uint64_t SampleShapes::map_bytes(unsigned group, std::uint64_t tile) const {
    return scan_bytes(group) + tile / 8 + 32;
}

std::uint64_t SampleShapes::finish_bytes(unsigned group, bool gathers) const {
    const std::uint64_t tile = 16ULL * group;
    const std::uint64_t gap = group >= 64 ? 4ULL * group : slot_bytes(tile, 4);
    const std::uint64_t counters = (problem_.facts.kind >= DeviceKind::accelerator ? gap : 0) +
                                   ceil_div(group, 64) * (group >= 64 ? 4096 : 512) + scan_bytes(group);
    // The counters may share the memory of either array.
    return std::max(tile * problem_.code_bytes(), counters) + std::max(slot_bytes(tile, 4), counters) + 2 * odd_bytes +
           (gathers ? map_bytes(group, tile) : 0);
}

std::uint64_t SampleShapes::sample_bytes(unsigned group) const {
    const std::uint64_t sorting = slot_bytes(16ULL * group, problem_.code_bytes());
    // Listing takes more than drawing does.
    const std::uint64_t listing = (count_bytes() + 5) * buckets_each * group + scan_bytes(group);
    return std::max(sorting, listing) + 2 * odd_bytes;
}

unsigned SampleShapes::sample_group() const {
    unsigned group = std::bit_floor(usable_group(tuning_.sample_group));
    while (group > 1 && sample_bytes(group) > problem_.local_bytes()) {
        group /= 2;
    }
    return group;
}

std::uint64_t SampleShapes::carve_bytes(const CarveShape& shape) const {
    const std::uint64_t tile = shape.tile();
    const std::uint64_t keys = tile * problem_.code_bytes();
    const std::uint64_t row = 4ULL * shape.max_fan;
    const std::uint64_t scan = scan_bytes(shape.group);
    std::uint64_t grouping = row + std::max(keys, scan);
    if (problem_.request.has_values()) {
        const std::uint64_t ranking =
            std::max(slot_bytes(ceil_div(tile, 16) * 16, 4), row * ceil_div(shape.group, 2 * shape.team) + scan);
        const std::uint64_t shared = std::max(ranking, tile * problem_.request.value_bytes);
        grouping = shape.stash == 1 ? shared + keys : std::max(shared, keys);
    }
    return std::max(grouping, tile * count_bytes() + map_bytes(shape.group, tile)) +
           std::uint64_t{shape.max_fan} * problem_.code_bytes() + odd_bytes;
}

unsigned SampleShapes::finish_group(unsigned wanted, bool gathers) const {
    unsigned group = usable_group(wanted);
    while (group > 1 && finish_bytes(group, gathers) > problem_.most_local_bytes()) {
        group = usable_group(group - 1);
    }
    return group;
}

CarveShape SampleShapes::fitted(CarveShape wanted) const {
    CarveShape shape = wanted;
    shape.group = usable_group(wanted.group);
    // A longer tile's repair needs four quarters.
    shape.items = std::min(wanted.items, shape.group < 4 ? 16U : 32U);
    while (true) {
        shape.max_fan =
            std::bit_floor(std::min({wanted.max_fan, buckets_each * sample_group(), buckets_each * shape.group}));
        shape.team = std::max(std::min(std::bit_floor(wanted.team), 1U << std::countr_zero(shape.group)), 32U);
        if (shape.group == 1 || carve_bytes(shape) <= problem_.most_local_bytes()) {
            return shape;
        }
        // Without a cap on registers to keep to, a long tile is worth more than a stash.
        if (shape.stash == 1 && shape.registers == 0) {
            shape.stash = 0;
        } else {
            shape.group = usable_group(shape.group - 1);
        }
    }
}

LevelShapes SampleShapes::for_levels(bool whole_input) const {
    const SampleTuning& t = tuning_;
    LevelShapes usual{fitted({t.carve_group, t.carve_items, t.carve_registers, t.carve_stash, t.carve_team, t.max_fan}),
                      finish_group(t.finish_group, true), t.finish_registers};
    // A trial changes the fills, and must get the real sort's kernels. So this takes buckets for three quarters full.
    const auto buckets = [&](const LevelShapes& shapes) {
        return ceil_div(problem_.shaping_count(), 12ULL * shapes.finish_group);
    };
    const auto is_enough = [&](const LevelShapes& shapes) {
        return buckets(shapes) <= std::min(shapes.carve.max_fan, shapes.carve.tile() / shortest_run);
    };
    const std::uint64_t fan_of_short_runs = usual.carve.tile() / short_run;
    if (whole_input && t.carve_doubles != 0 && buckets(usual) > fan_of_short_runs * fan_of_short_runs) {
        usual.carve.group *= 2;
        // A larger fan costs a little, and is for inputs that would otherwise soon need a third level.
        usual.carve.max_fan *= 2 * buckets(usual) > std::uint64_t{t.max_fan} * t.max_fan ? 2 : 1;
        usual.carve = fitted(usual.carve);
    }
    if (!whole_input || is_enough(usual) || t.broad_fan == 0) {
        return usual;
    }
    LevelShapes broad = usual;
    broad.carve = fitted({t.broad_group, t.broad_items, t.broad_registers, t.broad_stash, t.broad_team, t.broad_fan});
    if (!is_enough(broad) && t.large_group > 0) {
        broad.finish_group = finish_group(t.large_group, true);
        broad.finish_registers = t.large_registers;
    }
    return is_enough(broad) ? broad : usual;
}

}  // namespace clsort
