#include "sorts/sample/tuning.hpp"

#include <map>

namespace clsort {
namespace {

/// A family's rows, for each entry_class(), as `clsort tune` prints them.
using Rows = std::array<std::string_view, 4>;

// clang-format off
constexpr Rows portable_rows{
    "carve_items=24,broad_fan=2048,finish_loops=1",
    "broad_fan=1024,broad_group=256,finish_loops=1",
    "carve_stash=1,broad_fan=2048,broad_stash=2,broad_team=128,finish_loops=1",
    "carve_items=12,carve_stash=1,broad_fan=1024,broad_group=256,broad_stash=2,broad_team=64,finish_group=192,finish_loops=1",
};

constexpr Rows hopper_rows{
    "carve_items=24,carve_registers=64,carve_doubles=1,broad_fan=2048,broad_items=24,broad_registers=64,"
    "finish_registers=48,large_group=448,large_registers=48,plain_ahead=1,finish_ahead=40,finish_loops=1,lone_group=768",
    "carve_registers=64,carve_doubles=1,broad_fan=2048,broad_registers=64,"
    "finish_group=288,finish_registers=72,large_group=448,large_registers=72,plain_ahead=1,finish_ahead=40,finish_loops=1",
    "carve_registers=64,carve_stash=1,carve_doubles=1,broad_fan=2048,broad_items=24,broad_registers=64,broad_stash=2,broad_team=64,"
    "finish_registers=64,large_group=448,large_registers=72,plain_ahead=1,finish_ahead=40,finish_loops=1,finish_holds=1",
    "carve_registers=80,carve_stash=1,broad_fan=2048,broad_registers=64,broad_stash=2,"
    "finish_group=288,finish_registers=72,large_group=384,large_registers=80,plain_ahead=1,finish_ahead=40,finish_loops=1,finish_holds=1",
};

constexpr Rows compact_rows{
    "carve_items=24,carve_registers=64,broad_fan=2048,broad_registers=64,"
    "finish_registers=48,plain_ahead=1,finish_ahead=40,finish_loops=1",
    "carve_registers=64,broad_fan=1024,broad_group=256,broad_registers=64,"
    "finish_registers=64,plain_ahead=1,finish_ahead=40,finish_loops=1",
    "carve_registers=64,carve_stash=1,broad_fan=2048,broad_registers=64,broad_stash=2,broad_team=128,"
    "finish_registers=64,plain_ahead=1,finish_ahead=40,finish_loops=1,finish_holds=1",
    "carve_items=12,carve_registers=64,carve_stash=1,broad_fan=1024,broad_group=256,broad_registers=64,broad_stash=2,broad_team=64,"
    "finish_registers=64,plain_ahead=1,finish_ahead=40,finish_loops=1,finish_holds=1",
};

// For AMD and Intel. Each leaves room for a second group in the 64 KiB of a compute unit, and has whole waves of 64.
constexpr Rows paired_rows{
    "finish_group=192,sample_group=256",
    "carve_items=10,finish_group=128,sample_group=128",
    "carve_items=12,finish_group=128,sample_group=256",
    "carve_items=12,finish_group=128,sample_group=128",
};

// A group's local memory is about 16 KiB, for a first-level cache to hold, and few buckets keep its runs a cache line long.
constexpr Rows cached_rows{
    "carve_group=128,finish_group=128,sample_group=128,max_fan=128",
    "carve_group=128,carve_items=8,finish_group=64,sample_group=64,max_fan=128",
    "carve_group=128,finish_group=128,sample_group=128,max_fan=128",
    "carve_group=128,carve_items=8,finish_group=64,sample_group=64,max_fan=64",
};
// clang-format on

std::array<SettingList, 4> read_rows(const Rows& rows) {
    std::array<SettingList, 4> lists;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        check_against(settings_of<SampleTuning>(), lists[row] = read_settings(rows[row]));
    }
    return lists;
}

}  // namespace

SampleTuning sample_tuning(const Problem& problem) {
    static const std::map<Family, std::array<SettingList, 4>> usual{
        {Family::portable, read_rows(portable_rows)}, {Family::compact, read_rows(compact_rows)},
        {Family::hopper, read_rows(hopper_rows)},     {Family::amd, read_rows(paired_rows)},
        {Family::intel, read_rows(paired_rows)},      {Family::cached, read_rows(cached_rows)}};
    auto tuning = problem.tuned<SampleTuning>(usual.at(problem.tuning.family)[entry_class(problem.request)]);
    // The rows are for 4-byte values. Longer ones would spill registers, unless a work-item holds fewer.
    if (problem.request.value_bytes == 8) {
        tuning.carve_items = std::min(tuning.carve_items, 12U);
    }
    // So would records, whose keys wait for their values.
    if (problem.request.value_bytes == 8 || problem.request.has_records()) {
        tuning.broad_items = std::min(tuning.broad_items, 20U);
    }
    return tuning;
}

}  // namespace clsort
