#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "base/host_array.hpp"
#include "base/parallel.hpp"
#include "os/intrinsics.hpp"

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
    const auto source = [=, stride = from.stride.value_or(bytes)](std::uint64_t i) {
        return from.first + static_cast<std::ptrdiff_t>(index_at(i)) * stride;
    };
    // A copy of a known size is one instruction.
    if (is_machine_word(bytes)) {
        with_unsigned(bytes, [=](auto word) {
#pragma GCC unroll 4
            for (std::uint64_t i = begin; i < end; ++i) {
                std::memcpy(to + i * sizeof word, source(i), sizeof word);
            }
        });
        return;
    }
    // Any other element goes in pieces of a known size, of which the last may overlap the one before.
    const auto move_in = [=](auto piece) {
        constexpr std::uint64_t ahead = 32;
        const bool is_large = (end - begin) * bytes > 1 << 17;
        for (std::uint64_t i = begin; i < end; ++i) {
            if (is_large && i + ahead < end) {
                os::prefetch(source(i + ahead), 0, bytes - 1);
                os::prefetch(source(i + ahead), bytes - 1);
            }
            const std::byte* const element = source(i);
            for (std::size_t at = 0; at + sizeof piece < bytes; at += sizeof piece) {
                std::memcpy(to + i * bytes + at, element + at, sizeof piece);
            }
            std::memcpy(to + (i + 1) * bytes - sizeof piece, element + bytes - sizeof piece, sizeof piece);
        }
    };
    bytes >= 16 ? move_in(std::array<std::byte, 16>{}) : (bytes > 4 ? move_in(std::uint32_t{}) : move_in(std::byte{}));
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
