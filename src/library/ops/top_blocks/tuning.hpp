#pragma once

#include "ops/problem.hpp"

namespace clsort {

struct LargeTopTuning {
    unsigned select_from = 1 << 13;  ///< Top-k of a large k sorts all the keys if there are fewer.

    template <class Visit>
    void for_settings(Visit visit) {
        visit("select_from", select_from, 0, 1 << 30);
    }
};

/// Whether it is top-k of one range, with enough keys that selecting pays, and a count that the host knows.
inline bool is_top_of_long_range(const Problem& problem) {
    const Request& request = problem.request;
    return request.payload == Payload::top && !request.is_segmented() && request.live_bytes == 0 &&
           request.count >= problem.tuning.changed<LargeTopTuning>().select_from;
}

}  // namespace clsort
