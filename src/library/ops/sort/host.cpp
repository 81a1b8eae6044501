#include <algorithm>
#include <cstring>

#include "ops/sort/job.hpp"

namespace clsort {
namespace {

/// to[i] = from[order[i].index], from `begin` on. The two may be one array.
void reorder(const std::vector<Ranked>& order, const std::byte* from, std::byte* to, unsigned bytes,
             std::uint64_t begin) {
    std::vector<std::byte> moved(order.size() * bytes);
    for (std::size_t i = 0; i < order.size(); ++i) {
        std::memcpy(&moved[i * bytes], from + order[i].index * bytes, bytes);
    }
    std::ranges::copy(moved, to + begin * bytes);
}

bool later_keys_come_before(const Request& request, const HostPointers& data, std::uint64_t a, std::uint64_t b) {
    for (std::size_t i = 0; i < request.more_count(); ++i) {
        const KeyType type = request.more[i].key_type();
        const KeyOrder order{type, request.more[i].descending, request.floats};
        const auto rank = [&](std::uint64_t index) {
            return order.rank(load_element(data.more_keys[i], type.bytes, index));
        };
        if (rank(a) != rank(b)) {
            return rank(a) < rank(b);
        }
    }
    return a < b;
}

}  // namespace

std::vector<Ranked> ranked_segment(const Request& request, const HostPointers& data, std::uint64_t segment) {
    const std::uint64_t begin = segment_begin(request, data.offsets, segment);
    const KeyOrder order = request.order();
    std::vector<Ranked> entries(segment_begin(request, data.offsets, segment + 1) - begin);
    for (std::uint64_t i = 0; i < entries.size(); ++i) {
        entries[i] = {order.rank(load_element(data.keys, request.type.bytes, begin + i)), begin + i};
    }
    return entries;
}

void sort_on_host(const Request& request, const HostPointers& data) {
    for (std::uint64_t segment = 0; segment < request.segment_count(); ++segment) {
        const std::uint64_t begin = segment_begin(request, data.offsets, segment);
        std::vector<Ranked> order = ranked_segment(request, data, segment);
        std::ranges::sort(order, [&](const Ranked& a, const Ranked& b) {
            return a.rank != b.rank ? a.rank < b.rank : later_keys_come_before(request, data, a.index, b.index);
        });
        if (request.moves_keys()) {
            reorder(order, data.keys, request.apart ? data.out_keys : data.keys, request.type.bytes, begin);
        }
        if (request.payload == Payload::values) {
            reorder(order, data.values, request.apart ? data.out_values : data.values, request.value_bytes, begin);
        }
        for (std::uint64_t i = 0; request.payload == Payload::indices && i < order.size(); ++i) {
            store_element(data.values, request.value_bytes, begin + i,
                          order[i].index - (request.local_indices ? begin : 0));
        }
    }
}

}  // namespace clsort
