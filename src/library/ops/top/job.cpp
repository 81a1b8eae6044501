#include "ops/top/job.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ops/sort/job.hpp"

namespace clsort {
namespace {

void read_top(const clsort_request& given, Request& request) {
    read_index_size(given, true, request);
    request.payload = Payload::top;
    request.top = request.is_segmented() ? given.top : std::min(given.top, given.count);
    request.value_bytes = given.value_size > 0 ? given.value_size : index_bytes(request.count);
}

Operands<Use> top_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    const std::uint64_t size = request.segment_count() * request.top;
    const bool sparse = request.has_offsets() || request.live_bytes > 0 || request.top > request.mean_length();
    uses.values = {"indices", size, request.value_bytes, false, true, sparse};
    uses.out_keys = {"top keys", size, request.type.bytes, false, true, sparse, true};
    return uses;
}

/// The positions of the first keys, in order. A heap holds the best so far, so most keys cost one comparison.
template <class Stored>
void first_by_heap(const KeyOrder order, const std::byte* keys, std::uint64_t count,
                   std::vector<std::uint64_t>& first) {
    std::vector<std::pair<std::uint64_t, std::uint64_t>> heap(first.size());
    for (std::uint64_t i = 0; i < heap.size(); ++i) {
        heap[i] = {order.rank(load_element(keys, sizeof(Stored), i)), i};
    }
    std::ranges::make_heap(heap);
    for (std::uint64_t i = heap.size(), limit = heap.front().first; i < count; ++i) {
        if (const std::uint64_t rank = order.rank(load_element(keys, sizeof(Stored), i)); rank < limit) {
            std::ranges::pop_heap(heap);
            heap.back() = {rank, i};
            std::ranges::push_heap(heap);
            limit = heap.front().first;
        }
    }
    std::ranges::sort_heap(heap);
    std::ranges::transform(heap, first.begin(), [](const auto& entry) { return entry.second; });
}

void top_on_host(const Request& request, const HostPointers& data) {
    const unsigned bytes = request.type.bytes;
    std::optional<Ordering> ordering;
    std::vector<std::uint64_t> few;
    for_segments(request, data, [&](std::uint64_t segment, std::uint64_t begin, std::uint64_t count) {
        std::span<const std::uint64_t> first;
        if (request.top > count / 64) {
            if (!ordering) {
                ordering.emplace(ordering_for(request, data));
            }
            first = ordering->of(begin, count).first(std::min(request.top, count));
        } else if (request.top > 0) {
            few.resize(request.top);
            with_unsigned(bytes, [&](auto key) {
                first_by_heap<decltype(key)>(request.order(), data.keys + begin * bytes, count, few);
            });
            first = few;
        }
        for (std::uint64_t i = 0, place = segment * request.top; i < first.size(); ++i, ++place) {
            if (data.out_keys != nullptr) {
                store_element(data.out_keys, bytes, place, load_element(data.keys, bytes, begin + first[i]));
            }
            if (data.values != nullptr) {
                store_element(data.values, request.value_bytes, place, first[i] + (request.local_indices ? 0 : begin));
            }
        }
    });
}

}  // namespace

constinit const std::array<Job, 1> top_jobs{
    {{CLSORT_TOP, CLSORT_NUMPY_ORDER | CLSORT_LOCAL_INDICES, read_top, top_operands, top_on_host}}};

}  // namespace clsort
