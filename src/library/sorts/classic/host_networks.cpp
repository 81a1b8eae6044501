#include "sorts/classic/host_networks.hpp"

#include <bit>
#include <limits>
#include <vector>

namespace clsort {
namespace {

template <class Code>
void order_pair(Code& low, Code& high) {
    const Code a = low;
    const Code b = high;
    low = a < b ? a : b;
    high = a < b ? b : a;
}

template <class Code>
void bitonic(std::vector<Code>& codes) {
    codes.resize(std::bit_ceil(codes.size()), std::numeric_limits<Code>::max());
    for (std::size_t block = 2; block <= codes.size(); block *= 2) {
        for (std::size_t distance = block / 2; distance > 0; distance /= 2) {
            for (std::size_t pair = 0; pair < codes.size() / 2; ++pair) {
                const std::size_t left = 2 * pair - (pair & (distance - 1));
                const std::size_t turn = (left & block) != 0 ? distance : 0;
                order_pair(codes[left + turn], codes[left + distance - turn]);
            }
        }
    }
}

template <class Code>
void odd_even(std::vector<Code>& codes) {
    for (std::size_t phase = 0; phase < codes.size(); ++phase) {
        for (std::size_t left = phase % 2; left + 1 < codes.size(); left += 2) {
            order_pair(codes[left], codes[left + 1]);
        }
    }
}

template <class Code>
void sort_codes(const Request& request, std::byte* keys, void (*network)(std::vector<Code>&)) {
    const KeyOrder order = request.order();
    std::vector<Code> codes(request.count);
    for (std::size_t i = 0; i < request.count; ++i) {
        codes[i] = static_cast<Code>(order.code(load_element(keys, request.type.bytes, i)));
    }
    network(codes);
    for (std::size_t i = 0; i < request.count; ++i) {
        store_element(keys, request.type.bytes, i, order.key(codes[i]));
    }
}

}  // namespace

void host_bitonic_sort(const Request& request, std::byte* keys) {
    request.type.bytes == 8 ? sort_codes<std::uint64_t>(request, keys, bitonic)
                            : sort_codes<std::uint32_t>(request, keys, bitonic);
}

void host_odd_even_sort(const Request& request, std::byte* keys) {
    request.type.bytes == 8 ? sort_codes<std::uint64_t>(request, keys, odd_even)
                            : sort_codes<std::uint32_t>(request, keys, odd_even);
}

}  // namespace clsort
