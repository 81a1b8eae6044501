#include "native/lines.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "host/vectors/vectorised.hpp"
#include "native/shared_time.hpp"

namespace clsort::python {
namespace {

/// A bit for each axis that is named. 0 if any is named twice, or is no axis.
unsigned named_axes(nb::handle axes, std::size_t dimensions) {
    const auto bit_of = [size = static_cast<long long>(dimensions)](nb::handle axis) -> unsigned {
        const long long number = as_integer(axis).value_or(size);
        return -size <= number && number < size ? 1U << (number + size) % size : 0;
    };
    if (axes.is_none()) {
        return (1U << dimensions) - 1;
    }
    if (!nb::isinstance<nb::tuple>(axes)) {
        return bit_of(axes);
    }
    unsigned named = 0;
    for (const nb::handle axis : axes) {
        if ((bit_of(axis) & ~named) == 0) {
            return 0;
        }
        named |= bit_of(axis);
    }
    return named;
}

template <class Stored, class Test>
bool any_element(const std::byte* elements, std::uint64_t count, Test passes) {
    const SharedTime shared{count};
    return vectorised([=] {
        Stored any = 0;
        for (std::uint64_t i = 0; i < count; ++i) {
            any |= static_cast<Stored>(passes(Elements<Stored>{elements}[i]));
        }
        return any != 0;
    });
}

/// One of the two directions of a copy: how many steps, and how far each goes in the source and in the target.
struct Direction {
    std::uint64_t size;
    Step from, to;
};

template <std::size_t known_bytes>
void copy_plane(const std::byte* from, std::byte* to, std::size_t any_bytes, Direction outer, Direction inner) {
    const std::size_t bytes = known_bytes > 0 ? known_bytes : any_bytes;
    constexpr auto unit = static_cast<Step>(known_bytes);
    // Where neighbours in one array lie far apart in the other, a tile touches only a few lines of the cache.
    const std::uint64_t tile = outer.size > 1 && std::abs(outer.from) < std::abs(inner.from) ? 32 : inner.size;
    for (std::uint64_t first = 0; first < inner.size; first += tile) {
        const auto size = static_cast<Step>(std::min(inner.size - first, tile));
        const std::byte* source = from + static_cast<Step>(first) * inner.from;
        std::byte* target = to + first * inner.to;
        for (std::uint64_t step = 0; step < outer.size; ++step, source += outer.from, target += outer.to) {
            const auto copy_line = [=](Step from_stride, Step to_stride) {
                for (Step i = 0; i < size; ++i) {
                    std::memcpy(target + i * to_stride, source + i * from_stride,
                                known_bytes > 0 ? known_bytes : bytes);
                }
            };
            if (inner.to == unit && inner.from == unit) {
                std::memcpy(target, source, size * bytes);
            } else if (inner.to == unit && inner.from == -unit) {
                vectorised([=] { copy_line(-unit, unit); });
            } else {
                copy_line(inner.from, inner.to);
            }
        }
    }
}

}  // namespace

Lines::Walk::Walk(const NdArray& array, const Axes& axes) {
    for (std::size_t i = 0; i < axes.count; ++i) {
        const Step size = array.shape[axes.numbers[i]];
        const Step step = array.strides[axes.numbers[i]];
        if (size > 1) {
            const bool joins = count > 0 && stride() == size * step;
            count += joins ? 0 : 1;
            sizes[count - 1] = joins ? sizes[count - 1] * size : size;
            strides[count - 1] = step;
        }
    }
}

Step Lines::Walk::offset(std::uint64_t index) const {
    Step sum = 0;
    for (std::size_t axis = count; axis > 1; --axis) {
        sum += static_cast<Step>(index % sizes[axis - 1]) * strides[axis - 1];
        index /= sizes[axis - 1];
    }
    return count > 0 ? sum + static_cast<Step>(index) * strides[0] : 0;
}

std::uint64_t Lines::Walk::even_from(std::uint64_t index) const {
    return count > 1 ? sizes[count - 1] - index % sizes[count - 1] : ~std::uint64_t{0};
}

Lines::Lines(const NdArray& array, const Axes& across, const Axes& along, bool flattens)
    : data{array.data},
      bytes{array.dtype.bytes},
      type{array.dtype.keys},
      across_{across},
      along_{along},
      row_walk_{array, across},
      key_walk_{array, along},
      flattens_{flattens} {
    std::ranges::copy(array.shape, shape_.begin());
    std::for_each_n(across.numbers.begin(), across.count, [&](unsigned axis) { rows *= shape_[axis]; });
    std::for_each_n(along.numbers.begin(), along.count, [&](unsigned axis) { length *= shape_[axis]; });
    const auto is_even = [](const Walk& walk, std::uint64_t stride) {
        return walk.count == 0 || (walk.count == 1 && walk.stride() == static_cast<Step>(stride));
    };
    is_dense_ = is_even(key_walk_, bytes) && is_even(row_walk_, length * bytes);
}

Lines::Lines(const NdArray& array, const Lines& leader)
    : Lines{array, leader.across_, leader.along_, leader.flattens_} {}

std::optional<Lines> Lines::of(const NdArray& array, nb::handle axes, bool descending, const Lines* leader) {
    const std::size_t dimensions = array.shape.size();
    const unsigned named = dimensions <= most_axes ? named_axes(axes, dimensions) : 0;
    if (named == 0 || array.size == 0 || array.dtype.keys == nullptr) {
        return std::nullopt;
    }
    if (leader != nullptr && !leader->has_shape(array.shape)) {
        return std::nullopt;
    }
    Axes across;
    Axes along;
    for (unsigned axis = 0; axis < static_cast<unsigned>(dimensions); ++axis) {
        Axes& own = (named >> axis & 1) != 0 ? along : across;
        std::size_t place = own.count++;
        const auto reach = [&](unsigned each) { return std::abs(array.strides[each]); };
        for (; &own == &across && place > 0 && reach(own.numbers[place - 1]) < reach(axis); --place) {
            own.numbers[place] = own.numbers[place - 1];
        }
        own.numbers[place] = static_cast<std::uint8_t>(axis);
    }
    Lines lines{array, leader != nullptr ? leader->across_ : across, along, axes.is_none()};
    lines.descending = descending;
    lines.conversion_.swaps = array.dtype.swapped;
    // Such keys are rare, so a look for them mostly spares a copy.
    const bool is_copied = lines.conversion_.swaps || !lines.is_dense_;
    const auto is_nat = [](std::uint64_t key) { return key == i64.sign(); };
    lines.conversion_.shifts = array.dtype.is_time() && !descending &&
                               (is_copied || any_element<std::uint64_t>(array.data, array.size, is_nat));
    lines.conversion_.clears_truths =
        array.dtype.kind == 'b' &&
        (is_copied || any_element<std::uint8_t>(array.data, array.size, [](std::uint8_t key) { return key & 0xFE; }));
    return lines;
}

std::optional<Lines> Lines::of_records(const NdArray& array, nb::handle axes) {
    NdArray first_bytes = array;
    first_bytes.dtype = Dtype{'u', 1};
    const std::optional<Lines> leader = of(first_bytes, axes, false);
    return leader ? std::optional<Lines>{std::in_place, array, *leader} : std::nullopt;
}

NdArray Lines::results(std::uint64_t each, const Dtype& dtype) const {
    if (flattens_ || across_.count == 0) {
        return NdArray::empty(each, dtype);
    }
    std::array<Step, most_axes> shape = shape_;
    std::array<Step, most_axes> strides;
    shape[along_.numbers[0]] = static_cast<Step>(each);
    strides[along_.numbers[0]] = static_cast<Step>(dtype.bytes);
    for (std::size_t i = across_.count, stride = each * dtype.bytes; i-- > 0; stride *= shape[across_.numbers[i]]) {
        strides[across_.numbers[i]] = static_cast<Step>(stride);
    }
    return NdArray::empty({shape.data(), across_.count + 1}, dtype, strides.data());
}

NdArray Lines::summaries(std::span<const Step> leading, bool keeps_axes, const Dtype& dtype) const {
    // An axis of the keys keeps a stride of 0, until it is dropped or gets any other.
    std::array<Step, most_axes> own{};
    auto stride = static_cast<Step>(dtype.bytes);
    for (std::size_t i = across_.count; i-- > 0; stride *= shape_[across_.numbers[i]]) {
        own[across_.numbers[i]] = stride;
    }
    std::vector<Step> shape{leading.begin(), leading.end()};
    std::vector<Step> strides(leading.size());
    for (std::size_t i = leading.size(); i-- > 0; stride *= leading[i]) {
        strides[i] = stride;
    }
    for (std::size_t axis = 0; axis < across_.count + along_.count; ++axis) {
        if (own[axis] != 0 || keeps_axes) {
            shape.push_back(own[axis] != 0 ? shape_[axis] : 1);
            strides.push_back(std::max(own[axis], static_cast<Step>(dtype.bytes)));
        }
    }
    return NdArray::empty(shape, dtype, strides.data());
}

/// `to` is for the first key of `row`.
void Lines::copy(std::uint64_t row, std::uint64_t last_row, std::uint64_t begin, std::uint64_t end,
                 std::byte* to) const {
    while (row < last_row) {
        const Direction down{std::min(last_row - row, row_walk_.even_from(row)), row_walk_.stride(),
                             static_cast<Step>(length * bytes)};
        for (std::uint64_t at = begin; at < end;) {
            const Direction along{std::min(end - at, key_walk_.even_from(at)), key_walk_.stride(),
                                  static_cast<Step>(bytes)};
            const bool by_columns = along.size < 8 && down.size > along.size;
            const auto copy_as = [&](auto known) {
                copy_plane<decltype(known)::value>(data + row_walk_.offset(row) + key_walk_.offset(at), to + at * bytes,
                                                   bytes, by_columns ? along : down, by_columns ? down : along);
            };
            if (bytes <= 8 && is_machine_word(static_cast<unsigned>(bytes))) {
                with_unsigned(static_cast<unsigned>(bytes),
                              [&](auto word) { copy_as(std::integral_constant<std::size_t, sizeof word>{}); });
            } else {
                copy_as(std::integral_constant<std::size_t, 0>{});
            }
            at += along.size;
        }
        row += down.size;
        to += down.size * down.to;
    }
}

void Lines::lay_out(std::uint64_t first_row, std::uint64_t count, std::byte* to) const {
    // Each piece is converted while it is in the cache.
    const std::uint64_t piece = count > 16384 ? 1 : 16384 / count;
    parallel_ranges(
        length, std::max<std::uint64_t>(2 * light_grain / count, 1), [&](std::uint64_t at, std::uint64_t last) {
            for (std::uint64_t end = 0; at < last; at = end) {
                end = conversion_.changes_keys() && length > 1024 ? std::min(at + piece, last) : last;
                copy(first_row, first_row + count, at, end, to);
                const bool is_whole = end - at == length;
                for (std::uint64_t row = 0; conversion_.changes_keys() && row < (is_whole ? 1 : count); ++row) {
                    conversion_.apply(to + (row * length + at) * bytes, bytes, is_whole ? count * length : end - at);
                }
            }
        });
}

void Lines::restore(std::byte* keys, std::uint64_t count, bool byte_order) const {
    const Conversion done{conversion_.swaps && byte_order, conversion_.shifts};
    parallel_chunks(done.changes_keys() ? count : 0, 2 * light_grain, [&](std::uint64_t begin, std::uint64_t end) {
        done.undo(keys + begin * bytes, bytes, end - begin);
    });
}

Request Lines::request(job::Parameters job, std::uint64_t count, FloatOrder floats) const {
    return {.type = *type,
            .count = count * length,
            .descending = descending,
            .job = job,
            .segments = {count > 1 ? length : 0},
            .floats = type->is_float() ? floats : FloatOrder::total,
            .local_indices = true};
}

void for_blocks(std::span<const Lines> arrays, std::uint64_t grain, std::byte* room,
                FunctionRef<void(std::uint64_t, std::uint64_t, Starts)> work) {
    const std::uint64_t rows = arrays.front().rows;
    const std::uint64_t length = arrays.front().length;
    using Scratch = SmallArray<std::byte, 4096>;
    const auto do_block = [&](std::uint64_t first, std::uint64_t count, Scratch& scratch) {
        const auto needs_scratch = [&](std::size_t i) { return !arrays[i].lie_ready() && (i > 0 || room == nullptr); };
        const auto size_of = [&](std::size_t i) { return ceil_div(count * length * arrays[i].bytes, 64) * 64; };
        std::uint64_t needed = 0;
        for (std::size_t i = 0; i < arrays.size(); ++i) {
            needed += needs_scratch(i) ? size_of(i) : 0;
        }
        std::byte* free = scratch.make(needed);
        const SmallArray<std::byte*, 8> starts{arrays.size()};
        const std::span keys{starts.data(), arrays.size()};
        for (std::size_t i = 0; i < arrays.size(); ++i) {
            const Lines& lines = arrays[i];
            keys[i] = needs_scratch(i) ? std::exchange(free, free + size_of(i))
                                       : (lines.lie_ready() ? lines.data : room) + first * length * lines.bytes;
            if (!lines.lie_ready()) {
                lines.lay_out(first, count, keys[i]);
            }
        }
        work(first, count, keys);
    };
    constexpr std::uint64_t usual_keys = 8192;
    if (rows == 1 || rows * length <= usual_keys) {
        Scratch scratch;
        do_block(0, rows, scratch);
        return;
    }
    // Rows that share lines of the cache are laid out together, if that leaves each thread some blocks.
    const unsigned threads = cores_for(rows * length, grain);
    const Lines& lead = arrays.front();
    const bool are_woven = std::abs(lead.row_walk_.stride()) < std::abs(lead.key_walk_.stride());
    const std::uint64_t together = are_woven ? std::min<std::uint64_t>(ceil_div(64, lead.bytes), rows) : 1;
    const bool takes_turns = length <= grain || rows >= std::uint64_t{4} * threads;
    const std::uint64_t fair = takes_turns && threads > 1 ? std::max<std::uint64_t>(rows / threads / 2, 1) : rows;
    const std::uint64_t step = std::max(usual_keys / length, std::min(together, fair));
    std::vector<Scratch> scratches(takes_turns ? threads : 1);
    parallel_claims(takes_turns ? threads : 1, ceil_div(rows, step), [&](unsigned worker, std::uint64_t block) {
        std::optional<WorkingAlone> alone;
        if (takes_turns) {
            alone.emplace();
        }
        do_block(block * step, std::min(rows - block * step, step), scratches[worker]);
    });
}

}  // namespace clsort::python
