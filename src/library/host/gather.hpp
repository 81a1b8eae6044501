#pragma once

#include <cstdint>
#include <cstring>

#include "base/host_array.hpp"

namespace clsort {

/// to[i] = from[index_at(i)] for each i of [begin, end), for elements of any size. The arrays lie apart.
template <class IndexAt>
void gather_elements(const std::byte* from, std::byte* to, unsigned bytes, std::uint64_t begin, std::uint64_t end,
                     IndexAt index_at) {
    const auto move = [=](std::size_t size) {
        for (std::uint64_t i = begin; i < end; ++i) {
            std::memcpy(to + i * size, from + index_at(i) * size, size);
        }
    };
    // A copy of a known size is one instruction.
    if (is_machine_word(bytes)) {
        with_unsigned(bytes, [&](auto word) { move(sizeof word); });
    } else {
        bytes == 16 ? move(16) : move(bytes);
    }
}

}  // namespace clsort
