#include "files/key_sorter.hpp"

#include <numeric>
#include <vector>

namespace clsort {

void PlainSorter::sort(const KeyRange& range, Words values) {
    HostArray order{range.count, sizeof(std::uint64_t)};
    find_order(range, order);
    put_in_order(range, values, order);
}

void put_in_order(const KeyRange& range, Words values, const HostArray& order) {
    for (const Words array : {Words{range.keys, range.type.bytes}, values}) {
        const std::vector before(array.data, array.data + range.count * array.bytes);
        for (std::uint64_t place = 0; place < range.count && array.bytes > 0; ++place) {
            store_element(array.data, array.bytes, place, load_element(before.data(), array.bytes, order[place]));
        }
    }
}

void PlainSorter::find_order(const KeyRange& range, HostArray& order) {
    std::vector<std::uint64_t> indices(range.count);
    std::iota(indices.begin(), indices.end(), 0);
    const auto code = [&, key_order = KeyOrder{range.type, range.descending}](std::uint64_t index) {
        return key_order.code(load_element(range.keys, range.type.bytes, index));
    };
    const std::uint64_t length = range.row_length > 0 ? range.row_length : range.count;
    for (std::uint64_t row = 0; row < range.count; row += length) {
        std::ranges::stable_sort(std::span{indices}.subspan(row, length), {}, code);
    }
    for (std::uint64_t place = 0; place < order.size(); ++place) {
        order.set(place, indices[place]);
    }
}

}  // namespace clsort
