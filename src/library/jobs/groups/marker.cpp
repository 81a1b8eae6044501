#include "jobs/groups/marker.hpp"

#include "jobs/groups/runs.hpp"

namespace clsort {

RunMarker::RunMarker(const BuildContext& context, const MarkRegions& regions, bool lists_starts)
    : request_{context.problem.request}, regions_{regions}, lists_starts_{lists_starts} {
    for (std::size_t array = 0; array <= request_.more_count(); ++array) {
        const Sharing sharing{context.problem.with(array == 0 ? request_ : request_.for_further(array - 1))};
        const auto kernel = [&](const char* name) { return sharing.kernel(context, "jobs/groups/Groups.cl", name); };
        arrays_.push_back(
            {sharing.group, kernel("mark_runs"), array > 0 || lists_starts ? kernel("list_runs") : cl::Kernel{}});
    }
}

void RunMarker::enqueue(Chain& chain, const DeviceData& data, const Regions& regions, const Arena& arena) {
    const auto launch = [&](std::size_t array, cl::Kernel& kernel, const auto&... more) {
        chain.launch(kernel, {regions_.stripes, arrays_[array].group}, bounds_argument(request_, data, arena),
                     keys_in(data, array), regions.at(regions_.marks), regions.at(regions_.counts),
                     cl_uint{regions_.tile}, more...);
    };
    for (std::size_t array = 0; array < arrays_.size(); ++array) {
        launch(array, arrays_[array].mark, array > 0);
    }
    const cl_ulong room = room_for_runs(request_);
    if (lists_starts_) {
        launch(0, arrays_.front().list, data.out_keys, data.values, room, data.total);
    }
    for (std::size_t array = 1; array < arrays_.size(); ++array) {
        if (const DeviceArray& distinct = data.more_out_keys[array - 1]; distinct.buffer != nullptr) {
            launch(array, arrays_[array].list, distinct, DeviceArray{}, room, DeviceArray{});
        }
    }
}

}  // namespace clsort
