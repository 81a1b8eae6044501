// Direct sorts and selections.
#include <algorithm>
#include <vector>

#include "host/stripes.hpp"
#include "jobs/common.hpp"
#include "jobs/on_host.hpp"
#include "jobs/sort/host.hpp"
#include "jobs/top/host.hpp"
#include "native/direct.hpp"

namespace clsort::python {
namespace {

/// Without ties the library is quicker, and its order differs from NumPy's only in how it breaks them.
FloatOrder untied_order(const Lines& lines) {
    return lines.descending ? FloatOrder::nans_last : FloatOrder::total;
}

/// With places, these two only partition.
void sort_lines(const Lines& lines, std::byte* sorted, FloatOrder floats, Places places) {
    Request all = lines.request(job::Sort{}, lines.rows, floats);
    run_directly(all.count, [&] {
        const auto sort_block = [&](std::uint64_t first, std::uint64_t rows, Starts keys) {
            std::byte* const to = sorted + first * lines.length * lines.bytes;
            Request request = lines.request(job::Sort{}, rows, floats);
            request.apart = to != keys[0];
            const HostPointers data{.keys = keys[0], .out_keys = to};
            places.empty() ? sort_on_host(request, data) : partition_on_host(request, data, places);
            lines.restore(to, request.count);
        };
        for_blocks({&lines, 1}, places.empty() ? sort_grain : selection_grain(all), sorted, sort_block);
    });
}

nb::object order_lines(std::span<const Lines> columns, Places places) {
    const Lines& lead = columns.front();
    const NdArray order = lead.results(lead.length, index_dtype());
    if (lead.length == 1) {
        run_directly(order.size, [&] { std::memset(order.data, 0, order.size * sizeof(Step)); });
        return order.object;
    }
    const auto order_block = [&](std::uint64_t first, std::uint64_t rows, Starts keys) {
        Request request = lead.request(job::Argsort{}, rows);
        request.value_bytes = sizeof(Step);
        const HostPointers data{.keys = keys[0], .values = order.data + first * lead.length * sizeof(Step)};
        if (columns.size() == 1) {
            places.empty() ? sort_on_host(request, data) : partition_on_host(request, data, places);
            return;
        }
        std::vector<KeyColumn> all;
        all.reserve(columns.size());
        for (const Lines& each : columns) {
            all.push_back({keys[all.size()], *each.type, each.descending, FloatOrder::numpy});
        }
        sort_on_host_by(all, request, data);
    };
    const std::uint64_t grain = places.empty() ? sort_grain : selection_grain(lead.request({}, lead.rows));
    run_directly(order.size, [&] { for_blocks(columns, grain, nullptr, order_block); });
    return order.object;
}

bool is_stable_kind(nb::handle kind) {
    return is_among(kind, {"stable", "mergesort"});
}

bool is_known_kind(nb::handle kind) {
    return kind.is_none() || is_stable_kind(kind) || is_among(kind, {"quicksort", "heapsort"});
}

nb::object sort(nb::handle a, nb::handle axis, nb::handle kind, nb::handle stable, nb::handle descending,
                nb::handle out) {
    const Keys keys{a, axis, descending};
    const auto& [array, lines] = keys;
    if (!keys || !is_known_kind(kind)) {
        return nb::none();
    }
    const bool can_stay = out.is(array->object) && lines->lie_ready() && array->is_writable() &&
                          (!axis.is_none() || array->shape.size() == 1);
    if (!out.is_none() && !can_stay) {
        return nb::none();
    }
    const NdArray sorted = can_stay ? *array : lines->results(lines->length, array->dtype);
    const bool keeps_ties = is_true(stable) || is_stable_kind(kind);
    sort_lines(*lines, sorted.data, keeps_ties ? FloatOrder::numpy : untied_order(*lines), {});
    return sorted.object;
}

nb::object argsort(nb::handle a, nb::handle axis, nb::handle kind, nb::handle /*stable*/, nb::handle descending) {
    const Keys keys{a, axis, descending};
    return keys && is_known_kind(kind) ? order_lines({&*keys.lines, 1}, {}) : nb::none();
}

/// The last array comes first. The directions are one truth, or a list.
nb::object lexsort(nb::handle given, nb::handle axis, nb::handle directions) {
    const auto table = is_listed(given) ? std::nullopt : NdArray::of_plain(given);
    const std::size_t count = is_listed(given) || (table && table->shape.size() > 1) ? nb::len(given) : 0;
    if (count == 0 || (is_listed(directions) && nb::len(directions) != count)) {
        return nb::none();
    }
    nb::list arrays;  // It keeps them alive.
    std::vector<Lines> columns;
    columns.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const nb::object direction = is_listed(directions) ? directions[count - 1 - i] : nb::borrow(directions);
        const Keys keys{nb::object{given[count - 1 - i]}, axis, direction, i > 0 ? columns.data() : nullptr};
        if (!keys) {
            return nb::none();
        }
        arrays.append(keys.array->object);
        columns.push_back(*keys.lines);
    }
    return order_lines(columns, {});
}

/// `kth` is a number, or a list of them.
template <bool indirect>
nb::object partition(nb::handle a, nb::handle kth, nb::handle axis, nb::handle descending) {
    const Keys keys{a, axis, descending};
    const std::optional<Lines>& lines = keys.lines;
    if (!keys) {
        return nb::none();
    }
    std::vector<std::uint64_t> places;
    const auto add = [&, size = static_cast<long long>(lines->length)](nb::handle each) {
        const long long place = as_integer(each).value_or(size);
        places.push_back(place < 0 ? place + size : place);
        return -size <= place && place < size;
    };
    if (!(PyList_CheckExact(kth.ptr()) && nb::len(kth) > 0 ? std::all_of(kth.begin(), kth.end(), add) : add(kth))) {
        return nb::none();
    }
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    if (indirect) {
        return order_lines({&*lines, 1}, places);
    }
    const NdArray parted = lines->results(lines->length, keys.array->dtype);
    sort_lines(*lines, parted.data, untied_order(*lines), places);
    return parted.object;
}

nb::object sort_pairs(nb::handle given_keys, nb::handle given_values, nb::handle axis, nb::handle descending) {
    const Keys keys{given_keys, axis, descending};
    const std::optional<Lines>& lines = keys.lines;
    const auto values = NdArray::of_plain(given_values);
    const std::size_t bytes = values ? values->dtype.bytes : 0;
    if (!keys || nb::isinstance<nb::tuple>(given_keys) || axis.is_none() || bytes == 0 || bytes > most_value_bytes ||
        !lines->has_shape(values->shape) || values->dtype.has_objects) {
        return nb::none();
    }
    const NdArray sorted = lines->results(lines->length, keys.array->dtype);
    const NdArray moved = lines->results(lines->length, values->dtype);
    const auto sort_block = [&](std::uint64_t first, std::uint64_t rows, Starts both) {
        Request request = lines->request(job::Sort{}, rows);
        request.value_bytes = static_cast<unsigned>(bytes);
        request.apart = true;
        std::byte* const to = sorted.data + first * lines->length * lines->bytes;
        sort_on_host(request, {both[0], both[1], nullptr, to, moved.data + first * lines->length * bytes});
        lines->restore(to, request.count);
    };
    const std::array arrays{*lines, Lines{*values, *lines}};
    run_directly(sorted.size, [&] { for_blocks(arrays, sort_grain, nullptr, sort_block); });
    return nb::make_tuple(sorted.object, moved.object);
}

nb::object top_k(nb::handle given, nb::handle wanted, nb::handle axis, nb::handle descending) {
    const Keys given_keys{given, axis, descending};
    const std::optional<Lines>& lines = given_keys.lines;
    const std::uint64_t k = as_integer(wanted).value_or(0);
    if (!lines || k == 0 || k > lines->length) {
        return nb::none();
    }
    const NdArray top = lines->results(k, given_keys.array->dtype);
    const NdArray indices = lines->results(k, index_dtype());
    const auto pick_block = [&](std::uint64_t first, std::uint64_t rows, Starts keys) {
        Request request = lines->request(job::Top{k}, rows);
        request.value_bytes = sizeof(Step);
        std::byte* const to = top.data + first * k * lines->bytes;
        top_on_host(request, {keys[0], indices.data + first * k * sizeof(Step), nullptr, to});
        lines->restore(to, rows * k);
    };
    run_directly(given_keys.array->size, [&] {
        for_blocks({&*lines, 1}, selection_grain(lines->request({}, lines->rows)), nullptr, pick_block);
    });
    return nb::make_tuple(top.object, indices.object);
}

}  // namespace

void bind_sorting(nb::module_& module) {
    bind_direct(module, "sort", sort);
    bind_direct(module, "argsort", argsort);
    bind_direct(module, "lexsort", lexsort);
    bind_direct(module, "partition", partition<false>);
    bind_direct(module, "argpartition", partition<true>);
    bind_direct(module, "sort_pairs", sort_pairs);
    bind_direct(module, "top_k", top_k);
}

}  // namespace clsort::python
