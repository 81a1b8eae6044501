// Top-k: the first keys of each segment's order go to `out_keys`, and their indices to the values.
#include <algorithm>
#include <vector>

#include "jobs/common.hpp"
#include "jobs/plain_order.hpp"
#include "jobs/top/host.hpp"
#include "model/rejection.hpp"

namespace clsort {

// NOLINTNEXTLINE(readability-redundant-declaration): as in table.cpp.
extern const Operation records_operation, top_at_once_operation, top_operation, top_filter_operation,
    top_from_sorted_operation;

namespace {

void read_top(const clsort_request& given, Request& request) {
    read_index_size(given, true, request);
    require_argument(!is_given(given.out_keys), "top-k writes top_keys, not out_keys");
    request.job = job::Top{
        read_result_count(given, request, request.is_segmented() ? given.top : std::min(given.top, given.count))};
    request.value_bytes = given.value_size > 0 ? given.value_size : index_bytes(request.count);
}

Operands<Use> top_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    const std::uint64_t k = request.own<job::Top>().k;
    const std::uint64_t size = request.segment_count() * k;
    const bool sparse = request.reads_its_extent() || k > request.mean_length();
    uses.values = {"indices", size, request.value_bytes, false, true, sparse};
    uses.out_keys = {"top keys", size, request.type.bytes, false, true, sparse, true};
    return uses;
}

/// A heap holds the best keys so far.
void top_plainly(const Request& request, const HostData& input, HostData& result) {
    const std::uint64_t k = request.own<job::Top>().k;
    for_each_segment(request, input, [&](std::uint64_t segment, std::uint64_t begin, std::uint64_t end) {
        std::vector<PlacedKey> heap;
        for (std::uint64_t index = begin; k > 0 && index < end; ++index) {
            if (const PlacedKey next = placed_key(request, input, index); heap.size() < k || next < heap.front()) {
                heap.push_back(next);
                std::ranges::push_heap(heap);
            }
            if (heap.size() > k) {
                std::ranges::pop_heap(heap);
                heap.pop_back();
            }
        }
        std::ranges::sort_heap(heap);
        for (std::uint64_t i = 0; i < heap.size(); ++i) {
            result.out_keys.set(segment * k + i, plain_key(request, input, heap[i].index));
            result.values.set(segment * k + i, heap[i].index - (request.local_indices ? begin : 0));
        }
    });
}

void draw_top(Dice& dice, bool wide, Request& request) {
    request.value_bytes = wide ? 8 : 4;
    request.job = job::Top{dice.any_scale(request.is_segmented() ? request.mean_length() / 8 + 2 : request.count)};
}

constexpr std::array top_adapters{&records_operation};
constexpr std::array top_operations{&top_at_once_operation, &top_operation, &top_filter_operation,
                                    &top_from_sorted_operation};

constexpr std::array<Request, 6> top_examples{{
    {.job = job::Top{50}, .value_bytes = 4},
    {.job = job::Top{1}, .value_bytes = 4},
    {.job = job::Top{700}, .value_bytes = 4, .local_indices = true},
    {.job = job::Top{40000}, .value_bytes = 4},
    {.type = f64, .job = job::Top{17}, .value_bytes = 8},
    {.type = f32, .job = job::Top{50}, .value_bytes = 4, .floats = FloatOrder::numpy},
}};

}  // namespace

extern const JobKind top_job{
    .name = "top-k",
    .flags = CLSORT_NUMPY_ORDER | CLSORT_LOCAL_INDICES,
    .takes_segments = true,
    .takes_records = true,
    .out_keys = &clsort_request::top_keys,
    .read = read_top,
    .operands = top_operands,
    .on_host = top_on_host,
    .operations = top_operations,
    .adapters = top_adapters,
    .is_empty = [](const Request& request) { return request.own<job::Top>().k == 0 || request.count == 0; },
    .gives_sorted_order = [](const Request& request) { return !request.is_segmented() && !request.has_records(); },
    .reference = top_plainly,
    .draw = draw_top,
    .examples = top_examples,
};

}  // namespace clsort
