#include "jobs/plain_order.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/parallel.hpp"

namespace clsort {
namespace {

/// How many bit patterns come before a key in ascending order. Floats run: negative numbers, positive
/// numbers, positive NaNs, negative NaNs; magnitudes fall where the sign is negative.
std::uint64_t patterns_before(KeyType type, std::uint64_t key) {
    if (type.kind == KeyKind::unsigned_integer) {
        return key;
    }
    const bool negative = (key & type.sign()) != 0;
    const std::uint64_t rest = key & ~type.sign();
    if (!type.is_float()) {
        return negative ? rest : type.sign() + rest;
    }
    const std::uint64_t negative_numbers = type.infinity() + 1;
    if (!negative) {
        return negative_numbers + rest;
    }
    return rest <= type.infinity() ? type.infinity() - rest : negative_numbers + type.sign() + (type.sign() - 1 - rest);
}

/// A stable sort of one part a core, then merges.
template <class T, class Less>
void sort_in_parts(std::vector<T>& items, Less less) {
    const unsigned parts = items.size() > light_grain ? std::bit_floor(usable_threads()) : 1;
    const auto edge = [&](unsigned part) {
        return items.begin() + static_cast<std::ptrdiff_t>(items.size() * part / parts);
    };
    parallel_tasks(parts, [&](unsigned part) { std::stable_sort(edge(part), edge(part + 1), less); });
    for (unsigned width = 1; width < parts; width *= 2) {
        parallel_tasks(parts / width / 2, [&](unsigned pair) {
            std::inplace_merge(edge(2 * pair * width), edge((2 * pair + 1) * width), edge((2 * pair + 2) * width),
                               less);
        });
    }
}

}  // namespace

std::uint64_t plain_place(KeyType type, bool descending, FloatOrder floats, std::uint64_t key) {
    if (type.is_float() && floats != FloatOrder::total) {
        const std::uint64_t magnitude = key & ~type.sign();
        if (magnitude > type.infinity()) {
            return type.mask();
        }
        // Without the NaNs, numbers leave room at the top in both directions.
        const std::uint64_t before = patterns_before(type, magnitude == 0 ? 0 : key);
        return descending ? patterns_before(type, type.infinity()) - before : before;
    }
    return descending ? type.mask() - patterns_before(type, key) : patterns_before(type, key);
}

std::uint64_t plain_key(const Request& request, const HostData& input, std::uint64_t index, std::size_t number) {
    const KeyField field = request.field(number);
    const HostArray& array = keys_in(input, request.has_records() ? 0 : number);
    return load_element(array.data() + index * array.element_bytes() + field.offset, field.type.bytes, 0);
}

void set_plain_key(const Request& request, HostData& data, std::uint64_t index, std::uint64_t key, std::size_t number) {
    const KeyField field = request.field(number);
    HostArray& array = keys_in(data, request.has_records() ? 0 : number);
    store_element(array.data() + index * array.element_bytes() + field.offset, field.type.bytes, 0, key);
}

PlacedKey placed_key(const Request& request, const HostData& input, std::uint64_t index, std::size_t number) {
    const KeyField field = request.field(number);
    return {plain_place(field.type, field.descending, request.floats, plain_key(request, input, index, number)), index};
}

// One stable sort for each array of keys, from the last to the first.
std::vector<PlacedKey> plain_order(const Request& request, const HostData& input, std::uint64_t begin,
                                   std::uint64_t end) {
    std::vector<PlacedKey> keys(end - begin);
    for (std::uint64_t i = 0; i < keys.size(); ++i) {
        keys[i].index = begin + i;
    }
    for (std::size_t array = request.more_count() + 1; array-- > 0;) {
        for (PlacedKey& key : keys) {
            key = placed_key(request, input, key.index, array);
        }
        sort_in_parts(keys, [](const PlacedKey& a, const PlacedKey& b) { return a.place < b.place; });
    }
    return keys;
}

void put_keys_in_order(const Request& request, HostData& data) {
    const std::vector<PlacedKey> order = plain_order(request.as_keys_alone(), data, 0, request.count);
    const HostArray keys = data.keys.clone();
    for (std::uint64_t i = 0; i < request.count; ++i) {
        data.keys.set(i, keys[order[i].index]);
    }
}

void for_each_segment(const Request& request, const HostData& input,
                      const std::function<void(std::uint64_t, std::uint64_t, std::uint64_t)>& visit) {
    parallel_ranges(request.segment_count(), 8, [&](std::uint64_t first, std::uint64_t last) {
        for (std::uint64_t segment = first; segment < last; ++segment) {
            visit(segment, segment_begin(request, input.offsets.data(), segment),
                  segment_begin(request, input.offsets.data(), segment + 1));
        }
    });
}

void copy_element(const HostArray& from, std::uint64_t source, HostArray& to, std::uint64_t target) {
    std::memcpy(to.data() + target * to.element_bytes(), from.data() + source * to.element_bytes(), to.element_bytes());
}

}  // namespace clsort
