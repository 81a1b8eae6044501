#pragma once

#include "ops/problem.hpp"

namespace clsort {

/// From this many keys on, longer runs are worth more than a last wave of tiles that fills the device.
inline constexpr std::uint64_t large_count = 1 << 26;

/// The plan shrinks shapes that do not fit.
struct SampleTuning {
    unsigned pieces_limit = 1 << 16;  ///< Up to this many keys are sorted in pieces and merged, in two launches.
    unsigned piece_keys = 8192;
    unsigned split_group = 256;
    unsigned split_items = 16;
    unsigned large_items = 0;      ///< If not 0, the keys for each work-item from large_count keys on.
    unsigned split_registers = 0;  ///< A cap on registers, to keep more groups resident; 0 for none.
    unsigned split_stash = 0;      ///< With values, keep a tile's keys in local memory and not in registers.
    unsigned chunk_tiles = 8;      ///< The most tiles that one group counts.
    unsigned finish_group = 256;
    unsigned finish_registers = 0;
    unsigned finish_ahead = 0;       ///< How far ahead to prefetch, in buckets for each compute unit.
    unsigned finish_loops = 0;       ///< Launch the usual number of groups, and let them loop over any more buckets.
    unsigned lone_group = 0;         ///< A larger group, for an input that it lets one launch sort.
    unsigned max_fan = 512;          ///< The most buckets that a segment is cut into.
    unsigned level_fan = 2048;       ///< A lower limit on that, with the same kernels.
    unsigned line_fill = 84;         ///< A last-level bucket's expected size, in percent of what a group sorts.
    unsigned tree_fill = 68;         ///< The same when buckets come from quantiles, which vary more.
    unsigned oversampling = 32;      ///< Samples for each bucket.
    unsigned samplers = 1;           ///< The groups for each compute unit that share the ranking of a first sample.
    unsigned survey_from = 1 << 23;  ///< From this many keys on, a survey stands in for the first count.
    unsigned survey_slack = 40;      ///< The room that a survey adds to the scratch copy, in thousandths.
    unsigned wide = 0;               ///< Count in 64 bits even below 2^32 keys.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("pieces_limit", pieces_limit, 0, 1 << 20);
        visit("piece_keys", piece_keys, 16, 1 << 14);
        visit("split_group", split_group, 1, 1024);
        visit("split_items", split_items, 1, 32);
        visit("large_items", large_items, 0, 32);
        visit("split_registers", split_registers, 0, 255);
        visit("split_stash", split_stash, 0, 1);
        visit("chunk_tiles", chunk_tiles, 1, 64);
        visit("finish_group", finish_group, 1, 1024);
        visit("finish_registers", finish_registers, 0, 255);
        visit("finish_ahead", finish_ahead, 0, 64);
        visit("finish_loops", finish_loops, 0, 1);
        visit("lone_group", lone_group, 0, 1024);
        visit("max_fan", max_fan, 4, 2048);
        visit("level_fan", level_fan, 4, 2048);
        visit("line_fill", line_fill, 10, 400);
        visit("tree_fill", tree_fill, 10, 400);
        visit("oversampling", oversampling, 4, 256);
        visit("samplers", samplers, 0, 64);
        visit("survey_from", survey_from, 32, 1U << 31);
        visit("survey_slack", survey_slack, 1, 1000);
        visit("wide", wide, 0, 1);
    }
};

SampleTuning sample_tuning(const Problem& problem);

}  // namespace clsort
