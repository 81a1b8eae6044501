#include "sorts/classic/host_networks.hpp"

#include <bit>
#include <limits>
#include <vector>

namespace clsort {
namespace {

template <class Rank>
void order_pair(Rank& low, Rank& high) {
    const Rank a = low;
    const Rank b = high;
    low = a < b ? a : b;
    high = a < b ? b : a;
}

template <class Rank>
void bitonic(std::vector<Rank>& ranks) {
    ranks.resize(std::bit_ceil(ranks.size()), std::numeric_limits<Rank>::max());
    for (std::size_t block = 2; block <= ranks.size(); block *= 2) {
        for (std::size_t distance = block / 2; distance > 0; distance /= 2) {
            for (std::size_t pair = 0; pair < ranks.size() / 2; ++pair) {
                const std::size_t left = 2 * pair - (pair & (distance - 1));
                const std::size_t turn = (left & block) != 0 ? distance : 0;
                order_pair(ranks[left + turn], ranks[left + distance - turn]);
            }
        }
    }
}

template <class Rank>
void odd_even(std::vector<Rank>& ranks) {
    for (std::size_t phase = 0; phase < ranks.size(); ++phase) {
        for (std::size_t left = phase % 2; left + 1 < ranks.size(); left += 2) {
            order_pair(ranks[left], ranks[left + 1]);
        }
    }
}

template <class Rank>
void sort_ranks(const Request& request, std::byte* keys, void (*network)(std::vector<Rank>&)) {
    const KeyOrder order = request.order();
    std::vector<Rank> ranks(request.count);
    for (std::size_t i = 0; i < request.count; ++i) {
        ranks[i] = static_cast<Rank>(order.rank(load_element(keys, request.type.bytes, i)));
    }
    network(ranks);
    for (std::size_t i = 0; i < request.count; ++i) {
        store_element(keys, request.type.bytes, i, order.key(ranks[i]));
    }
}

}  // namespace

void host_bitonic_sort(const Request& request, std::byte* keys) {
    request.type.bytes == 8 ? sort_ranks<std::uint64_t>(request, keys, bitonic)
                            : sort_ranks<std::uint32_t>(request, keys, bitonic);
}

void host_odd_even_sort(const Request& request, std::byte* keys) {
    request.type.bytes == 8 ? sort_ranks<std::uint64_t>(request, keys, odd_even)
                            : sort_ranks<std::uint32_t>(request, keys, odd_even);
}

}  // namespace clsort
