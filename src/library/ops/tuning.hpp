#pragma once

#include <string_view>

#include "model/device_facts.hpp"
#include "model/request.hpp"

namespace clsort {

/// From this many keys on, longer runs are worth more than a last wave of tiles that fills the device.
inline constexpr std::uint64_t large_count = 1 << 26;

/// The local memory that a kernel may declare on NVIDIA's GPUs before Hopper.
inline constexpr unsigned compact_local_kib = 48;

/// A work-group that drivers which refuse larger ones still launch.
inline constexpr unsigned small_group = 64;

/// The numbers that decide speed and never the result. The defaults suit any device: plans shrink
/// shapes that do not fit.
struct Tuning {
    unsigned most_group = ~0U;

    // Vendor features.
    unsigned ptx = 0;        ///< Use NVIDIA's warp instructions, prefetches and register caps.
    unsigned builtins = 0;   ///< Use Clang's prefetch and attributes on a CPU.
    unsigned local_kib = 0;  ///< Local memory to use, if not what the driver reports.

    // bitonic-fused
    unsigned fused_limit = 256;  ///< `auto` runs it on up to this many keys.
    unsigned fused_group = 256;
    unsigned fused_small = 32;  ///< The group for inputs that one such group holds.

    // radix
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

    // radix, on keys of 8 or 16 bits alone
    unsigned tally_from = (1 << 16) + 1;  ///< From this many keys on, they are counted and written out.
    unsigned tally_group = 1024;
    unsigned tally_waves = 2;  ///< The groups that count, for each compute unit.

    // Segments on a GPU, and top-k
    unsigned short_limit = 1024;  ///< Segments up to this long share a work-group.
    unsigned short_group = 128;
    unsigned short_registers = 0;
    unsigned short_waves = 64;       ///< The most groups of that kernel, for each compute unit.
    unsigned select_from = 1 << 13;  ///< Top-k sorts all the keys if there are fewer.

    // radix-cpu
    unsigned single_limit = 1 << 16;  ///< Up to this many keys are sorted by one thread, in one launch.
    unsigned bucket_kib = 256;        ///< The size of bucket to aim for.
    unsigned leaf_fill = 78;          ///< A bin's expected size, in percent of what the network sorts.
    unsigned width = 0;               ///< Vector lanes, if not the device's own.
};

/// The table's row for this device and request.
Tuning tuning_for(const DeviceFacts& facts, const Request& request);

/// Applies settings such as "split_group=512,split_items=12". Three words select other rows: "compact" has NVIDIA's
/// features in little local memory, "portable" no vendor feature, and "small" nor any large work-group.
Tuning adjust(Tuning tuning, const Request& request, std::string_view settings);

}  // namespace clsort
