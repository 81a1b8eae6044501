#pragma once

#include "ops/problem.hpp"

namespace clsort {

/// From this many keys on, longer runs are worth more than a last wave of tiles that fills the device.
inline constexpr std::uint64_t large_count = 1 << 26;

/// The plan shrinks shapes that do not fit.
struct SampleTuning : Tunable {
    /// Up to this many keys are sorted in pieces and merged, in two launches.
    unsigned pieces_limit = setting("pieces_limit", 1 << 16, 0, 1 << 20);
    unsigned piece_keys = setting("piece_keys", 8192, 16, 1 << 14);
    unsigned split_group = setting("split_group", 256, 1, 1024);
    unsigned split_items = setting("split_items", 16, 1, 32);
    /// If not 0, the keys for each work-item from large_count keys on.
    unsigned large_items = setting("large_items", 0, 0, 32);
    /// A cap on registers, to keep more groups resident; 0 for none.
    unsigned split_registers = setting("split_registers", 0, 0, 255);
    /// With values, keep a tile's keys in local memory and not in registers.
    unsigned split_stash = setting("split_stash", 0, 0, 1);
    unsigned chunk_tiles = setting("chunk_tiles", 8, 1, 64);  ///< The most tiles that one group counts.
    unsigned finish_group = setting("finish_group", 256, 1, 1024);
    unsigned finish_registers = setting("finish_registers", 0, 0, 255);
    /// How far ahead to prefetch, in buckets for each compute unit.
    unsigned finish_ahead = setting("finish_ahead", 0, 0, 64);
    /// Launch the usual number of groups, and let them loop over any more buckets.
    unsigned finish_loops = setting("finish_loops", 0, 0, 1);
    /// A larger group, for an input that it lets one launch sort.
    unsigned lone_group = setting("lone_group", 0, 0, 1024);
    unsigned max_fan = setting("max_fan", 512, 4, 2048);       ///< The most buckets that a segment is cut into.
    unsigned level_fan = setting("level_fan", 2048, 4, 2048);  ///< A lower limit on that, with the same kernels.
    /// A last-level bucket's expected size, in percent of what a group sorts.
    unsigned line_fill = setting("line_fill", 84, 10, 400);
    /// The same when buckets come from quantiles, which vary more.
    unsigned tree_fill = setting("tree_fill", 68, 10, 400);
    unsigned oversampling = setting("oversampling", 32, 4, 256);  ///< Samples for each bucket.
    /// The groups for each compute unit that share the ranking of a first sample.
    unsigned samplers = setting("samplers", 1, 0, 64);
    /// From this many keys on, a survey stands in for the first count.
    unsigned survey_from = setting("survey_from", 1 << 23, 32, 1U << 31);
    /// The room that a survey adds to the scratch copy, in thousandths.
    unsigned survey_slack = setting("survey_slack", 40, 1, 1000);
    unsigned wide = setting("wide", 0, 0, 1);  ///< Count in 64 bits even below 2^32 keys.
};

SampleTuning sample_tuning(const Problem& problem);

}  // namespace clsort
