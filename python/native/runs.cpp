// Direct jobs on runs of equal keys. Each counts the runs first, and then makes its results of that size.
#include "jobs/groups/host.hpp"
#include "jobs/reduce/host.hpp"
#include "jobs/sort/host.hpp"
#include "native/direct.hpp"

namespace clsort::python {
namespace {

/// The runs of one line of keys, or of their `sorted` copy, and an array for their first keys.
class CountedRuns {
public:
    CountedRuns(const Lines& lines, const Dtype& dtype, std::byte* sorted = nullptr)
        : request{lines.request(job::Groups{}, 1)} {
        request.descending = false;
        request.value_bytes = sizeof(Step);
        data.total = reinterpret_cast<std::byte*>(&total_);
        run_directly(request.count, [&] {
            data.keys = sorted != nullptr ? sorted : keys_.emplace(lines).data;
            runs_.emplace(request, data);
        });
        request.job = job::Groups{number()};
        distinct.emplace(NdArray::empty(number(), dtype));
        data.out_keys = distinct->data;
    }

    static bool takes(const std::optional<Lines>& lines) { return lines && lines->length >> 32 == 0; }

    [[nodiscard]] std::uint64_t number() const { return runs_->number(); }
    [[nodiscard]] const HostRuns& runs() const { return *runs_; }

    Request request;
    HostPointers data;
    std::optional<NdArray> distinct;

private:
    std::uint64_t total_ = 0;
    std::optional<LaidOut> keys_;
    std::optional<HostRuns> runs_;
};

nb::object groups(nb::handle given) {
    // Falling times need no copy, and runs have no direction.
    const Keys line{given, true};
    const std::optional<Lines>& lines = line.lines;
    if (!CountedRuns::takes(lines)) {
        return nb::none();
    }
    CountedRuns found{*lines, line.array->dtype};
    const NdArray starts = NdArray::empty(found.number() + 1, index_dtype());
    found.data.values = starts.data;
    run_directly(lines->length, [&] {
        found.runs().write_groups();
        lines->restore(found.distinct->data, found.number());
    });
    return nb::make_tuple(found.distinct->object, starts.object, count_array(found.number()));
}

/// The numbers become those of the results' dtype. A count has None.
nb::object reduce_by_key(nb::handle given, nb::handle numbers, nb::handle reduction, nb::handle result_dtype) {
    const Keys line{given, true};
    const std::optional<Lines>& lines = line.lines;
    if (!CountedRuns::takes(lines) || !(numbers.is_none() || lines->has_shape(NdArray{numbers}.shape))) {
        return nb::none();
    }
    const Dtype dtype{result_dtype};
    const NdArray values = numbers.is_none() ? *line.array : NdArray{numbers}.dense_as(dtype);
    CountedRuns found{*lines, line.array->dtype};
    const NdArray results = NdArray::empty(found.number(), dtype);
    found.request.job =
        job::Reduce{found.number(), key_type_number(*dtype.keys), nb::cast<std::uint16_t>(reduction), sizeof(Step)};
    found.data.values = values.data;
    found.data.out_values = results.data;
    run_directly(lines->length, [&] {
        reduce_on_host(found.request, found.data, found.runs());
        lines->restore(found.distinct->data, found.number());
    });
    return nb::make_tuple(found.distinct->object, results.object, count_array(found.number()));
}

/// Gives the distinct keys, and then as wanted their first indices, the inverse, and their counts.
nb::object unique(nb::handle given, nb::handle wants_firsts, nb::handle wants_inverse, nb::handle wants_counts) {
    const Keys all{given, nb::none(), Py_False};
    const std::optional<Lines>& lines = all.lines;
    if (!CountedRuns::takes(lines)) {
        return nb::none();
    }
    const NdArray& array = *all.array;
    const std::array wanted{is_true(wants_firsts), is_true(wants_inverse), is_true(wants_counts)};
    const bool needs_order = wanted[0] || wanted[1];
    const NdArray sorted = NdArray::empty(array.size, array.dtype);
    SmallArray<std::uint32_t, 1024> room{needs_order ? array.size : 0};
    std::uint32_t* const order = room.data();
    const auto sort_all = [&](std::uint64_t /*first*/, std::uint64_t /*rows*/, Starts keys) {
        Request request = needs_order ? lines->request(job::Argsort{}, 1).as_argsort(sizeof *order)
                                      : lines->request(job::Sort{}, 1, FloatOrder::total);
        request.apart = keys[0] != sorted.data;
        sort_on_host(request,
                     {keys[0], needs_order ? reinterpret_cast<std::byte*>(order) : nullptr, nullptr, sorted.data});
    };
    run_directly(array.size, [&] { for_blocks({&*lines, 1}, 1, needs_order ? nullptr : sorted.data, sort_all); });

    CountedRuns found{*lines, array.dtype, sorted.data};
    nb::list results;
    results.append(found.distinct->object);
    const auto add = [&](bool is_wanted, std::span<const Step> shape) -> Step* {
        if (!is_wanted) {
            return nullptr;
        }
        const NdArray result = NdArray::empty(shape, index_dtype());
        results.append(result.object);
        return reinterpret_cast<Step*>(result.data);
    };
    Step* const firsts = add(wanted[0], found.distinct->shape);
    Step* const inverse = add(wanted[1], array.shape);
    Step* const counts = add(wanted[2], found.distinct->shape);
    const auto describe = [=](std::uint64_t first, std::span<const std::uint32_t> edges) {
        const std::size_t runs = edges.size() - 1;
        for (std::size_t i = 0; firsts != nullptr && i < runs; ++i) {
            firsts[first + i] = order[edges[i]];
        }
        for (std::size_t i = 0; counts != nullptr && i < runs; ++i) {
            counts[first + i] = edges[i + 1] - edges[i];
        }
        // This loop has no branch on the runs' lengths.
        for (std::size_t at = edges.front(), run = 0; inverse != nullptr && at < edges.back(); ++at) {
            if (edges[run + 1] - at > 16) {
                std::for_each(order + at, order + edges[run + 1], [=](auto each) { inverse[each] = first + run; });
                at = edges[++run] - 1;
                continue;
            }
            inverse[order[at]] = static_cast<Step>(first + run);
            run += edges[run + 1] == at + 1 ? 1 : 0;
        }
    };
    run_directly(array.size, [&] {
        found.runs().each_batch(describe);
        lines->restore(found.distinct->data, found.number());
    });
    return results.size() > 1 ? nb::tuple{results} : found.distinct->object;
}

}  // namespace

void bind_runs(nb::module_& module) {
    bind_direct(module, "groups", groups);
    bind_direct(module, "reduce_by_key", reduce_by_key);
    bind_direct(module, "unique", unique);
}

}  // namespace clsort::python
