#include "jobs/reduce/host.hpp"

#include "host/column.hpp"
#include "jobs/reduce/reduce.hpp"
#include "jobs/sums.hpp"

namespace clsort {
namespace {

/// Floats are added as sum_between() of kernels/block/Pyramid.h adds them.
template <class Number>
Number sum_of_run(Numbers<Number> numbers, std::uint64_t begin, std::uint64_t end) {
    Number before = Numbers<Number>::nothing;
    if constexpr (std::is_integral_v<Number>) {
        for (; begin < end; ++begin) {
            before += numbers[begin];
        }
        return before;
    }
    Number after = before;
    const auto trim = [&](std::uint64_t size, auto block) {
        if (begin < end) {
            // Both blocks lie in the run. Choosing by an index spares a branch that no processor could predict.
            const std::array<Number, 2> first{Numbers<Number>::nothing, block(begin)};
            const std::array<Number, 2> last{Numbers<Number>::nothing, block(end - size)};
            before += first[begin / size % 2];
            after += last[end / size % 2];
            begin += begin & size;
            end -= end & size;
        }
    };
    trim(1, [&](std::uint64_t at) { return numbers.template block<1>(at); });
    trim(2, [&](std::uint64_t at) { return numbers.template block<2>(at); });
    trim(4, [&](std::uint64_t at) { return numbers.template block<4>(at); });
    for (std::uint64_t size = 8; begin < end; size *= 2) {
        if ((begin & size) != 0) {
            before += numbers.block(begin, size);
            begin += size;
        }
        if ((end & size) != 0) {
            end -= size;
            after += numbers.block(end, size);
        }
    }
    return before + after;
}

/// result(begin, end) gives that of one run.
template <class Result>
void reduce_runs(const HostRuns& runs, std::byte* results, Result result) {
    runs.each_batch([=](std::uint64_t first, std::span<const std::uint32_t> edges) {
        for (std::size_t i = 0; i < edges.size() - 1; ++i) {
            store_sum(results, first + i, result(edges[i], edges[i + 1]));
        }
    });
}

/// Integers come out the same in any order, so short runs take differences of running sums, with no branch on a run's
/// length.
template <class Number>
void sum_runs(const HostRuns& runs, Numbers<Number> values, std::byte* results) {
    runs.each_batch([=](std::uint64_t first, std::span<const std::uint32_t> edges) {
        const std::size_t size = edges.size() - 1;
        const std::uint64_t begin = edges.front();
        std::array<Number, 5120> before;
        if (HostRuns::are_single(edges)) {
            vectorised([=] {
                for (std::size_t i = 0; i < size; ++i) {
                    store_sum(results, first + i, values[begin + i]);
                }
            });
        } else if (std::is_integral_v<Number> && edges.back() - begin < before.size()) {
            Number sum = before[0] = 0;
            for (std::uint64_t at = begin, end = edges.back(); at < end; ++at) {
                before[at - begin + 1] = sum += values[at];
            }
            for (std::size_t i = 0; i < size; ++i) {
                store_sum<Number>(results, first + i, before[edges[i + 1] - begin] - before[edges[i] - begin]);
            }
        } else {
            for (std::size_t i = 0; i < size; ++i) {
                store_sum(results, first + i, sum_of_run(values, edges[i], edges[i + 1]));
            }
        }
    });
}

template <class Word>
void find_extremes(const Request& request, const HostPointers& data, const HostRuns& runs) {
    const KeyType type = value_type_of(request);
    const Coding<Word> coding =
        coding_of<Word>(type, request.own<job::Reduce>().reduction == CLSORT_MIN, FloatOrder::nans_last);
    reduce_runs(runs, data.out_values,
                [=, values = Numbers<Word>{data.values}](std::uint64_t begin, std::uint64_t end) {
                    Word last = 0;
                    for (; begin < end; ++begin) {
                        last = std::max(last, coding.code(values[begin]));
                    }
                    const Word key = coding.key(last);
                    return type.is_float() && (key & ~type.sign()) > type.infinity()
                               ? static_cast<Word>(type.standard_form(key))
                               : key;
                });
}

}  // namespace

void reduce_on_host(const Request& request, const HostPointers& data, const HostRuns& runs) {
    const KeyType type = value_type_of(request);
    if (request.own<job::Reduce>().reduction == CLSORT_SUM) {
        with_number(type, [&](auto number) { sum_runs<decltype(number)>(runs, {data.values}, data.out_values); });
    } else if (request.own<job::Reduce>().reduction == CLSORT_COUNT) {
        with_word(type, [&](auto word) {
            reduce_runs(runs, data.out_values, [](auto begin, auto end) { return decltype(word){end - begin}; });
        });
    } else {
        with_word(type, [&](auto word) { find_extremes<decltype(word)>(request, data, runs); });
    }
    store_element(data.total, request.own<job::Reduce>().total_bytes, 0, runs.number());
}

}  // namespace clsort
