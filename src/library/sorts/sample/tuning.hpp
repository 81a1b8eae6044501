#pragma once

#include "ops/problem.hpp"

namespace clsort {

/// The plan shrinks shapes that do not fit.
struct SampleTuning : Tunable {
    /// Up to this many keys are sorted in pieces and merged, in two launches.
    unsigned pieces_limit = setting("pieces_limit", 1 << 16, 0, 1 << 20);
    unsigned piece_keys = setting("piece_keys", 8192, 16, 1 << 14);
    unsigned carve_group = setting("carve_group", 256, 1, 1024);
    unsigned carve_items = setting("carve_items", 16, 1, 32);
    /// A cap on registers, to keep more groups resident; 0 for none.
    unsigned carve_registers = setting("carve_registers", 0, 0, 255);
    /// With values, where a tile's keys wait: 0 in registers, 1 in local memory, and 2 in the cache.
    unsigned carve_stash = setting("carve_stash", 0, 0, 2);
    /// With values, the work-items that take turns at one set of counters.
    unsigned carve_team = setting("carve_team", 32, 32, 1024);
    unsigned max_fan = setting("max_fan", 512, 4, 4096);       ///< The most buckets that a partition is cut into.
    unsigned level_fan = setting("level_fan", 4096, 4, 4096);  ///< A lower limit on that, with the same kernels.
    /// The same six for a broad shape, which serves where it saves a second level. With a fan of 0 there is none.
    unsigned broad_group = setting("broad_group", 512, 1, 1024);
    unsigned broad_items = setting("broad_items", 16, 1, 32);
    unsigned broad_registers = setting("broad_registers", 0, 0, 255);
    unsigned broad_stash = setting("broad_stash", 0, 0, 2);
    unsigned broad_team = setting("broad_team", 32, 32, 1024);
    unsigned broad_fan = setting("broad_fan", 0, 0, 4096);
    /// Double the group, and at last the fan, for inputs so large that runs would be short.
    unsigned carve_doubles = setting("carve_doubles", 0, 0, 1);
    unsigned finish_group = setting("finish_group", 256, 1, 1024);
    unsigned finish_registers = setting("finish_registers", 0, 0, 255);
    /// Gather 4-byte values with their keys, and hold them in registers, rather than find them again after the sort.
    unsigned finish_holds = setting("finish_holds", 0, 0, 1);
    /// The group and the cap where only a larger one saves a second level. With 0 there is none.
    unsigned large_group = setting("large_group", 0, 0, 1024);
    unsigned large_registers = setting("large_registers", 0, 0, 255);
    /// How far ahead to prefetch: in segments for each compute unit, and in buckets.
    unsigned plain_ahead = setting("plain_ahead", 0, 0, 64);
    unsigned finish_ahead = setting("finish_ahead", 0, 0, 1024);
    /// Launch the usual number of groups, and let them loop over any more buckets.
    unsigned finish_loops = setting("finish_loops", 0, 0, 1);
    /// A larger group, for an input that it lets one launch sort.
    unsigned lone_group = setting("lone_group", 0, 0, 1024);
    /// A last-level bucket's expected size, in percent of what a group sorts.
    unsigned line_fill = setting("line_fill", 84, 10, 400);
    /// The same when buckets come from quantiles, which vary more.
    unsigned tree_fill = setting("tree_fill", 68, 10, 400);
    unsigned sample_group = setting("sample_group", 512, 1, 1024);
    unsigned oversampling = setting("oversampling", 32, 4, 128);  ///< Samples for each bucket.
    unsigned wide = setting("wide", 0, 0, 1);                     ///< Count in 64 bits even below 2^32 keys.
};

SampleTuning sample_tuning(const Problem& problem);

}  // namespace clsort
