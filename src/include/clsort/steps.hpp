// Part of clsort.hpp: the jobs that come after a sort, or lead up to one.
#ifndef CLSORT_STEPS_HPP
#define CLSORT_STEPS_HPP

#include <clsort/jobs.hpp>
#include <cstdint>
#include <string>
#include <type_traits>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): C++17 cannot nest an inline namespace.
namespace clsort {
inline namespace api {

enum class Reduction : std::uint16_t { sum = CLSORT_SUM, min = CLSORT_MIN, max = CLSORT_MAX };

namespace building {

inline void expect_place(std::uint64_t size, const char* what) {
    if (size == 0) {
        throw Error{CLSORT_BAD_ARGUMENT, std::string{"there is no place for the "} + what};
    }
}

template <class Keys, class Queries, class Places>
Job search(const Keys& keys, const Queries& queries, Places& places, std::uint32_t flags) {
    static_assert(
        std::is_same_v<typename detail::ArrayOf<const Keys>::Element, typename detail::ArrayOf<const Queries>::Element>,
        "queries have the type of the keys");
    Builder build{CLSORT_SEARCH, keys};
    build.request().flags = flags;
    build.request().queries = detail::array_of(queries).where;
    build.request().query_count = detail::array_of(queries).size;
    build.indices(detail::array_of(places), build.request().query_count, build.request().count + 1);
    return build.job;
}

template <class Keys, class Distinct, class Result, class Number>
Builder reduction(const Keys& keys, Distinct& distinct, detail::Array<Result> results, detail::Array<Number> number) {
    static_assert(std::is_arithmetic_v<Result> && sizeof(Result) >= 4 && !std::is_const_v<Result>,
                  "a reduction writes numbers of 4 or 8 bytes");
    static_assert(detail::is_index<Number> && !std::is_const_v<Number>, "a count is an integer of 4 or 8 bytes");
    Builder build{CLSORT_REDUCE, keys};
    clsort_request& request = build.request();
    request.top = detail::array_of(distinct).size;
    request.out_keys = build.results<Keys>(detail::array_of(distinct));
    if (results.size != request.top) {
        throw Error{CLSORT_BAD_ARGUMENT, "there are " + std::to_string(results.size) + " places for results, and " +
                                             std::to_string(request.top) + " for distinct keys"};
    }
    expect_place(number.size, "number of groups");
    request.out_values = results.where;
    request.value_type = detail::key_type<Result>();
    request.value_size = sizeof(Result);
    request.group_count = number.where;
    request.group_count_size = sizeof(Number);
    return build;
}

template <class Numbers, class Sums, class... Total>
Job scan(std::uint32_t flags, const Numbers& numbers, Sums& sums, Total&... total) {
    static_assert(sizeof...(Total) <= 1, "a scan has one total");
    Builder build{CLSORT_SCAN, numbers};
    clsort_request& request = build.request();
    const clsort_array out = build.copy<Numbers>(detail::array_of(sums));
    request.flags = flags;
    if (out.buffer != request.keys.buffer || out.host != request.keys.host || out.offset != request.keys.offset) {
        request.flags |= CLSORT_APART;
        request.out_keys = out;
    }
    (expect_place(detail::array_of(total).size, "total"), ...);
    ((request.total = build.results<Numbers>(detail::array_of(total))), ...);
    return build.job;
}

}  // namespace building

/// Finds the runs of equal keys. `starts` is one longer than `distinct`, and `number` is one integer of its type.
template <class Keys, class Distinct, class Starts, class Number>
Job groups(const Keys& keys, Distinct&& distinct, Starts&& starts, Number&& number) {
    building::Builder build{CLSORT_GROUPS, keys};
    build.request().top = detail::array_of(distinct).size;
    build.request().out_keys = build.results<Keys>(detail::array_of(distinct));
    build.indices(detail::array_of(starts), build.request().top + 1, build.request().count + 1);
    build.request().group_count = build.results<std::remove_reference_t<Starts>>(detail::array_of(number));
    building::expect_place(detail::array_of(number).size, "number of groups");
    return build.job;
}

/// Sets gathered[i] to values[order[i]].
template <class Indices, class Values, class Gathered>
Job gather(const Indices& order, const Values& values, Gathered&& gathered) {
    static_assert(detail::is_index<typename detail::ArrayOf<const Indices>::Element>,
                  "an index is an integer of 4 or 8 bytes");
    building::Builder build{CLSORT_GATHER, order};
    build.request().source_count = detail::array_of(values).size;
    build.values(detail::array_of(values), build.request().source_count);
    build.request().out_values = build.copy<Values>(detail::array_of(gathered));
    return build.job;
}

/// In sorted keys, sets places[i] to the number of keys that come before queries[i].
template <class Keys, class Queries, class Places>
Job lower_bounds(const Keys& keys, const Queries& queries, Places&& places) {
    return building::search(keys, queries, places, 0);
}

/// The same, but the keys that equal a query count too.
template <class Keys, class Queries, class Places>
Job upper_bounds(const Keys& keys, const Queries& queries, Places&& places) {
    return building::search(keys, queries, places, CLSORT_INCLUSIVE);
}

/// In rising integer keys, sets starts[k] to the number of keys below k.
template <class Keys, class Starts>
Job dense_starts(const Keys& keys, Starts&& starts) {
    building::Builder build{CLSORT_STARTS, keys};
    build.request().query_count = detail::array_of(starts).size;
    build.indices(detail::array_of(starts), build.request().query_count, build.request().count + 1);
    return build.job;
}

/// For each run of equal keys, gives its key and the reduction of its values. `number` is one integer.
template <class Keys, class Values, class Distinct, class Results, class Number>
Job reduce_by_key(const Keys& keys, const Values& values, Distinct&& distinct, Results&& results, Number&& number,
                  Reduction reduction = Reduction::sum) {
    auto build = building::reduction(keys, distinct, detail::array_of(results), detail::array_of(number));
    build.template results<Values>(detail::array_of(results));
    build.values(detail::array_of(values), build.request().count);
    build.request().reduction = static_cast<std::uint16_t>(reduction);
    return build.job;
}

/// The same with the length of each run.
template <class Keys, class Distinct, class Counts, class Number>
Job count_by_key(const Keys& keys, Distinct&& distinct, Counts&& counts, Number&& number) {
    auto build = building::reduction(keys, distinct, detail::array_of(counts), detail::array_of(number));
    build.request().reduction = CLSORT_COUNT;
    return build.job;
}

/// Sets sums[i] to the sum of the numbers before i. The two may be one array. A third array gets the sum of all.
template <class Numbers, class Sums, class... Total>
Job exclusive_scan(const Numbers& numbers, Sums&& sums, Total&&... total) {
    return building::scan(0, numbers, sums, total...);
}

/// The same, but sums[i] includes numbers[i].
template <class Numbers, class Sums, class... Total>
Job inclusive_scan(const Numbers& numbers, Sums&& sums, Total&&... total) {
    return building::scan(CLSORT_INCLUSIVE, numbers, sums, total...);
}

}  // namespace api
}  // namespace clsort

#endif
