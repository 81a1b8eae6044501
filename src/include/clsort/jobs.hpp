// Part of clsort.hpp: jobs, and those that sort or select.
#ifndef CLSORT_JOBS_HPP
#define CLSORT_JOBS_HPP

#include <algorithm>
#include <array>
#include <clsort/arrays.hpp>
#include <clsort/fields.hpp>
#include <cstdint>
#include <string>
#include <type_traits>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): C++17 cannot nest an inline namespace.
namespace clsort {
inline namespace api {

struct Options {
    bool descending = false;
    std::uint64_t row_length = 0;  ///< If not 0, each row of this many keys is worked on by itself.
    Offsets offsets{};             ///< If given, each range between two offsets is.
    LiveCount live_count{};        ///< If given, only this many of the keys count.
    bool local_indices = false;    ///< Indices count from the start of their segment.
    bool numpy_order = false;      ///< NaNs come last in both directions and are equal, as are -0 and +0.
};

namespace building {
class Builder;
}

/// What to do. A View or a contiguous range of keys is a job, as are Fields, and the functions below make the others.
/// It refers to its arrays, which must outlive the work.
class Job {
public:
    template <class Keys, class Array = detail::ArrayOf<Keys>>
    Job(Keys&& keys) : Job{CLSORT_SORT, detail::array_of(keys)} {  // NOLINT(bugprone-forwarding-reference-overload)
        static_assert(Array::writable, "keys that are sorted in place cannot be const");
        static_assert(detail::is_plain_data<typename Array::Whole>, "records that are sorted are plain data");
    }

    /// Further keys, which order what the earlier ones leave tied, or part their runs. A sort in place sorts them too.
    template <class Keys>
    [[nodiscard]] Job then_by(Keys&& keys, bool descending = false) const {
        return followed_by(detail::array_of(keys), descending);
    }

    /// These two serve a caller who names `Keys`.
    template <class Keys>
    [[nodiscard]] Job then_by(Keys& keys, bool descending = false) const {
        return followed_by(detail::array_of(keys), descending);
    }

    template <class Keys>
    [[nodiscard]] Job then_by(const Keys& keys, bool descending = false) const {
        return followed_by(detail::array_of(keys), descending);
    }

    /// The same for a job that writes sorted or distinct keys to another array. `results` gets these keys' own.
    template <class Keys, class Results, class Array = detail::ArrayOf<Results>>
    [[nodiscard]] Job then_by(const Keys& keys, Results&& results, bool descending = false) const {
        static_assert(
            Array::writable && std::is_same_v<typename Array::Element, typename detail::ArrayOf<const Keys>::Element>,
            "results have the type of the input, and are not const");
        const Array array = detail::array_of(results);
        expect_size(array.size, request_.top > 0 ? request_.top : request_.count, "places for further keys");
        Job longer = then_by(keys, descending);
        longer.more_keys_[request_.more_key_count].out_keys = array.where;
        return longer;
    }

    /// The request for clsort.h. After then_by(), it refers to this job.
    [[nodiscard]] clsort_request request(const Options& options = {}) const {
        clsort_request whole = request_;
        whole.descending = options.descending ? 1U : 0U;
        whole.row_length = options.row_length;
        whole.flags |= (options.local_indices ? std::uint32_t{CLSORT_LOCAL_INDICES} : 0U) |
                       (options.numpy_order ? std::uint32_t{CLSORT_NUMPY_ORDER} : 0U) |
                       (options.offsets.is_signed ? std::uint32_t{CLSORT_SIGNED_OFFSETS} : 0U) |
                       (options.live_count.is_signed ? std::uint32_t{CLSORT_SIGNED_LIVE_COUNT} : 0U);
        whole.live_count = options.live_count.where;
        whole.live_count_size = options.live_count.element_size;
        whole.more_keys = whole.more_key_count > 0 ? more_keys_.data() : nullptr;
        std::uint64_t segments = options.row_length > 0 ? whole.count / options.row_length : 1;
        if (options.offsets.element_size > 0) {
            if (options.offsets.size == 0) {
                throw Error{CLSORT_BAD_OFFSETS, "there are no offsets: n segments need n + 1"};
            }
            whole.offset_size = options.offsets.element_size;
            whole.segment_count = segments = options.offsets.size - 1;
            whole.offsets = options.offsets.where;
        }
        if (whole.operation == CLSORT_TOP) {
            whole.top = segments > 0 ? results_ / segments : 0;
        }
        if (whole.operation == CLSORT_TOP || whole.operation == CLSORT_RANKS) {
            whole.top = segments > 0 ? whole.top : 0;
            if (results_ != whole.top * segments) {
                throw Error{CLSORT_BAD_ARGUMENT, "there are " + std::to_string(results_) +
                                                     " places for results, which " + std::to_string(segments) +
                                                     " segments must share equally and fill"};
            }
        }
        return whole;
    }

private:
    friend class building::Builder;
    friend void sort(const Job& job, const Options& options);

    /// Where this is inlined, a plain sort builds no request.
    [[nodiscard]] clsort_status on_shared_sorter(const Options& options) const {
        if (request_.operation == CLSORT_SORT && request_.keys.buffer == nullptr && request_.value_size == 0 &&
            request_.flags == 0 && request_.more_key_count == 0 && request_.key_stride == 0 &&
            options.row_length == 0 && options.offsets.element_size == 0 && options.live_count.element_size == 0 &&
            !options.local_indices && !options.numpy_order) {
            return clsort_sort_keys(request_.keys.host, request_.count, request_.key_type,
                                    options.descending ? 1U : 0U);
        }
        const clsort_request whole = request(options);
        return clsort_sort_host(nullptr, &whole);
    }

    template <class Key>
    Job(std::uint32_t operation, detail::Array<Key> keys) {
        request_.size = sizeof request_;
        request_.operation = operation;
        request_.key_type = detail::key_type<std::remove_const_t<Key>>();
        request_.count = keys.size;
        request_.keys = keys.where;
    }

    template <class Record, class Key>
    Job(std::uint32_t operation, const Fields<Record, Key>& records)
        : Job{operation, detail::Array<Key>{records.where, records.size}} {
        request_.key_stride = sizeof(Record);
        request_.key_offset = records.fields.front().key_offset;
        request_.more_key_count = records.field_count - 1;
        std::copy(records.fields.begin() + 1, records.fields.end(), more_keys_.begin());
    }

    template <class Key>
    [[nodiscard]] Job followed_by(detail::Array<Key> array, bool descending) const {
        expect_size(array.size, request_.count, "further keys");
        if (request_.more_key_count == more_keys_.size()) {
            throw Error{CLSORT_BAD_ARGUMENT, "a job has at most 8 arrays of keys"};
        }
        if (!array.writable && request_.operation == CLSORT_SORT && (request_.flags & CLSORT_APART) == 0) {
            throw Error{CLSORT_BAD_ARGUMENT, "further keys that are sorted in place cannot be const"};
        }
        Job longer = *this;
        longer.more_keys_[longer.request_.more_key_count++] = {
            array.where, detail::key_type<std::remove_const_t<Key>>(), descending ? 1U : 0U, {}, 0};
        return longer;
    }

    static void expect_size(std::uint64_t size, std::uint64_t expected, const char* what) {
        if (size != expected) {
            throw Error{CLSORT_BAD_ARGUMENT, "there are " + std::to_string(size) + " " + what + " for " +
                                                 std::to_string(expected) + " keys"};
        }
    }

    clsort_request request_{};
    std::array<clsort_keys, 7> more_keys_{};
    std::uint64_t results_ = 0;  ///< For all segments together.
};

namespace building {

/// Fills a job in, and checks the types and sizes of its arrays.
class Builder {
public:
    template <class Keys>
    Builder(std::uint32_t operation, Keys& keys) : job{operation, detail::array_of(keys)} {}

    template <class Value>
    void values(detail::Array<Value> array, std::uint64_t expected) {
        static_assert(detail::is_plain_data<Value> && sizeof(Value) <= 256, "a value is plain data of up to 256 bytes");
        Job::expect_size(array.size, expected, "values or indices");
        request().values = array.where;
        request().value_size = sizeof(Value);
    }

    template <class Index>
    void indices(detail::Array<Index> order, std::uint64_t expected, std::uint64_t numbers) {
        static_assert(detail::is_index<Index> && !std::is_const_v<Index>,
                      "an index is an integer of 4 or 8 bytes, and is written");
        if (std::is_signed_v<Index> && sizeof(Index) == 4 && numbers > std::uint64_t{1} << 31) {
            throw Error{CLSORT_BAD_ARGUMENT,
                        "signed 4-byte indices cannot number " + std::to_string(request().count) + " keys"};
        }
        values(order, expected);
    }

    /// An array for results of the same type as an input.
    template <class Input, class Expected = typename detail::ArrayOf<const Input>::Element, class Result>
    clsort_array results(detail::Array<Result> array) {
        static_assert(std::is_same_v<Result, Expected>, "results have the type of the input, and are not const");
        job.results_ = array.size;
        return array.where;
    }

    /// The same, with one result for each key.
    template <class Input, class Expected = typename detail::ArrayOf<const Input>::Element, class Result>
    clsort_array copy(detail::Array<Result> array) {
        Job::expect_size(array.size, request().count, "places for results");
        return results<Input, Expected>(array);
    }

    clsort_request& request() { return job.request_; }

    Job job;
};

}  // namespace building

/// Sorts the keys in place, and each value follows its key.
template <class Keys, class Values>
Job pairs(Keys&& keys, Values&& values) {
    static_assert(detail::ArrayOf<Keys>::writable && detail::ArrayOf<Values>::writable,
                  "what is sorted in place cannot be const");
    building::Builder build{CLSORT_SORT, keys};
    build.values(detail::array_of(values), build.request().count);
    return build.job;
}

/// Leaves the keys or records, and sorts them into another array.
template <class Keys, class Sorted>
Job into(const Keys& keys, Sorted&& sorted) {
    using Whole = typename detail::ArrayOf<const Keys>::Whole;
    static_assert(detail::is_plain_data<Whole>, "records that are sorted are plain data");
    building::Builder build{CLSORT_SORT, keys};
    build.request().flags = CLSORT_APART;
    build.request().out_keys = build.copy<Keys, Whole>(detail::array_of(sorted));
    return build.job;
}

/// The same for pairs.
template <class Keys, class Values, class SortedKeys, class SortedValues>
Job into(const Keys& keys, const Values& values, SortedKeys&& sorted_keys, SortedValues&& sorted_values) {
    building::Builder build{CLSORT_SORT, keys};
    build.values(detail::array_of(values), build.request().count);
    build.request().flags = CLSORT_APART;
    build.request().out_keys = build.copy<Keys>(detail::array_of(sorted_keys));
    build.request().out_values = build.copy<Values>(detail::array_of(sorted_values));
    return build.job;
}

/// Argsort: leaves the keys, and sets order[i] to the index of the key that sorts to place i.
template <class Keys, class Indices>
Job indices(const Keys& keys, Indices&& order) {
    building::Builder build{CLSORT_ARGSORT, keys};
    build.indices(detail::array_of(order), build.request().count, build.request().count);
    return build.job;
}

/// The same, with the sorted keys too.
template <class Keys, class Indices, class Sorted>
Job indices(const Keys& keys, Indices&& order, Sorted&& sorted) {
    building::Builder build{CLSORT_ARGSORT, keys};
    build.indices(detail::array_of(order), build.request().count, build.request().count);
    build.request().flags = CLSORT_APART;
    build.request().out_keys = build.copy<Keys>(detail::array_of(sorted));
    return build.job;
}

/// Leaves the keys, and fills `top_keys` with the first of the sorted order, as far as there are any. Each segment gets
/// an equal share of it.
template <class Keys, class TopKeys>
Job top(const Keys& keys, TopKeys&& top_keys) {
    building::Builder build{CLSORT_TOP, keys};
    build.request().top_keys = build.results<Keys>(detail::array_of(top_keys));
    return build.job;
}

/// The same, with their indices.
template <class Keys, class TopKeys, class Indices>
Job top(const Keys& keys, TopKeys&& top_keys, Indices&& order) {
    building::Builder build{CLSORT_TOP, keys};
    build.request().top_keys = build.results<Keys>(detail::array_of(top_keys));
    build.indices(detail::array_of(order), detail::array_of(top_keys).size, build.request().count);
    return build.job;
}

/// Finds the keys that would sort to these places of each segment: 8-byte integers from 0, or quantiles as doubles.
template <class Keys, class Ranks, class Found>
Job at_ranks(const Keys& keys, const Ranks& ranks, Found&& found) {
    using Rank = typename detail::ArrayOf<const Ranks>::Element;
    static_assert(std::is_arithmetic_v<Rank> && sizeof(Rank) == 8,
                  "a rank is an integer of 8 bytes, and a quantile a double");
    building::Builder build{CLSORT_RANKS, keys};
    build.request().flags = std::is_floating_point_v<Rank> ? std::uint32_t{CLSORT_QUANTILES} : 0U;
    build.request().ranks = detail::array_of(ranks).where;
    build.request().top = detail::array_of(ranks).size;
    build.request().out_keys = build.results<Keys>(detail::array_of(found));
    return build.job;
}

}  // namespace api
}  // namespace clsort

#endif
