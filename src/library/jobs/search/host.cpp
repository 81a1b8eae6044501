// Searches for a block of queries at a time, step by step, so that their cache misses overlap.
#include <array>
#include <span>
#include <vector>

#include "jobs/common.hpp"
#include "jobs/search/search.hpp"

namespace clsort {
namespace {

/// The keys between two of those in a sample.
constexpr std::uint64_t sample_step = 32;

/// Moves each place past those of the next `left` keys that come before its query.
template <class ComesBefore>
void search_together(std::uint64_t left, std::span<const std::uint64_t> queries, std::uint64_t* __restrict places,
                     ComesBefore comes_before) {
    for (; left > 0; left /= 2) {
        const std::uint64_t step = left - left / 2;
        for (std::size_t i = 0; i < queries.size(); ++i) {
            places[i] += step & (0 - static_cast<std::uint64_t>(comes_before(places[i] + step - 1, queries[i])));
        }
    }
}

/// A sample stays in the cache where all the keys would not. It is empty if there are too few queries to repay it.
template <class Stored>
std::vector<Stored> sample_of(const Request& request, const std::byte* keys) {
    const bool pays = request.count >= light_grain && search_in(request).queries * sample_step >= request.count;
    std::vector<Stored> sample(pays ? request.count / sample_step - 1 : 0);
    for (std::uint64_t i = 0; i < sample.size(); ++i) {
        sample[i] = static_cast<Stored>(load_element(keys, sizeof(Stored), (i + 1) * sample_step - 1));
    }
    return sample;
}

/// code_of(key) orders the keys.
template <class Stored, class CodeOf>
void search_blocks(const Request& request, const HostPointers& data, CodeOf code_of) {
    const auto among = [=, inclusive = search_in(request).inclusive](const std::byte* keys) {
        return [=](std::uint64_t at, std::uint64_t query) {
            const std::uint64_t code = code_of(load_element(keys, sizeof(Stored), at));
            return inclusive ? code <= query : code < query;
        };
    };
    const std::vector<Stored> sample = sample_of<Stored>(request, data.keys);
    const auto search = [&](std::span<const std::uint64_t> queries, std::span<std::uint64_t> places) {
        // Queries that lie close together share their first steps.
        const auto [least, most] = std::ranges::minmax(queries);
        std::array<std::uint64_t, 2> edges{};
        search_together(request.count, std::array{least, most}, edges.data(), among(data.keys));
        std::uint64_t left = edges[1] - std::min(edges[0], edges[1]);
        const bool by_sample = !sample.empty() && left > request.count / 8;
        std::ranges::fill(places, by_sample ? 0 : edges[0]);
        if (by_sample) {
            search_together(sample.size(), queries, places.data(), among(std::as_bytes(std::span{sample}).data()));
            for (std::uint64_t& place : places) {
                place *= sample_step;
            }
            left = request.count - sample.size() * sample_step;
        }
        search_together(left, queries, places.data(), among(data.keys));
    };
    const std::uint64_t greatest_key = request.order().key(request.type.mask());
    parallel_ranges(search_in(request).queries, light_grain / 8, [&](std::uint64_t first, std::uint64_t last) {
        std::array<std::uint64_t, block_keys> codes;
        std::array<std::uint64_t, block_keys> places;
        for (; first < last; first += block_keys) {
            const std::span queries{codes.data(), std::min<std::uint64_t>(last - first, block_keys)};
            for (std::size_t i = 0; i < queries.size(); ++i) {
                queries[i] = code_of(data.queries != nullptr ? load_element(data.queries, sizeof(Stored), first + i)
                                                             : std::min(first + i, greatest_key));
            }
            search(queries, {places.data(), queries.size()});
            for (std::size_t i = 0; i < queries.size(); ++i) {
                const bool after_all = data.queries == nullptr && first + i > greatest_key;
                store_element(data.values, request.value_bytes, first + i, after_all ? request.count : places[i]);
            }
        }
    });
}

/// In NumPy's order a code is a key's magnitude with its sign, which makes the zeros equal without a branch.
template <class Stored>
void search_floats(const Request& request, const HostPointers& data) {
    const KeyType type = request.type;
    if (request.floats == FloatOrder::total) {
        search_blocks<Stored>(request, data, [order = request.order()](std::uint64_t key) { return order.code(key); });
        return;
    }
    const std::uint64_t negation = request.descending ? type.sign() : 0;
    search_blocks<Stored>(request, data, [negation, infinity = type.infinity()](std::uint64_t key) {
        constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(Stored) - 1);
        const std::uint64_t magnitude = key & (sign - 1);
        const std::uint64_t negative = 0 - (key ^ negation) / sign;
        return (sign + ((magnitude ^ negative) - negative)) | (0 - static_cast<std::uint64_t>(magnitude > infinity));
    });
}

/// Reads every key, with no branch on any. The starts go in blocks that stay in the cache.
template <class Stored>
void walk_starts(const Request& request, const HostPointers& data) {
    const std::uint64_t zero = request.order().flip();
    const auto code_at = [=, keys = data.keys](std::uint64_t at) {
        return load_element(keys, sizeof(Stored), at) ^ zero;
    };
    parallel_ranges(search_in(request).queries, light_grain / 8, [&](std::uint64_t first, std::uint64_t last) {
        std::array<std::uint64_t, 4097> starts;
        for (; first < last; first += starts.size() - 1) {
            const std::uint64_t size = std::min<std::uint64_t>(last - first, starts.size() - 1);
            std::array<std::uint64_t, 2> edges{};
            search_together(request.count, std::array{first + zero, first + size + zero}, edges.data(),
                            [&](std::uint64_t at, std::uint64_t code) { return code_at(at) < code; });
            starts.fill(edges[1]);
            for (std::uint64_t at = edges[1]; at > edges[0]; --at) {
                starts[std::min(code_at(at - 1) - zero - first, size)] = at - 1;
            }
            for (std::uint64_t i = size, start = edges[1]; i-- > 0;) {
                start = std::min(start, starts[i]);
                store_element(data.values, request.value_bytes, first + i, start);
            }
        }
    });
}

}  // namespace

void search_on_host(const Request& request, const HostPointers& data) {
    with_unsigned(request.type.bytes, [&](auto stored) {
        if (request.is<job::Starts>() && request.count <= 16 * search_in(request).queries) {
            walk_starts<decltype(stored)>(request, data);
        } else if (request.type.is_float()) {
            search_floats<decltype(stored)>(request, data);
        } else {
            search_blocks<decltype(stored)>(request, data,
                                            [flip = request.order().flip()](std::uint64_t key) { return key ^ flip; });
        }
    });
}

}  // namespace clsort
