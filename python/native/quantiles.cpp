// Direct medians and quantiles.
#include <nanobind/stl/vector.h>

#include <atomic>

#include "jobs/on_host.hpp"
#include "jobs/ranks/host.hpp"
#include "native/direct.hpp"
#include "native/interpolation.hpp"
#include "native/positions.hpp"

namespace clsort::python {
namespace {

std::uint64_t count_missing(const NdArray& array, nb::handle axes) {
    // Falling times keep their bits.
    const auto lines = Lines::of(array, axes, true);
    const KeyType type = *lines->type;
    std::atomic<std::uint64_t> missing = 0;
    const auto count_block = [&](std::uint64_t /*first*/, std::uint64_t rows, Starts keys) {
        parallel_ranges(rows * lines->length, 4 * light_grain, [&](std::uint64_t begin, std::uint64_t end) {
            missing += with_unsigned(type.bytes, [&](auto zero) {
                using Stored = decltype(zero);
                return vectorised([=, elements = Elements<Stored>{keys[0]}, is_float = type.is_float(),
                                   sign = static_cast<Stored>(type.sign()),
                                   infinity = static_cast<Stored>(type.infinity())] {
                    std::uint64_t found = 0;
                    for (std::uint64_t i = begin; i < end; ++i) {
                        found += (is_float ? static_cast<Stored>(elements[i] & ~sign) > infinity : elements[i] == sign)
                                     ? 1
                                     : 0;
                    }
                    return found;
                });
            });
        });
    };
    run_directly(array.size, [&] { for_blocks({&*lines, 1}, 4 * light_grain, nullptr, count_block); });
    return missing;
}

/// `wanted` is a Quantiles of _positions.py. It leaves to Python rows of which each may have its own number of NaNs.
nb::object quantiles(nb::handle given, nb::handle axes, nb::handle wanted, nb::handle result_dtype,
                     nb::handle keeps_axes, nb::handle skips_nans) {
    const NdArray array{given};
    const auto lines = Lines::of(array, axes, false);
    const auto meanings = nb::cast<nb::list>(wanted[0]);
    if (!lines || meanings.empty()) {
        return nb::none();
    }
    const std::uint64_t missing = is_true(skips_nans) && !array.dtype.is_integer() ? count_missing(array, axes) : 0;
    if (missing > 0 && (lines->rows > 1 || missing >= lines->length)) {
        return nb::none();
    }
    Selection selection{lines->length - missing, meanings, nb::cast<long long>(wanted[1]), wanted[2]};
    const Dtype dtype{result_dtype};
    const NdArray results = lines->summaries(nb::cast<std::vector<Step>>(wanted[3]), is_true(keeps_axes), dtype);
    const auto summarise_block = [&](std::uint64_t first, std::uint64_t rows, Starts keys) {
        const std::size_t each = selection.ranks.size();
        SmallArray<std::byte, 4096> found{rows * each * lines->bytes};
        ranks_on_host(lines->request(job::Ranks{each}, rows, FloatOrder::total),
                      {.keys = keys[0],
                       .out_keys = found.data(),
                       .queries = reinterpret_cast<std::byte*>(selection.ranks.data())});
        lines->restore(found.data(), rows * each, false);
        interpolate_quickly(selection.table(array.dtype, dtype, rows, selection.digits()), selection.size(),
                            found.data(), results.data + first * dtype.bytes, lines->rows);
    };
    run_directly(array.size, [&] {
        for_blocks({&*lines, 1}, selection_grain(lines->request({}, lines->rows)), nullptr, summarise_block);
    });
    return results.object;
}

}  // namespace

void bind_quantiles(nb::module_& module) {
    bind_direct(module, "quantiles", quantiles);
}

}  // namespace clsort::python
