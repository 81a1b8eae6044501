#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/host_array.hpp"
#include "base/key_type.hpp"
#include "model/parameters.hpp"

namespace clsort {

/// Ranges of keys that are sorted apart. With neither rows nor offsets all the keys are one range.
struct Segments {
    std::uint64_t row_length = 0;
    std::uint64_t ragged = 0;   ///< How many ranges the offsets describe. There is one offset more.
    unsigned offset_bytes = 0;  ///< 4 or 8 with offsets, 0 without.
    bool signed_offsets = false;

    bool operator==(const Segments&) const = default;
};

/// A further array of keys, which orders what the earlier ones leave tied.
struct MoreKeys {
    std::uint8_t type = 0;  ///< Its number in clsort.h, or 0 for no array.
    bool descending = false;
    std::uint8_t offset = 0;  ///< In each record, if the keys lie in those.

    bool operator==(const MoreKeys&) const = default;
    [[nodiscard]] KeyType key_type() const { return key_types[type - 1]; }
};

inline constexpr std::size_t most_more_keys = 7;

/// If it has bytes, the array of keys holds records, and any further keys are fields of those too.
struct RecordLayout {
    unsigned bytes = 0;
    unsigned key_offset = 0;
    /// The half that is not the key goes through a GPU's sort as its value. The request then has value_bytes, and no
    /// array of values.
    bool paired = false;

    bool operator==(const RecordLayout&) const = default;
};

/// One of a request's keys: the first, or a further one.
struct KeyField {
    KeyType type;
    bool descending;
    unsigned offset;
};

/// One of something for each array that a job can be given.
template <class T>
struct Operands {
    T keys{};
    T values{};
    T offsets{};
    T out_keys{};
    T out_values{};
    T live_count{};
    T queries{};  ///< What the job looks for, such as ranks.
    T total{};    ///< One number that it finds.
    std::array<T, most_more_keys> more_keys{};
    std::array<T, most_more_keys> more_out_keys{};
};

/// Calls visit(a.keys, b.keys, ..), and so on for each array.
template <class Visit, class... Each>
void for_operands(Visit visit, Each&&... each) {
    visit(each.keys...);
    visit(each.values...);
    visit(each.offsets...);
    visit(each.out_keys...);
    visit(each.out_values...);
    visit(each.live_count...);
    visit(each.queries...);
    visit(each.total...);
    for (std::size_t i = 0; i < most_more_keys; ++i) {
        visit(each.more_keys[i]...);
        visit(each.more_out_keys[i]...);
    }
}

/// The bytes to which an array of such elements must be aligned, and in which kernels take its offset.
constexpr unsigned unit_of(unsigned element_bytes) {
    return is_machine_word(element_bytes) ? element_bytes : 1;
}

/// What a job does with one array.
struct Use {
    const char* name = nullptr;  ///< Null if the job has no such array.
    std::uint64_t size = 0;      ///< In elements.
    unsigned element_bytes = 0;
    bool read = false;
    bool written = false;
    bool sparse = false;    ///< Some of it may be left as it was.
    bool optional = false;  ///< The caller may go without it.

    [[nodiscard]] std::uint64_t bytes() const { return size * element_bytes; }

    /// Whether it holds results apart from the input.
    [[nodiscard]] bool is_result() const { return written && !read && size > 0; }

    [[nodiscard]] unsigned unit() const { return unit_of(element_bytes); }
};

/// A job, apart from where its data lies.
struct Request {
    KeyType type = i32;
    std::uint64_t count = 0;  ///< With a live count, the most that it may be.
    bool descending = false;
    job::Parameters job{};
    unsigned value_bytes = 0;  ///< Of an element of `values`.
    Segments segments{};
    bool apart = false;       ///< The keys go to `out_keys`, and any values that they carry to `out_values`.
    unsigned live_bytes = 0;  ///< The size of the live count, or 0 for none.
    FloatOrder floats = FloatOrder::total;
    bool local_indices = false;  ///< They count from the start of each segment.
    std::array<MoreKeys, most_more_keys> more{};
    bool live_signed = false;
    RecordLayout records{};

    bool operator==(const Request&) const = default;

    template <class Job>
    [[nodiscard]] constexpr bool is() const {
        return std::holds_alternative<Job>(job);
    }
    template <class Job>
    [[nodiscard]] const Job& own() const {
        return std::get<Job>(job);
    }

    [[nodiscard]] KeyOrder order() const { return {type, descending, floats}; }
    [[nodiscard]] constexpr bool has_values() const { return value_bytes > 0; }  ///< Or indices.
    /// Of all the keys and their values.
    [[nodiscard]] std::uint64_t entry_bytes() const { return count * (type.bytes + value_bytes); }
    [[nodiscard]] constexpr bool is_keys_alone() const { return is<job::Sort>() && !has_values() && !has_records(); }
    [[nodiscard]] constexpr bool has_records() const { return records.bytes > 0; }
    [[nodiscard]] bool is_pairs() const { return is<job::Sort>() && has_values(); }
    [[nodiscard]] bool is_argsort() const { return is<job::Argsort>(); }
    [[nodiscard]] bool is_sort() const { return is<job::Sort>() || is_argsort(); }
    [[nodiscard]] bool moves_keys() const { return is<job::Sort>() || apart; }
    [[nodiscard]] bool has_wide_values() const { return is_pairs() && value_bytes != 4 && value_bytes != 8; }
    /// The same job on one of its further arrays of keys, alone.
    [[nodiscard]] Request for_further(std::size_t index) const {
        Request further = *this;
        further.type = more[index].key_type();
        further.more = {};
        return further;
    }
    [[nodiscard]] std::size_t more_count() const {
        return std::ranges::count_if(more, [](const MoreKeys& keys) { return keys.type != 0; });
    }

