#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/records.hpp"
#include "ops/trial_cases.hpp"
#include "sorts/sample/tuning.hpp"

namespace clsort {

namespace device::sample {
#include "kernels/sorts/sample/Records.h"
}

using SampleLevel = device::sample::Level;
using SampleTask = device::sample::Task;

struct LevelPlan {
    SampleLevel level;
    std::uint64_t most_partitions;
    std::uint64_t most_chunks;

    [[nodiscard]] std::uint64_t place_groups() const {
        return most_partitions * (level.scanners > 1 ? level.scanners + 1 : 1);
    }
};

/// The arguments of kernels/sorts/sample/Survey.cl. With no groups, the first level counts as the others do.
struct SurveyPlan {
    std::uint64_t groups = 0;
    std::uint64_t portion = 0;
    std::uint64_t even = 0;
};

/// Segments that another kernel lists on the device, to be sorted in place of the whole input.
struct Listed {
    std::uint64_t most_segments = 0;
    std::uint64_t shortest = 0;
    std::uint64_t longest = 0;
    bool small = false;  ///< None is longer than small_finish_tile.
};

/// Segments up to this long would leave most of the usual group idle, so they get a smaller one.
inline constexpr std::uint64_t small_finish_tile = 2048;

/// The GPU sort. With no levels the input is one bucket, `whole`, or else the listed segments are the tasks.
struct SamplePlan {
    SampleTuning tuning;
    unsigned split_group = 0;
    unsigned split_items = 0;
    unsigned finish_group = 0;
    unsigned merge_group = 0;
    unsigned merge_keys = 1;  ///< For each work-item.
    unsigned max_fan = 0;
    bool listed = false;
    bool wide = false;
    bool ordered = false;
    bool finish_loops = false;
    std::vector<LevelPlan> levels;
    SurveyPlan survey;
    SampleTask whole{};
    std::uint64_t tasks = 0;  ///< Where the lists start in the tables.
    std::uint64_t merges = 0;
    std::uint64_t samplers = 1;  ///< The groups that sample a whole input.
    std::uint64_t finish_groups = 0;
    std::uint64_t merge_groups = 0;
    std::uint32_t merge_blocks = 0;
    std::uint64_t local_bytes = 0;  ///< The most that any of the kernels declares.
    BuildOptions sample_options, count_options, split_options, finish_options, merge_options;
    std::uint64_t table_bytes = 0;
    Scratch scratch;
    Scratch::Region tables, second_keys;
    EntryRegions copy;

    [[nodiscard]] unsigned split_tile() const { return split_group * split_items; }
    [[nodiscard]] unsigned finish_tile() const { return finish_group * 16; }
};

SamplePlan plan_sample(const Problem& problem, std::optional<Listed> listed = {});

/// Two levels of small buckets, and then buckets so large that they are merged.
TrialCases level_trial_cases(const Problem& problem, std::uint64_t most, bool surveys);

/// The local memory of the items that kernels/block/TileMerge.h sorts in a group of this size.
std::uint64_t tile_bytes(const Problem& problem, unsigned group);

}  // namespace clsort
