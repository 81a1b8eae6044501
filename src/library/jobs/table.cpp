#include <array>

#include "jobs/job.hpp"

namespace clsort {

// NOLINTNEXTLINE(readability-redundant-declaration): a build of the layer as one file may have seen the definitions.
extern const JobKind sort_job, argsort_job, top_job, ranks_job, groups_job, gather_job, search_job, starts_job,
    reduce_job, scan_job;

std::span<const JobKind* const> jobs() {
    static constexpr std::array table{&sort_job,   &argsort_job, &top_job,    &ranks_job,  &groups_job,
                                      &gather_job, &search_job,  &starts_job, &reduce_job, &scan_job};
    return table;
}

}  // namespace clsort
