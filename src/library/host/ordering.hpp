#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/host_array.hpp"
#include "host/column.hpp"

namespace clsort {

/// Finds stable orders on the calling thread. It sorts tickets: words that hold as many of a key's leading bits as fit
/// above its position. Tickets that tie are made again from the bits that follow, or from the next column.
class Ordering {
public:
    /// For ranges of up to `longest` keys. Each column orders what those before it leave tied.
    Ordering(std::vector<KeyColumn> columns, std::uint64_t longest);

    /// The positions of these keys, counted from `begin`, in sorted order. They last until the next call.
    std::span<const std::uint64_t> of(std::uint64_t begin, std::uint64_t count);

private:
    void refine(std::span<std::uint64_t> tickets, std::size_t column);

    std::vector<KeyColumn> columns_;
    HostArray tickets_, spare_;
    std::uint64_t begin_ = 0;
    unsigned position_bits_ = 0;
};

}  // namespace clsort
