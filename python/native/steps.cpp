// Direct gathers, searches and scans.
#include <utility>
#include <vector>

#include "host/code_range.hpp"
#include "host/gather.hpp"
#include "jobs/scan/scan.hpp"
#include "jobs/search/search.hpp"
#include "native/direct.hpp"
#include "native/kernels.hpp"

namespace clsort::python {
namespace {

bool holds_indices(const NdArray& array) {
    return (array.dtype.kind == 'i' || array.dtype.kind == 'u') && array.dtype.bytes >= 4 && !array.dtype.swapped;
}

/// Nothing if an index is out of range.
std::optional<NdArray> gathered(const NdArray& given, const NdArray& order) {
    if (!holds_indices(order) || given.shape.empty() || given.size == 0 || given.dtype.has_objects) {
        return std::nullopt;
    }
    const std::uint64_t sources = given.shape.front();
    const std::uint64_t bytes = given.dtype.bytes * (given.shape.size() > 1 ? given.size / sources : 1);
    if (bytes == 0 || bytes >> 31 != 0) {
        return std::nullopt;
    }
    std::vector<Step> shape;
    if (given.shape.size() > 1) {
        shape.assign(order.shape.begin(), order.shape.end());
        shape.insert(shape.end(), given.shape.begin() + 1, given.shape.end());
    }
    // Many scattered reads find a dense copy in the cache more often.
    const bool is_dense = given.shape.size() > 1 || order.size > sources / 2;
    const NdArray values = is_dense ? given.dense_as(given.dtype) : given;
    const Step stride = is_dense ? static_cast<Step>(bytes) : given.strides.front();
    const NdArray indices = order.dense_as(order.dtype);
    const NdArray result = NdArray::empty(shape.empty() ? std::span<const Step>{order.shape} : shape, given.dtype);
    // A negative index must not pass for a large one.
    const std::uint64_t last = std::min(sources - 1, order.dtype.keys->mask() >> (order.dtype.kind == 'i' ? 1 : 0));
    bool in_range = true;
    run_directly(result.size, [&] {
        in_range = gather_by_indices({values.data, stride}, last, result.data, static_cast<unsigned>(bytes),
                                     indices.data, indices.dtype.keys->bytes, indices.size);
    });
    return in_range ? std::optional{result} : std::nullopt;
}

nb::object gather(nb::handle a, nb::handle indices) {
    const auto values = NdArray::of_plain(a);
    const auto order = NdArray::of_plain(indices);
    const auto result = values && order ? gathered(*values, *order) : std::nullopt;
    return result ? result->object : nb::none();
}

/// Whether each of its numbers is one of that dtype. It may look at them only if that `pays`.
bool fits_exactly(const NdArray& array, const Dtype& to, bool pays) {
    const Dtype& from = array.dtype;
    const auto digits = [](const Dtype& each) {
        return each.kind == 'b'
                   ? 1
                   : (each.kind == 'f' ? each.keys->mantissa_bits + 1 : each.keys->bits() - (each.kind == 'i'));
    };
    const auto rank = [](char kind) { return std::string_view{"buif"}.find(kind); };
    if (rank(to.kind) >= 4 || rank(from.kind) > rank(to.kind)) {
        return false;
    }
    if (digits(from) <= digits(to) || !from.is_integer() || to.kind != 'f' || !pays) {
        return digits(from) <= digits(to);
    }
    // Wide integers are mostly small.
    const NdArray dense = array.dense_as(from.native());
    const KeyColumn column{dense.data, *from.keys};
    Extremes<std::uint64_t> range;
    run_directly(dense.size,
                 [&] { range = range_of_codes(column, dense.size, cores_for(dense.size, 4 * light_grain)); });
    const std::uint64_t zero = column.order().code(0);
    return std::max(zero - std::min(zero, range.least), std::max(zero, range.most) - zero) >> digits(to) == 0;
}

kernels::uchar* as_bytes(const NdArray& array) {
    return reinterpret_cast<kernels::uchar*>(array.data);
}

/// Reads the keys where they lie. Returns false if it meets an index of the sorter that is out of range.
bool bisect(const NdArray& keys, const std::optional<NdArray>& sorter, const NdArray& queries, const NdArray& places,
            const kernels::Fitting& way) {
    using kernels::Long;
    const auto layout = [](const NdArray& array) {
        return kernels::Layout{kernels::format_code(array.dtype), array.strides.front(), array.dtype.swapped};
    };
    const auto count = static_cast<Long>(keys.size);
    const kernels::Bisection plan{
        layout(keys), sorter ? layout(*sorter) : kernels::Layout{}, count, count, way.descending, way.right};
    Long bad = 0;
    run_directly(queries.size, [&] {
        kernels::bisect(static_cast<Long>(queries.size), &plan.keys.format, 0, as_bytes(keys), 0,
                        as_bytes(sorter ? *sorter : keys), 0, as_bytes(queries), 0,
                        reinterpret_cast<Long*>(places.data), 0, &bad, 0);
    });
    return bad == 0;
}

/// The queries have the keys' dtype, in any layout and byte order.
void search_lines(const NdArray& keys, const NdArray& queries, const NdArray& places, const kernels::Fitting& way) {
    auto sorted = Lines::of(keys, nb::none(), way.descending != 0);
    auto wanted = Lines::of(queries.shape.empty() ? queries.flat() : queries, nb::none(), way.descending != 0);
    Lines::shift_alike(*sorted, *wanted);
    Request request = sorted->request(job::Search{queries.size, way.right != 0}, 1);
    request.value_bytes = sizeof(kernels::Long);
    run_directly(queries.size, [&] {
        const LaidOut among{*sorted};
        const LaidOut sought{*wanted};
        search_on_host(request, {.keys = among.data, .values = places.data, .queries = sought.data});
    });
}

/// Gives the keys and the queries one dtype, in which each query keeps its place. It may also mark those whose place is
/// an end of the keys instead.
std::optional<NdArray> match_dtypes(NdArray& keys, NdArray& queries, const kernels::Fitting& way, bool few) {
    if (way.queries == way.keys) {
        return std::nullopt;
    }
    if (fits_exactly(queries, keys.dtype, queries.size > 32)) {
        queries = queries.dense_as(keys.dtype.native());
        return std::nullopt;
    }
    if (!few && fits_exactly(keys, queries.dtype, queries.size > 32)) {
        keys = keys.dense_as(queries.dtype.native());
        return std::nullopt;
    }
    const NdArray own = queries.dense_as(queries.dtype.native());
    queries = NdArray::empty(own.shape, keys.dtype.native());
    NdArray beyond = NdArray::empty(own.size, Dtype{'b', 1});
    run_directly(own.size, [&] {
        parallel_ranges(own.size, light_grain / 4, [&](std::uint64_t begin, std::uint64_t end) {
            kernels::fit(static_cast<kernels::Long>(end - begin), &way.queries, 0, as_bytes(own),
                         begin * own.dtype.bytes, as_bytes(queries), begin * keys.dtype.bytes, as_bytes(beyond), begin);
        });
    });
    return beyond;
}

nb::object searchsorted(nb::handle given_keys, nb::handle given_queries, nb::handle side, nb::handle given_sorter,
                        nb::handle descending) {
    auto plain_keys = NdArray::of_plain(given_keys);
    if (!plain_keys || !is_among(side, {"left", "right"})) {
        return nb::none();
    }
    NdArray& keys = *plain_keys;
    auto queries = NdArray::of_plain(given_queries);
    auto sorter = given_sorter.is_none() ? std::nullopt : NdArray::of_plain(given_sorter);
    if (!queries || keys.shape.size() != 1 || keys.size == 0 || queries->size == 0 || queries->shape.size() > 4 ||
        keys.dtype.keys == nullptr || queries->dtype.keys == nullptr ||
        !(given_sorter.is_none() ||
          (sorter && holds_indices(*sorter) && std::ranges::equal(sorter->shape, keys.shape)))) {
        return nb::none();
    }
    if ((keys.dtype.is_time() || queries->dtype.is_time()) && !keys.dtype.native().equals(queries->dtype.native()) &&
        !(queries = queries->times_as(keys.dtype.native()))) {
        return nb::none();
    }
    const kernels::Fitting way{kernels::format_code(queries->dtype), kernels::format_code(keys.dtype),
                               is_true(descending) ? 1 : 0, is_among(side, {"right"}) ? 1 : 0};
    // From one query for so many keys on, it is quicker to lay the keys out.
    const bool few = queries->size <= 4 + keys.size / 64;
    if (sorter && !few) {
        const auto in_order = gathered(keys, *std::exchange(sorter, std::nullopt));
        if (!in_order) {
            return nb::none();
        }
        keys = *in_order;
    }
    const std::optional<NdArray> beyond = match_dtypes(keys, *queries, way, few);
    const NdArray places = NdArray::empty(queries->shape, Dtype{'i', sizeof(kernels::Long)});
    const bool needs_look = keys.dtype.is_time() || keys.dtype.kind == 'b' || keys.dtype.swapped ||
                            std::cmp_not_equal(keys.strides.front(), keys.dtype.bytes);
    if (!few || !(sorter || needs_look || queries->size == 1)) {
        search_lines(keys, *queries, places, way);
    } else if (!bisect(keys, sorter, queries->dense_as(keys.dtype.native()), places, way)) {
        return nb::none();
    }
    for (std::uint64_t i = 0; beyond && i < places.size; ++i) {
        if (as_bytes(*beyond)[i] != 0) {
            store_element(places.data, sizeof(kernels::Long), i, way.right != 0 ? 0 : keys.size);
        }
    }
    return places.or_scalar();
}

nb::object dense_starts(nb::handle given, nb::handle given_size) {
    const Keys line{given, false};
    const std::optional<Lines>& lines = line.lines;
    const std::uint64_t size = as_integer(given_size).value_or(-1);
    if (!lines || !line.array->dtype.is_integer() || size >> 48 != 0) {
        return nb::none();
    }
    const NdArray starts = NdArray::empty(size + 1, index_dtype());
    Request request = lines->request(job::Starts{size + 1}, 1);
    request.value_bytes = sizeof(Step);
    run_directly(lines->length + size, [&] {
        const LaidOut keys{*lines};
        search_on_host(request, {keys.data, starts.data});
    });
    return starts.object;
}

nb::object scan(nb::handle given, nb::handle sum_dtype, nb::handle result_dtype, nb::handle inclusive) {
    const NdArray array{given};
    if (array.shape.size() != 1) {
        return nb::none();
    }
    const Dtype dtype{sum_dtype};
    const NdArray numbers = array.dense_as(dtype);
    const NdArray sums = numbers.data == array.data ? NdArray::empty(array.size, dtype) : numbers;
    const NdArray total = NdArray::empty(1, dtype);
    const Request request{
        .type = *dtype.keys, .count = array.size, .job = job::Scan{is_true(inclusive)}, .apart = true};
    run_directly(array.size,
                 [&] { scan_on_host(request, {.keys = numbers.data, .out_keys = sums.data, .total = total.data}); });
    const Dtype wanted{result_dtype};
    return nb::make_tuple(sums.dense_as(wanted).object, total.dense_as(wanted).object);
}

}  // namespace

void bind_steps(nb::module_& module) {
    bind_direct(module, "gather", gather);
    bind_direct(module, "searchsorted", searchsorted);
    bind_direct(module, "dense_starts", dense_starts);
    bind_direct(module, "scan", scan);
}

}  // namespace clsort::python
