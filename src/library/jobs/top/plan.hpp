#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ops/problem.hpp"

namespace clsort {

struct TopTuning : Tunable {
    /// Segments that are shorter on average are sorted whole.
    unsigned pick_from = setting("pick_from", 512, 0, 1 << 30);
    /// Levels of leaders are added until a group reads about this many on each.
    unsigned pick_stream = setting("pick_stream", 1 << 15, 1, 1 << 30);
    unsigned pick_group = setting("pick_group", 0, 0, 1024);  ///< 0 to choose by k, as for the next.
    unsigned pick_room = setting("pick_room", 0, 0, 1 << 14);
    unsigned pick_most = setting("pick_most", 2048, 0, 1 << 13);  ///< The greatest k.
};

/// Top-k by kernels/jobs/top/Pick.cl.
struct PickPlan {
    unsigned group = 0;
    unsigned room = 0;
    std::uint64_t local_bytes = 0;
    std::uint32_t levels = 0;
    std::uint32_t bits = 0;                       ///< A block has 2^bits keys.
    std::array<std::uint32_t, 4> level_starts{};  ///< In `leaders`, in keys.
    Scratch scratch;
    Scratch::Region leaders;

    [[nodiscard]] BuildOptions options(const Problem& problem) const;
};

/// At least PickSpace in kernels/jobs/top/Pick.h.
std::uint64_t pick_local_bytes(const Problem& problem, const PickPlan& plan);

/// Nothing, if the problem is one for another operation.
std::optional<PickPlan> plan_pick(const Problem& problem);

/// The largest block whose leader kernels/jobs/top/Leaders.cl can find, in bits.
std::uint32_t most_block_bits(const Problem& problem);

}  // namespace clsort
