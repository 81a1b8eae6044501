#pragma once

#include "jobs/job.hpp"
#include "ops/sharing.hpp"

namespace clsort {

/// For a job that sorts a copy of all the keys, and reads its result off that.
class WholeSortDriver : public Driver {
protected:
    WholeSortDriver(const BuildContext& context, const Request& sort)
        : Driver{context},
          span_{context, scratch_},
          sort_{sort},
          sorted_{scratch_.take(sort.apart ? sort.count * sort.type.bytes : 0),
                  scratch_.take(sort.count * sort.value_bytes)},
          sorter_{make_inner_driver(context, sort, scratch_)} {}

    /// Returns the keys that the job covers, and the sorted copy.
    std::pair<SpanArgument, DeviceData> sort(Chain& chain, const DeviceData& data, Arena arena) {
        const Regions regions = arena.take(scratch_);
        const DeviceData sorted = entries_at(regions, sorted_, sort_);
        const SpanArgument span = span_.find(chain, data, regions, arena);
        DeviceData inner = data;
        inner.values = sorted.values;
        inner.out_keys = sorted.keys;
        sorter_->enqueue(chain, inner, arena);
        return {span, sorted};
    }

private:
    SpanFinder span_;
    Request sort_;
    EntryRegions sorted_;
    std::unique_ptr<Driver> sorter_;
};

}  // namespace clsort
