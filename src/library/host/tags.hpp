#pragma once

#include <cstdint>
#include <span>

#include "base/host_array.hpp"
#include "host/vectors/vectorised.hpp"

namespace clsort {

/// What travels with the keys: words of 4 or 8 bytes, at any address.
struct Tags {
    const std::byte* from;  ///< Null for each key's position, counted from `base`.
    std::byte* to;
    unsigned bytes;
    std::uint64_t base = 0;

    /// Stores some from this place on, each above the base.
    template <class Tag>
    void write(std::uint64_t place, std::span<const Tag> tags) const {
        const auto write_as = [=, first = base, room = to + place * bytes](auto stored) {
            vectorised([=] {
                for (std::size_t i = 0; i < tags.size(); ++i) {
                    store_element(room, sizeof stored, i, first + tags[i]);
                }
            });
        };
        bytes == 4 ? write_as(std::uint32_t{}) : write_as(std::uint64_t{});
    }
};

}  // namespace clsort
