#include "sorts/radix/tuning.hpp"

#include <array>

namespace clsort {
namespace {

/// A family's rows, for: keys of up to 32 bits, 64-bit keys, and each of those with values.
using Rows = std::array<RadixTuning, 4>;

// clang-format off
constexpr Rows portable_rows{{
    {.split_group = 512, .split_items = 16, .chunk_tiles = 16, .finish_group = 384},
    {.split_group = 512, .split_items = 8, .chunk_tiles = 16, .finish_group = 256},
    {.split_group = 512, .split_items = 16, .chunk_tiles = 16, .finish_group = 256},
    {.split_group = 512, .split_items = 8, .chunk_tiles = 16, .finish_group = 256},
}};

constexpr Rows hopper_rows{{
    {.split_group = 512, .split_items = 16, .large_items = 24, .split_registers = 40,
     .finish_group = 384, .finish_registers = 40, .finish_ahead = 1, .finish_loops = 1, .lone_group = 768},
    {.split_group = 512, .split_items = 16, .split_registers = 64,
     .finish_group = 384, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.split_group = 512, .split_items = 16, .split_registers = 64, .split_stash = 1,
     .finish_group = 384, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.split_group = 512, .split_items = 12, .split_registers = 64, .split_stash = 1,
     .finish_group = 384, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
}};

constexpr Rows compact_rows{{
    {.split_group = 512, .split_items = 16, .split_registers = 40,
     .finish_group = 384, .finish_registers = 40, .finish_ahead = 1, .finish_loops = 1},
    {.split_group = 384, .split_items = 12, .split_registers = 56,
     .finish_group = 256, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.split_group = 512, .split_items = 16, .split_registers = 64,
     .finish_group = 256, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
    {.split_group = 512, .split_items = 10, .split_registers = 64,
     .finish_group = 256, .finish_registers = 56, .finish_ahead = 1, .finish_loops = 1},
}};
// clang-format on

}  // namespace

RadixTuning radix_tuning(const Problem& problem) {
    const Family family = problem.tuning.family;
    const Rows& nvidia = family == Family::compact ? compact_rows : hopper_rows;
    const std::size_t row = (problem.request.type.bytes == 8 ? 1 : 0) + (problem.request.is_keys_alone() ? 0 : 2);
    return problem.tuning.changed((family == Family::portable ? portable_rows : nvidia)[row]);
}

}  // namespace clsort
