// For operations whose work-groups wait for each other: see kernels/block/Meetings.h.
#pragma once

#include <tuple>

#include "ops/trial_cases.hpp"

namespace clsort {

struct MeetingTuning : Tunable {
    /// 0 for never, 1 on the devices where they were measured, and 2 on any.
    unsigned meetings = setting("meetings", 1, 0, 2);
    /// The polls before a group abandons a meeting. On an H100 they take about 2 ms.
    unsigned patience = setting("patience", 4096, 0, 1 << 30);
    /// A meeting to abandon in any case. The first has the number 0.
    unsigned doomed = setting("doomed", 1 << 16, 0, 1 << 16);
    unsigned most_groups = setting("most_groups", 0, 0, 1024);  ///< If not one for each compute unit.
};

/// How many work-groups of a launch may wait for each other. It is 0 where none may.
inline unsigned meeting_groups(const Problem& problem) {
    const auto tuning = problem.tuned<MeetingTuning>();
    const bool measured =
        problem.tuning.family == Family::hopper && problem.tuning.ptx != 0 && problem.group_limit() >= 32;
    if (problem.alone || tuning.meetings < (measured ? 1U : 2U)) {
        return 0;
    }
    return tuning.most_groups > 0 ? tuning.most_groups : problem.facts.compute_units;
}

/// Whether groups that meet can each hold a tile. Two fit a compute unit, and each reads what all have published, with
/// a work-item for each.
inline bool tiles_can_meet(const Problem& problem, unsigned tile, unsigned group) {
    const unsigned most = std::min(2 * meeting_groups(problem), group);
    return most > 0 && ceil_div(problem.shaping_count(), tile) <= most;
}

/// In the second case a meeting is abandoned, and one group goes on alone from there.
template <unsigned doomed>
TrialCases meeting_trial_cases(const Problem& problem, std::uint64_t most) {
    const Request request = scale_down(problem.request, most);
    return {trial_case(problem, request, "", {"any-bits", "zipf", "two-values"}),
            trial_case(problem, request, "doomed=" + std::to_string(doomed), {"zipf"})};
}

/// What kernels take as MEETINGS_PARAMETER.
using MeetingsArgument = std::tuple<std::uint32_t, std::uint32_t>;

inline MeetingsArgument meetings_argument(const Problem& problem) {
    const auto tuning = problem.tuned<MeetingTuning>();
    return {tuning.patience, tuning.doomed};
}

}  // namespace clsort