    /// The first key is number 0.
    [[nodiscard]] KeyField field(std::size_t number) const {
        if (number == 0) {
            return {type, descending, records.key_offset};
        }
        return {more[number - 1].key_type(), more[number - 1].descending, more[number - 1].offset};
    }
    /// The same job with an array for each key.
    [[nodiscard]] Request without_records() const {
        Request plain = *this;
        plain.records = {};
        std::ranges::for_each(plain.more, [](MoreKeys& keys) { keys.offset = 0; });
        return plain;
    }

    /// Whether it has one array of keys in the usual order, a count that the host knows, and no second buffer.
    [[nodiscard]] bool is_plain() const {
        return !apart && live_bytes == 0 && floats == FloatOrder::total && !local_indices && more_count() == 0 &&
               !has_records();
    }

    /// Whether it is all that a sorting network can do.
    [[nodiscard]] bool suits_networks() const { return is_keys_alone() && !is_segmented() && is_plain(); }

    [[nodiscard]] bool has_offsets() const { return segments.offset_bytes > 0; }
    /// Whether numbers in its arrays say which keys it covers. On a device, it is skipped if those are bad.
    [[nodiscard]] bool reads_its_extent() const { return has_offsets() || live_bytes > 0; }
    [[nodiscard]] bool is_segmented() const {
        return has_offsets() || (segments.row_length > 0 && segments.row_length < count);
    }
    [[nodiscard]] std::uint64_t segment_count() const {
        return has_offsets() ? segments.ragged : (is_segmented() ? count / segments.row_length : 1);
    }
    [[nodiscard]] std::uint64_t mean_length() const { return count / std::max<std::uint64_t>(segment_count(), 1); }

    /// The same job on no more keys than this has. Rows stay whole.
    [[nodiscard]] Request shortened(std::uint64_t most) const {
        Request shorter = *this;
        shorter.count = segments.row_length > 0 ? most / segments.row_length * segments.row_length : most;
        if (is<job::Top>() && !shorter.is_segmented()) {
            shorter.job = job::Top{std::min(own<job::Top>().k, shorter.count)};
        }
        return shorter;
    }

    /// Another job on the first keys, as an array of their own, in the same segments and order.
    [[nodiscard]] Request as(job::Parameters other, unsigned other_bytes) const {
        return {.type = type,
                .count = count,
                .descending = descending,
                .job = other,
                .value_bytes = other_bytes,
                .segments = segments,
                .live_bytes = live_bytes,
                .floats = floats,
                .live_signed = live_signed};
    }

    [[nodiscard]] Request as_keys_alone() const { return as(job::Sort{}, 0); }
    [[nodiscard]] Request as_pairs(unsigned bytes) const { return as(job::Sort{}, bytes); }
    [[nodiscard]] Request as_argsort(unsigned bytes) const { return as(job::Argsort{}, bytes); }
};

/// The array of a request's first or further keys.
template <class Arrays>
auto& keys_in(Arrays& arrays, std::size_t number) {
    return number == 0 ? arrays.keys : arrays.more_keys[number - 1];
}

/// A job's arrays in host memory that someone else owns. One that is not used may be null.
using HostPointers = Operands<std::byte*>;

/// A job's arrays in host memory. One that is not used is empty.
using HostData = Operands<HostArray>;

inline HostData clone(const HostData& data) {
    HostData copy;
    for_operands([](HostArray& to, const HostArray& from) { to = from.clone(); }, copy, data);
    return copy;
}

inline HostPointers pointers_to(HostData& data) {
    HostPointers pointers;
    for_operands([](std::byte*& to, HostArray& from) { to = from.data(); }, pointers, data);
    return pointers;
}

/// An offset or a live count. A negative one comes out above any count.
inline std::uint64_t load_count(const std::byte* array, unsigned bytes, bool is_signed, std::uint64_t index) {
    const std::uint64_t number = load_element(array, bytes, index);
    return is_signed && bytes == 4 ? static_cast<std::int64_t>(static_cast<std::int32_t>(number)) : number;
}

/// Where a segment starts. That after the last starts where that one ends.
inline std::uint64_t segment_begin(const Request& request, const std::byte* offsets, std::uint64_t segment) {
    if (request.has_offsets()) {
        return load_count(offsets, request.segments.offset_bytes, request.segments.signed_offsets, segment);
    }
    return segment * (request.is_segmented() ? request.segments.row_length : request.count);
}

/// The same job with its live count, which is right, as its count.
inline Request with_known_count(const Request& request, const std::byte* live_count) {
    if (request.live_bytes == 0) {
        return request;
    }
    Request known = request.shortened(load_element(live_count, request.live_bytes, 0));
    known.live_bytes = 0;
    // With no rows left, it is not one empty range either.
    if (known.is<job::Ranks>() && known.count == 0 && request.is_segmented() && !request.has_offsets()) {
        known.job = job::Ranks{};
    }
    return known;
}

}  // namespace clsort
