#include "ops/trial_cases.hpp"

#include <algorithm>
#include <utility>

namespace clsort {

Request scale_down(Request request, std::uint64_t most) {
    Segments& segments = request.segments;
    segments.row_length = request.is_segmented() ? std::min(segments.row_length, most / 2) : 0;
    request.count = std::min(std::max({request.count, least_trial_count, 2 * segments.row_length}), most);
    segments.ragged = request.has_offsets() ? trial_offsets(request.count).size() - 1 : 0;
    request.job = request.is_argsort() ? job::Argsort{} : request.job;
    const auto make_room = [&](auto& own) {
        if constexpr (requires { own.room; }) {
            own.room = request.count;
        }
    };
    std::visit(make_room, request.job);
    return request.shortened(request.count);
}

TrialCase trial_case(const Problem& real, const Request& request, std::string_view settings,
                     std::vector<std::string_view> keys) {
    Problem problem = real.with(request);
    problem.tuning.changes = read_settings(settings, problem.tuning.changes);
    problem.stands_for = real.request.count;
    return {problem, std::move(keys)};
}

TrialCases one_trial_case(const Problem& problem, std::uint64_t most) {
    return {trial_case(problem, scale_down(problem.request, most))};
}

TrialCases brief_trial_case(const Problem& problem, std::uint64_t most) {
    return {trial_case(problem, scale_down(problem.request, most / 8), "", {"any-bits", "few-unique"})};
}

std::vector<std::uint64_t> trial_offsets(std::uint64_t count) {
    std::vector<std::uint64_t> offsets{0, 0};
    for (std::uint64_t length = 1; offsets.back() + length <= count / 2; length += length / 2 + 1) {
        offsets.push_back(offsets.back() + length);
    }
    offsets.push_back(count);
    return offsets;
}

}  // namespace clsort
