#include "verify/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <tuple>
#include <vector>

#include "base/parallel.hpp"
#include "os/system.hpp"
#include "trial/generate.hpp"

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

std::uint64_t standing(const Request& request, std::uint64_t key) {
    return request.descending ? request.type.mask() - patterns_before(request.type, key)
                              : patterns_before(request.type, key);
}

/// A stable sort of one part a core, then merges.
template <class T, class Less>
void sort_in_parts(std::vector<T>& items, Less less) {
    const unsigned parts = items.size() > light_grain ? std::bit_floor(os::usable_cores()) : 1;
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

/// The least index below `size` that is `faulty`.
template <class Test>
std::optional<std::uint64_t> first_index(std::uint64_t size, Test faulty) {
    std::mutex mutex;
    std::optional<std::uint64_t> first;
    parallel_ranges(size, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t index = begin; index < end; ++index) {
            if (faulty(index)) {
                const std::lock_guard lock{mutex};
                first = std::min(index, first.value_or(index));
                return;
            }
        }
    });
    return first;
}

/// A sum of hashes, which no reordering changes. An argsort's keys do not move, so their order counts.
std::uint64_t checksum(const Request& request, const HostData& data) {
    std::atomic<std::uint64_t> total = 0;
    parallel_ranges(request.count, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        std::uint64_t sum = 0;
        for (std::uint64_t index = begin; index < end; ++index) {
            const std::uint64_t position = request.payload == Payload::indices ? index : 0;
            sum += mix_bits(data.keys[index] +
                            mix_bits(~(request.payload == Payload::values ? data.values[index] : position)));
        }
        total += sum;
    });
    return total;
}

struct Entry {
    std::uint64_t standing;
    std::uint64_t index;
};

std::vector<Entry> sorted_entries(const Request& request, const HostData& input) {
    std::vector<Entry> entries(request.count);
    for (std::uint64_t index = 0; index < request.count; ++index) {
        entries[index] = {standing(request, input.keys[index]), index};
    }
    const auto less = [](const Entry& a, const Entry& b) { return a.standing < b.standing; };
    if (!request.is_segmented()) {
        sort_in_parts(entries, less);
        return entries;
    }
    const auto start = [&](std::uint64_t segment) {
        return entries.data() + segment_begin(request, input.offsets.data(), segment);
    };
    parallel_ranges(request.segment_count(), 64, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t segment = begin; segment < end; ++segment) {
            std::stable_sort(start(segment), start(segment + 1), less);
        }
    });
    return entries;
}

/// The first entries of the stable order, by a heap that holds the best so far.
std::vector<Entry> top_entries(const Request& request, const HostData& input) {
    const auto less = [](const Entry& a, const Entry& b) {
        return std::tie(a.standing, a.index) < std::tie(b.standing, b.index);
    };
    std::vector<Entry> heap;
    for (std::uint64_t index = 0; request.top > 0 && index < request.count; ++index) {
        const Entry entry{standing(request, input.keys[index]), index};
        if (heap.size() == request.top) {
            if (!less(entry, heap.front())) {
                continue;
            }
            std::pop_heap(heap.begin(), heap.end(), less);
            heap.pop_back();
        }
        heap.push_back(entry);
        std::push_heap(heap.begin(), heap.end(), less);
    }
    std::sort_heap(heap.begin(), heap.end(), less);
    return heap;
}

}  // namespace

HostData reference_sort(const Request& request, const HostData& input) {
    const bool top = request.payload == Payload::top;
    const std::vector<Entry> entries = top ? top_entries(request, input) : sorted_entries(request, input);
    HostData sorted = input.clone();
    parallel_ranges(entries.size(), light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t place = begin; place < end; ++place) {
            const std::uint64_t index = entries[place].index;
            if (request.payload != Payload::indices) {
                (top ? sorted.top_keys : sorted.keys).set(place, input.keys[index]);
            }
            if (request.payload != Payload::none) {
                sorted.values.set(place, request.payload == Payload::values ? input.values[index] : index);
            }
        }
    });
    return sorted;
}

Checker::Checker(const Request& request, const HostData& input, std::uint64_t exact_limit)
    : request_{request}, input_{&input} {
    if (request.count <= exact_limit || request.is_segmented() || request.payload == Payload::top) {
        expected_ = reference_sort(request, input);
    } else {
        checksum_ = checksum(request, input);
    }
}

std::optional<std::string> Checker::find_fault(const HostData& result) const {
    if (exact()) {
        return find_difference(result);
    }
    if (auto disorder = find_disorder(result)) {
        return disorder;
    }
    if (checksum(request_, result) != checksum_) {
        return "the result is in order, but its checksum shows that it is not the input rearranged";
    }
    return std::nullopt;
}

std::optional<std::string> Checker::find_difference(const HostData& result) const {
    std::optional<std::string> difference;
    const auto compare = [&](const HostArray& expected, const HostArray& found) {
        const auto index = first_index(expected.size(), [&](std::uint64_t i) { return found[i] != expected[i]; });
        if (index && !difference) {
            const bool keys = &found == &result.keys || &found == &result.top_keys;
            difference = fmt::format("first difference at index {}: expected {}{}, found {}", *index,
                                     keys ? "" : "the value ", format_key(keys ? request_.type : u64, expected[*index]),
                                     format_key(keys ? request_.type : u64, found[*index]));
        }
    };
    for_operands(compare, *expected_, result);
    return difference;
}

std::optional<std::string> Checker::find_disorder(const HostData& result) const {
    const bool argsort = request_.payload == Payload::indices;
    const auto key_at = [&](std::uint64_t i) {
        return argsort ? input_->keys[std::min(result.values[i], request_.count - 1)] : result.keys[i];
    };
    const auto index = first_index(request_.count, [&](std::uint64_t i) {
        if (argsort && result.values[i] >= request_.count) {
            return true;
        }
        if (i == 0) {
            return false;
        }
        const std::uint64_t before = key_at(i - 1);
        const std::uint64_t key = key_at(i);
        if (before == key) {
            return request_.payload != Payload::none && result.values[i] <= result.values[i - 1];
        }
        return standing(request_, key) < standing(request_, before);
    });
    if (!index) {
        return std::nullopt;
    }
    return fmt::format("out of order at index {}, where the key is {}", *index,
                       format_key(request_.type, key_at(*index)));
}

}  // namespace clsort
