#include "host/ordering.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "host/vectors/words.hpp"

namespace clsort {

Ordering::Ordering(std::vector<KeyColumn> columns, std::uint64_t longest)
    : columns_{std::move(columns)}, tickets_{longest, sizeof(std::uint64_t)}, spare_{longest, sizeof(std::uint64_t)} {}

std::span<const std::uint64_t> Ordering::of(std::uint64_t begin, std::uint64_t count) {
    const std::span tickets{tickets_.as<std::uint64_t>(), count};
    std::iota(tickets.begin(), tickets.end(), std::uint64_t{0});
    if (count > 1) {
        begin_ = begin;
        position_bits_ = static_cast<unsigned>(std::bit_width(count - 1));
        refine(tickets, 0);
        for (std::uint64_t& ticket : tickets) {
            ticket &= (std::uint64_t{1} << position_bits_) - 1;
        }
    }
    return tickets;
}

// NOLINTNEXTLINE(misc-no-recursion): each call settles 16 bits or more, or a column.
void Ordering::refine(std::span<std::uint64_t> tickets, std::size_t column) {
    const unsigned low_bits = position_bits_;
    const std::uint64_t position = (std::uint64_t{1} << low_bits) - 1;
    auto* const codes = spare_.as<std::uint64_t>();
    std::uint64_t least = ~std::uint64_t{0};
    std::uint64_t most = 0;
    with_unsigned(columns_[column].type.bytes,
                  [&, keys = columns_[column].keys, order = columns_[column].order(), begin = begin_](auto key) {
                      for (std::size_t i = 0; i < tickets.size(); ++i) {
                          codes[i] = order.code(load_element(keys, sizeof key, begin + (tickets[i] & position)));
                          least = std::min(least, codes[i]);
                          most = std::max(most, codes[i]);
                      }
                  });
    const unsigned dropped = std::max(static_cast<unsigned>(std::bit_width(most - least)) + low_bits, 64U) - 64;
    for (std::size_t i = 0; i < tickets.size(); ++i) {
        tickets[i] = (codes[i] - least) >> dropped << low_bits | (tickets[i] & position);
    }
    best_sorts_for(tickets.size()).sort(tickets.data(), tickets.size());

    const std::size_t next = dropped > 0 ? column : column + 1;
    for (std::size_t first = 0, end = 1; next < columns_.size() && first < tickets.size(); first = end++) {
        while (end < tickets.size() && (tickets[end] ^ tickets[first]) <= position) {
            ++end;
        }
        if (end - first > 1) {
            refine(tickets.subspan(first, end - first), next);
        }
    }
}

}  // namespace clsort
