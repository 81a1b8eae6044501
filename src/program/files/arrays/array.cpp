// Unless an array's lines along the axis are rows already, each block of it is transposed, so that they are.
#include "files/arrays/array.hpp"

#include <numeric>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "os/intrinsics.hpp"

namespace clsort {
namespace {

template <class Change>
void change_each(std::span<std::byte> keys, unsigned bytes, Change change) {
    parallel_chunks(keys.size() / bytes, light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t i = begin; i < end; ++i) {
            store_element(keys.data(), bytes, i, change(load_element(keys.data(), bytes, i)));
        }
    });
}

void swap_if_big_endian(const ArrayLayout& layout, std::span<std::byte> keys) {
    if (const unsigned bytes = layout.type.bytes; layout.big_endian && bytes > 1) {
        change_each(keys, bytes, [bytes](std::uint64_t key) { return os::swap_bytes(key) >> (64 - 8 * bytes); });
    }
}

/// Replaces each key by the one that has the same code in another order.
void translate(KeyType type, KeyOrder from, KeyOrder to, std::span<std::byte> keys) {
    change_each(keys, type.bytes, [=](std::uint64_t key) { return to.key(from.code(key)); });
}

/// Sets to[block][a][b] to element(block, a, b), in tiles that suit a transposition.
template <class Element>
HostArray fill_blocks(std::uint64_t blocks, std::uint64_t rows, std::uint64_t columns, unsigned bytes,
                      Element element) {
    constexpr std::uint64_t tile_size = 1024;
    const std::uint64_t high = std::min(rows, std::max<std::uint64_t>(32, tile_size / columns));
    const std::uint64_t wide = std::min(columns, tile_size / high);
    const std::uint64_t across = ceil_div(columns, wide);
    const std::uint64_t tiles = ceil_div(rows, high) * across;
    HostArray to{blocks * rows * columns, bytes};
    parallel_chunks(blocks * tiles, light_grain / (high * wide), [&](std::uint64_t begin, std::uint64_t end) {
        for (std::uint64_t tile = begin; tile < end; ++tile) {
            const std::uint64_t block = tile / tiles;
            const std::uint64_t top = tile % tiles / across * high;
            const std::uint64_t left = tile % across * wide;
            for (std::uint64_t a = top; a < std::min(top + high, rows); ++a) {
                for (std::uint64_t b = left; b < std::min(left + wide, columns); ++b) {
                    to.set((block * rows + a) * columns + b, element(block, a, b));
                }
            }
        }
    });
    return to;
}

void replace_data(Array& array, HostArray data) {
    array.memory = std::move(data);
    array.data = array.memory.span();
}

}  // namespace

std::size_t resolve_axis(const ArrayLayout& layout, std::int64_t axis) {
    const auto dimensions = static_cast<std::int64_t>(layout.shape.size());
    if (dimensions == 0) {
        throw Failure{Fault::usage, "it holds one number with no dimensions, so there is no axis to sort along"};
    }
    if (axis < -dimensions || axis >= dimensions) {
        throw Failure{Fault::usage, "there is no axis {}: this array's run from 0 to {}, or from {} to -1", axis,
                      dimensions - 1, -dimensions};
    }
    return static_cast<std::size_t>(axis < 0 ? axis + dimensions : axis);
}

Lines lines_along(const ArrayLayout& layout, std::size_t axis) {
    const auto at = layout.shape.begin() + static_cast<std::ptrdiff_t>(axis);
    const std::uint64_t before = std::accumulate(layout.shape.begin(), at, std::uint64_t{1}, std::multiplies{});
    const std::uint64_t after = std::accumulate(at + 1, layout.shape.end(), std::uint64_t{1}, std::multiplies{});
    return layout.fortran_order ? Lines{after, *at, before} : Lines{before, *at, after};
}

// NaT is the least integer, and subtracting one carries it round to the top.
void from_stored(const ArrayLayout& layout, bool descending, std::span<std::byte> keys) {
    const KeyType type = layout.type;
    swap_if_big_endian(layout, keys);
    if (layout.has_nat() && !descending) {
        change_each(keys, type.bytes, [](std::uint64_t key) { return key - 1; });
    } else if (type.is_float() && descending) {
        translate(type, {type, true, FloatOrder::nans_last}, {type, true}, keys);
    } else if (layout.code == "b1") {
        change_each(keys, 1, [](std::uint64_t key) { return key != 0 ? 1 : 0; });
    }
}

void to_stored(const ArrayLayout& layout, bool descending, std::span<std::byte> keys) {
    const KeyType type = layout.type;
    if (layout.has_nat() && !descending) {
        change_each(keys, type.bytes, [](std::uint64_t key) { return key + 1; });
    } else if (type.is_float() && descending) {
        translate(type, {type, true}, {type, true, FloatOrder::nans_last}, keys);
    }
    swap_if_big_endian(layout, keys);
}

Array sort_array(Array array, std::size_t axis, const SortOptions& wanted, KeySorter& sorter) {
    const ArrayLayout given = array.layout;
    const Lines lines = lines_along(given, axis);
    const std::uint64_t outer = lines.outer;
    const std::uint64_t length = lines.length;
    const std::uint64_t inner = lines.inner;
    const std::uint64_t kept = array.layout.shape[axis] = std::min(length, wanted.top);
    array.layout.type = wanted.argsort ? i64 : given.type;
    array.layout.big_endian = given.big_endian && !wanted.argsort;
    array.layout.code = wanted.argsort ? "" : given.code;
    if (array.layout.count() == 0) {
        return {array.layout, {}};
    }

    from_stored(given, wanted.descending, array.data);
    if (inner > 1) {
        replace_data(array, fill_blocks(outer, inner, length, given.type.bytes, [&](auto block, auto line, auto step) {
                         return load_element(array.data.data(), given.type.bytes,
                                             (block * length + step) * inner + line);
                     }));
    }
    const KeyRange range{given.type, array.data.data(), given.count(), wanted.descending, length};
    const bool selects = range.count == length && kept < length;
    HostArray order{selects ? kept : (wanted.argsort ? range.count : 0), index_bytes(range.count)};
    order.size() > 0 ? sorter.find_order(range, order) : sorter.sort(range, {});
    if (selects) {
        replace_data(array, fill_blocks(1, 1, kept, array.layout.type.bytes, [&](auto, auto, auto place) {
                         return wanted.argsort ? order[place]
                                               : load_element(range.keys, given.type.bytes, order[place]);
                     }));
    } else if (wanted.argsort || inner > 1 || kept < length) {
        const std::byte* sorted = wanted.argsort ? order.data() : range.keys;
        const unsigned bytes = wanted.argsort ? order.element_bytes() : given.type.bytes;
        replace_data(array,
                     fill_blocks(outer, kept, inner, array.layout.type.bytes, [&](auto block, auto step, auto line) {
                         const std::uint64_t start = (block * inner + line) * length;
                         return load_element(sorted, bytes, start + step) - (wanted.argsort ? start : 0);
                     }));
    }
    to_stored(array.layout, wanted.descending, array.data);
    return array;
}

}  // namespace clsort
