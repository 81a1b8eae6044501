#include "ops/top/job.hpp"

#include <algorithm>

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

/// A heap holds the best so far, so that most keys cost one comparison and no memory.
std::vector<Ranked> first_of(const Request& request, const std::byte* keys, std::uint64_t begin, std::uint64_t end) {
    const KeyOrder order = request.order();
    const auto ranked = [&](std::uint64_t index) {
        return Ranked{order.rank(load_element(keys, request.type.bytes, index)), index};
    };
    std::vector<Ranked> heap(std::min(request.top, end - begin));
    std::ranges::generate(heap, [&] { return ranked(begin++); });
    std::make_heap(heap.begin(), heap.end());
    for (; begin < end && !heap.empty(); ++begin) {
        if (const Ranked entry = ranked(begin); entry.rank < heap.front().rank) {
            std::pop_heap(heap.begin(), heap.end());
            heap.back() = entry;
            std::push_heap(heap.begin(), heap.end());
        }
    }
    std::sort(heap.begin(), heap.end());
    return heap;
}

void top_on_host(const Request& request, const HostPointers& data) {
    for (std::uint64_t segment = 0; segment < request.segment_count(); ++segment) {
        const std::uint64_t begin = segment_begin(request, data.offsets, segment);
        std::uint64_t place = segment * request.top;
        for (const Ranked& entry :
             first_of(request, data.keys, begin, segment_begin(request, data.offsets, segment + 1))) {
            if (data.out_keys != nullptr) {
                store_element(data.out_keys, request.type.bytes, place,
                              load_element(data.keys, request.type.bytes, entry.index));
            }
            if (data.values != nullptr) {
                store_element(data.values, request.value_bytes, place,
                              entry.index - (request.local_indices ? begin : 0));
            }
            ++place;
        }
    }
}

}  // namespace

constinit const std::array<Job, 1> top_jobs{
    {{CLSORT_TOP, CLSORT_NUMPY_ORDER | CLSORT_LOCAL_INDICES, read_top, top_operands, top_on_host}}};

}  // namespace clsort
