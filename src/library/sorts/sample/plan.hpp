#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/records.hpp"
#include "ops/trial_cases.hpp"
#include "sorts/sample/shapes.hpp"

namespace clsort {

namespace device::sample {
#include "kernels/sorts/sample/Records.h"
}

using SampleLevel = device::sample::Level;

struct LevelPlan {
    SampleLevel level;
    std::uint64_t most_partitions;
    std::uint64_t sample_groups;
    std::uint64_t list_groups;
};

/// Segments that another kernel lists on the device, to be sorted in place of the whole input.
struct Listed {
    std::uint64_t most_segments = 0;
    std::uint64_t longest = 0;
    bool small = false;  ///< None is longer than small_finish_tile.
};

/// Segments up to this long would leave most of the usual group idle, so they get a smaller one.
inline constexpr std::uint64_t small_finish_tile = 2048;

/// The GPU sort. With no levels the input is cut into `pieces`, or else the listed segments are the tasks.
struct SamplePlan {
    SampleTuning tuning;
    CarveShape carve;
    unsigned finish_group = 0;
    unsigned finish_registers = 0;
    unsigned sample_group = 0;  ///< Also that of the kernels that draw and list.
    unsigned merge_group = 0;
    bool listed = false;
    bool wide = false;
    std::vector<LevelPlan> levels;
    std::uint32_t pieces = 0;
    std::uint64_t tasks = 0;  ///< Where their list starts in the tables.
    std::uint64_t finish_groups = 0;
    std::uint64_t local_bytes = 0;  ///< The most that any of the kernels declares.
    BuildOptions sample_options, carve_options, list_options, finish_options, merge_options;
    std::uint64_t table_bytes = 0;
    Scratch scratch;
    Scratch::Region tables, second_keys;
    EntryRegions copy;

    [[nodiscard]] unsigned finish_tile() const { return finish_group * 16; }
};

SamplePlan plan_sample(const Problem& problem, std::optional<Listed> listed = {});

/// Small buckets, in two levels if the real sort has `several`, and then buckets so large that they overflow.
TrialCases level_trial_cases(const Problem& problem, std::uint64_t most, bool several);

}  // namespace clsort
