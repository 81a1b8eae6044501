// Sorts and argsorts on the calling thread.
#include <algorithm>
#include <cstring>

#include "host/keys.hpp"
#include "ops/sort/job.hpp"

namespace clsort {
namespace {

/// to[i] = from[order[i]]. The two may be one array, and `room` holds as many.
void reorder(std::span<const std::uint64_t> order, const std::byte* from, std::byte* to, unsigned bytes,
             std::byte* room) {
    std::byte* const moved = from == to ? room : to;
    const auto move = [&](std::size_t size) {
        for (std::size_t i = 0; i < order.size(); ++i) {
            std::memcpy(moved + i * size, from + order[i] * size, size);
        }
    };
    // A copy of a known size is one instruction.
    is_machine_word(bytes) ? with_unsigned(bytes, [&](auto word) { move(sizeof word); }) : move(bytes);
    if (moved != to) {
        std::memcpy(to, moved, order.size() * bytes);
    }
}

void sort_keys_alone(const Request& request, const HostPointers& data) {
    for_segments(request, data, [&](std::uint64_t /*segment*/, std::uint64_t begin, std::uint64_t count) {
        const std::uint64_t at = begin * request.type.bytes;
        sort_keys(request.type, request.descending, request.floats, data.keys + at,
                  (request.apart ? data.out_keys : data.keys) + at, count);
    });
}

}  // namespace

std::uint64_t longest_segment(const Request& request, const HostPointers& data) {
    std::uint64_t longest = 0;
    for_segments(request, data,
                 [&](std::uint64_t, std::uint64_t, std::uint64_t count) { longest = std::max(longest, count); });
    return longest;
}

Ordering ordering_for(const Request& request, const HostPointers& data) {
    std::vector<KeyColumn> columns{{data.keys, request.type.bytes, request.order()}};
    for (std::size_t i = 0; i < request.more_count(); ++i) {
        const KeyType type = request.more[i].key_type();
        columns.push_back({data.more_keys[i], type.bytes, {type, request.more[i].descending, request.floats}});
    }
    return {std::move(columns), longest_segment(request, data)};
}

void sort_on_host(const Request& request, const HostPointers& data) {
    // In NumPy's order, keys that tie may differ.
    if (request.payload == Payload::none && request.floats == FloatOrder::total) {
        sort_keys_alone(request, data);
        return;
    }
    Ordering ordering = ordering_for(request, data);
    HostArray wide{request.value_bytes > 8 ? longest_segment(request, data) : 0, request.value_bytes};
    for_segments(request, data, [&](std::uint64_t /*segment*/, std::uint64_t begin, std::uint64_t count) {
        const std::span<const std::uint64_t> order = ordering.of(begin, count);
        const auto move = [&](std::byte* from, std::byte* apart, unsigned bytes) {
            reorder(order, from + begin * bytes, (request.apart ? apart : from) + begin * bytes, bytes,
                    bytes > 8 ? wide.data() : ordering.spare());
        };
        if (request.moves_keys()) {
            move(data.keys, data.out_keys, request.type.bytes);
        }
        if (request.payload == Payload::values) {
            move(data.values, data.out_values, request.value_bytes);
        } else if (request.payload == Payload::indices) {
            with_unsigned(request.value_bytes,
                          [&, first = request.local_indices ? 0 : begin, to = data.values](auto index) {
                              for (std::uint64_t i = 0; i < count; ++i) {
                                  store_element(to, sizeof index, begin + i, first + order[i]);
                              }
                          });
        }
    });
}

}  // namespace clsort
