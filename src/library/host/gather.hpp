#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "base/host_array.hpp"
#include "base/parallel.hpp"

namespace clsort {

/// Elements that lie so many bytes apart, or else follow each other.
struct Strided {
    Strided(const std::byte* start, std::optional<std::ptrdiff_t> step = {}) : first{start}, stride{step} {}

    const std::byte* first;
    std::optional<std::ptrdiff_t> stride;
};

/// to[i] = from[index_at(i)] for each i of [begin, end), for elements of any size. The arrays lie apart.
template <class IndexAt>
void gather_elements(Strided from, std::byte* to, unsigned bytes, std::uint64_t begin, std::uint64_t end,
                     IndexAt index_at) {
    const auto move = [=, stride = from.stride.value_or(bytes)](std::size_t size) {
#pragma GCC unroll 4
        for (std::uint64_t i = begin; i < end; ++i) {
            std::memcpy(to + i * size, from.first + static_cast<std::ptrdiff_t>(index_at(i)) * stride, size);
        }
    };
    // A copy of a known size is one instruction.
    if (is_machine_word(bytes)) {
        with_unsigned(bytes, [&](auto word) { move(sizeof word); });
    } else {
        bytes == 16 ? move(16) : move(bytes);
    }
}

inline void gather_elements(const std::byte* from, std::byte* to, unsigned bytes,
                            std::span<const std::uint32_t> positions) {
    gather_elements(from, to, bytes, 0, positions.size(), [positions](std::uint64_t i) { return positions[i]; });
}

/// The same by an array of unsigned indices. One that is above `last` counts as that. Returns whether none was.
inline bool gather_by_indices(Strided from, std::uint64_t last, std::byte* to, unsigned bytes, const std::byte* indices,
                              unsigned index_bytes, std::uint64_t count) {
    std::atomic<bool> in_range = true;
    parallel_ranges(count, count > 2 * light_grain ? light_grain : count, [&](std::uint64_t begin, std::uint64_t end) {
        const auto gather_by = [&](auto stored) {
            gather_elements(from, to, bytes, begin, end, [&in_range, indices, last](std::uint64_t i) {
                const std::uint64_t index = load_element(indices, sizeof stored, i);
                if (index > last) [[unlikely]] {
                    in_range.store(false, std::memory_order_relaxed);
                    return last;
                }
                return index;
            });
        };
        index_bytes == 4 ? gather_by(std::uint32_t{}) : gather_by(std::uint64_t{});
    });
    return in_range;
}

}  // namespace clsort
