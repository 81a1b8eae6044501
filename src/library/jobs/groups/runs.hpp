// What the jobs on runs of equal keys have in common.
#pragma once

#include <vector>

#include "jobs/job.hpp"

namespace clsort {

/// Returns the room for them.
std::uint64_t read_runs(const clsort_request& given, Request& request);

inline std::uint64_t room_for_runs(const Request& request) {
    return request.is<job::Groups>() ? request.own<job::Groups>().room : request.own<job::Reduce>().room;
}

/// The keys, the first of each run, and the number of runs, which has `total_bytes`.
Operands<Use> runs_operands(const Request& request, unsigned total_bytes);

inline bool may_lack_room(const Request& request) {
    return room_for_runs(request) < request.count;
}

void check_runs_fitted(const Request& request, const HostPointers& data);

/// For a reference. Writes the first keys of the runs and their number. Returns where each starts, and then the count.
std::vector<std::uint64_t> runs_plainly(const Request& request, const HostData& input, HostData& result);

}  // namespace clsort
