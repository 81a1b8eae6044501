#include "sorts/sample/tuning.hpp"

#include <map>

namespace clsort {
namespace {

/// A family's rows, for each entry_class(), as `clsort tune` prints them.
using Rows = std::array<std::string_view, 4>;

// clang-format off
constexpr Rows portable_rows{
    "split_group=512,split_items=16,chunk_tiles=16,finish_group=384",
    "split_group=512,split_items=8,chunk_tiles=16,finish_group=256",
    "split_group=320,split_items=16,split_stash=1,chunk_tiles=16,finish_group=256",
    "split_group=320,split_items=16,chunk_tiles=16,finish_group=256",
};

constexpr Rows hopper_rows{
    "split_group=512,split_items=16,large_items=24,split_registers=40,"
    "finish_group=384,finish_registers=40,finish_ahead=1,finish_loops=1,lone_group=768",
    "split_group=512,split_items=16,split_registers=64,"
    "finish_group=384,finish_registers=56,finish_ahead=1,finish_loops=1",
    "split_group=512,split_items=16,split_registers=64,split_stash=1,"
    "finish_group=384,finish_registers=56,finish_ahead=1,finish_loops=1",
    "split_group=512,split_items=12,split_registers=64,split_stash=1,"
    "finish_group=384,finish_registers=56,finish_ahead=1,finish_loops=1",
};

constexpr Rows compact_rows{
    "split_group=512,split_items=16,split_registers=40,"
    "finish_group=384,finish_registers=40,finish_ahead=1,finish_loops=1",
    "split_group=384,split_items=12,split_registers=56,"
    "finish_group=256,finish_registers=56,finish_ahead=1,finish_loops=1",
    "split_group=512,split_items=16,split_registers=64,"
    "finish_group=256,finish_registers=56,finish_ahead=1,finish_loops=1",
    "split_group=512,split_items=10,split_registers=64,"
    "finish_group=256,finish_registers=56,finish_ahead=1,finish_loops=1",
};

// For AMD and Intel. Each leaves room for a second group in the 64 KiB of a compute unit, and has whole waves of 64.
constexpr Rows paired_rows{
    "split_group=256,split_items=16,chunk_tiles=16,finish_group=256",
    "split_group=256,split_items=10,chunk_tiles=16,finish_group=128",
    "split_group=256,split_items=12,chunk_tiles=16,finish_group=128",
    "split_group=256,split_items=12,chunk_tiles=16,finish_group=128",
};

// A group's local memory is about 16 KiB, for a first-level cache to hold, and few buckets keep its runs a cache line long.
constexpr Rows cached_rows{
    "split_group=128,split_items=16,chunk_tiles=16,finish_group=128,max_fan=128",
    "split_group=128,split_items=8,chunk_tiles=16,finish_group=64,max_fan=128",
    "split_group=128,split_items=16,chunk_tiles=16,finish_group=64,max_fan=128",
    "split_group=128,split_items=8,chunk_tiles=16,finish_group=64,max_fan=64",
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
    return problem.tuned<SampleTuning>(usual.at(problem.tuning.family)[entry_class(problem.request)]);
}

}  // namespace clsort
