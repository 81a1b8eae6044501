#pragma once

#include <cstdint>
#include <string>

#include "ops/problem.hpp"

namespace clsort {

struct TopTuning {
    unsigned select_from = 1 << 13;  ///< Top-k sorts all the keys if there are fewer.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("select_from", select_from, 0, 1 << 30);
    }
};

/// Top-k: kernels/top/Blocks.h. With no blocks every key is a candidate.
struct SelectPlan {
    std::uint32_t bits = 0;       ///< A block has 2^bits keys.
    std::uint32_t lane_bits = 0;  ///< On a GPU, 2^lane_bits work-items read it.
    Request leaders;              ///< The sort of each block's first key, with the block's number.
    Request chosen;               ///< The sort of the first k of those numbers.
    Request candidates;           ///< The sort of those blocks' keys, with their indices.

    const char* file = "";
    std::string options;
    unsigned group = 1;
    std::uint64_t leader_groups = 0;
    std::uint64_t most_groups = 0;  ///< For the kernels that loop.
    Scratch scratch;
    EntryRegions leader_list, candidate_list;
};

SelectPlan plan_select(const Problem& problem);

}  // namespace clsort
