#include "devices/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

#include "api/inspect.hpp"
#include "base/arithmetic.hpp"
#include "base/parallel.hpp"

namespace clsort {
namespace {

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
            const std::uint64_t position = request.is_argsort() ? index : 0;
            sum += mix_bits(data.keys[index] + mix_bits(~(request.is_pairs() ? data.values[index] : position)));
        }
        total += sum;
    });
    return total;
}

}  // namespace

Checker::Checker(const Request& request, const HostData& input, std::uint64_t exact_limit)
    : request_{request}, input_{&input} {
    if (request.count <= exact_limit || request.is_segmented() || !request.is_sort() || !request.is_plain() ||
        request.has_wide_values()) {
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
        const unsigned bytes = expected.element_bytes();
        const auto index = first_index(expected.size(), [&](std::uint64_t i) {
            return is_machine_word(bytes)
                       ? found[i] != expected[i]
                       : std::memcmp(found.data() + i * bytes, expected.data() + i * bytes, bytes) != 0;
        });
        if (index && !difference) {
            const bool keys = &found == &result.keys || &found == &result.out_keys;
            const auto text = [&](const HostArray& array) {
                return is_machine_word(bytes) ? format_key(keys ? request_.type : u64, array[*index])
                                              : "of other bytes";
            };
            difference = fmt::format("first difference at index {}: expected {}{}, found {}", *index,
                                     keys ? "" : "the value ", text(expected), text(found));
        }
    };
    for_operands(compare, *expected_, result);
    return difference;
}

std::optional<std::string> Checker::find_disorder(const HostData& result) const {
    const bool argsort = request_.is_argsort();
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
            return request_.has_values() && result.values[i] <= result.values[i - 1];
        }
        const auto place = [&](std::uint64_t each) {
            return plain_place(request_.type, request_.descending, request_.floats, each);
        };
        return place(key) < place(before);
    });
    if (!index) {
        return std::nullopt;
    }
    return fmt::format("out of order at index {}, where the key is {}", *index,
                       format_key(request_.type, key_at(*index)));
}

}  // namespace clsort
