#include "jobs/groups/runs.hpp"

#include "jobs/common.hpp"
#include "jobs/plain_order.hpp"
#include "model/rejection.hpp"

namespace clsort {

std::uint64_t read_runs(const clsort_request& given, Request& request) {
    require_argument(given.count <= 0xFFFFFFFF, "groups are found among fewer than 2^32 keys, not {}", given.count);
    request.descending = false;
    return read_result_count(given, request, given.top);
}

Operands<Use> runs_operands(const Request& request, unsigned total_bytes) {
    Operands<Use> uses = input_operands(request);
    uses.out_keys = {"distinct keys", room_for_runs(request), request.type.bytes, false, true, true, true};
    uses.total = {"bytes of the group count", 1, total_bytes, false, true};
    add_further_outputs(request, uses);
    return uses;
}

void check_runs_fitted(const Request& request, const HostPointers& data) {
    if (const std::uint64_t runs = load_element(data.total, operands_of(request).total.element_bytes, 0);
        runs > room_for_runs(request)) {
        throw Rejection{CLSORT_BAD_OFFSETS, "there are {} groups, and room for only the first {}", runs,
                        room_for_runs(request)};
    }
}

std::vector<std::uint64_t> runs_plainly(const Request& request, const HostData& input, HostData& result) {
    const std::size_t further = request.more_count();
    std::vector<std::uint64_t> edges;
    for (std::uint64_t i = 0; i < request.count; ++i) {
        bool starts = i == 0;
        for (std::size_t array = 0; !starts && array <= further; ++array) {
            starts = placed_key(request, input, i, array).place != placed_key(request, input, i - 1, array).place;
        }
        if (starts) {
            edges.push_back(i);
        }
    }
    result.total.set(0, edges.size());
    for (std::uint64_t run = 0; run < std::min<std::uint64_t>(edges.size(), room_for_runs(request)); ++run) {
        result.out_keys.set(run, input.keys[edges[run]]);
        for (std::size_t array = 0; array < further; ++array) {
            result.more_out_keys[array].set(run, input.more_keys[array][edges[run]]);
        }
    }
    edges.push_back(request.count);
    return edges;
}

}  // namespace clsort
