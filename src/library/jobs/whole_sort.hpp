#pragma once

#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {

/// For a job that sorts a copy of all the keys, and reads its result off that.
struct WholeSortPlan {
    WholeSortPlan(const Problem& problem, const Request& inner)
        : sort{inner},
          span{SpanFinder::take(scratch, problem.request)},
          sorted{scratch.take(sort.apart ? sort.count * sort.type.bytes : 0),
                 scratch.take(sort.count * sort.value_bytes)} {
        scratch.nest(scratch_for(problem.with(sort)));
    }

    [[nodiscard]] TrialCases trial_cases(const Problem& problem, std::uint64_t most) const {
        Request request = scale_down(problem.request, most / 8);
        if (request.is<job::Top>()) {
            request.job = job::Top{std::min<std::uint64_t>(request.own<job::Top>().k, 100)};
        } else {
            request.job = job::Ranks{std::min<std::uint64_t>(request.own<job::Ranks>().count, 100),
                                     request.own<job::Ranks>().quantiles};
        }
        TrialCases cases{
            trial_case(problem, request, "pick_most=0,select_from=1000000,search_most=0", {"any-bits", "few-unique"})};
        Request whole = sort;
        whole.job = sort.is_argsort() ? job::Argsort{} : sort.job;
        add_trial_cases(cases, problem.with(whole), most);
        return cases;
    }

    Request sort;
    Scratch scratch;
    Scratch::Region span;
    EntryRegions sorted;
};

class WholeSort {
public:
    WholeSort(const BuildContext& context, const WholeSortPlan& plan)
        : plan_{plan}, span_{context}, sort_{make_driver(context.with(plan.sort))} {}

    /// Returns the keys that the job covers, and the sorted copy.
    std::pair<SpanArgument, DeviceData> enqueue(Chain& chain, const DeviceData& data, Arena arena) {
        const Regions regions = arena.take(plan_.scratch);
        const DeviceData sorted = entries_at(regions, plan_.sorted, plan_.sort);
        const SpanArgument span = span_.find(chain, data, regions.at(plan_.span), arena);
        DeviceData inner = data;
        inner.values = sorted.values;
        inner.out_keys = sorted.keys;
        sort_->enqueue(chain, inner, arena);
        return {span, sorted};
    }

private:
    WholeSortPlan plan_;
    SpanFinder span_;
    std::unique_ptr<Driver> sort_;
};

}  // namespace clsort
