// Part of clsort.hpp: errors, key types, and the arrays that jobs are made of.
#ifndef CLSORT_ARRAYS_HPP
#define CLSORT_ARRAYS_HPP

#include <clsort/clsort.h>

#include <cstdint>
#include <iterator>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): C++17 cannot nest an inline namespace.
namespace clsort {
inline namespace api {

/// The one exception that the library throws.
class Error : public std::runtime_error {
public:
    Error(clsort_status code, const std::string& cause) : std::runtime_error{cause}, status_{code} {}

    [[nodiscard]] clsort_status status() const noexcept { return status_; }

private:
    clsort_status status_;
};

/// A half-precision key, for compilers without _Float16.
struct Half {
    std::uint16_t bits;
};

/// A bfloat16 key: the high half of a float.
struct BFloat16 {
    std::uint16_t bits;
};

namespace detail {

inline void check(clsort_status status) {
    if (status != CLSORT_OK) {
        throw Error{status, clsort_last_error()};
    }
}

// The raw handle of a raw handle, or of an object of CLHPP, Boost.Compute or this header. The int and the long
// put get() first.
template <class Raw>
Raw* unwrap(Raw* raw, int) {
    return raw;
}
template <class Raw, class Object>
auto unwrap(const Object& object, int) -> decltype(unwrap<Raw>(object.get(), 0)) {
    return object.get();
}
template <class Raw, class Object>
auto unwrap(const Object& object, long) -> decltype(unwrap<Raw>(object(), 0)) {
    return object();
}

/// Converts from anything that unwraps to a Raw*.
template <class Raw>
struct Handle {
    Handle() = default;
    template <class Object, class = decltype(unwrap<Raw>(std::declval<const Object&>(), 0))>
    Handle(const Object& object) : raw{unwrap<Raw>(object, 0)} {}

    Raw* raw = nullptr;
};

template <class T>
constexpr std::uint32_t key_type() {
// On ARM, g++ 12 defines the macro and lacks the type.
#if defined(__FLT16_MAX__) && (defined(__clang__) || __GNUC__ >= 13 || defined(__SSE2__))
    constexpr bool native_half = std::is_same_v<T, _Float16>;
#else
    constexpr bool native_half = false;
#endif
    if constexpr (std::is_enum_v<T>) {
        return key_type<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, Half> || native_half) {
        return CLSORT_F16;
    } else if constexpr (std::is_same_v<T, BFloat16>) {
        return CLSORT_BF16;
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return sizeof(T) == 4 ? CLSORT_F32 : CLSORT_F64;
    } else {
        static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "a key is an integer of up to 64 bits, or a float");
        // Each unsigned type follows its signed one.
        const std::uint32_t narrow = sizeof(T) == 1 ? CLSORT_I8 : CLSORT_I16;
        const std::uint32_t wide = sizeof(T) == 4 ? CLSORT_I32 : CLSORT_I64;
        return (sizeof(T) < 4 ? narrow : wide) + (std::is_signed_v<T> ? 0U : 1U);
    }
}

}  // namespace detail

/// `count` elements of a buffer, from `offset` elements in. It does not retain the buffer.
template <class T>
struct View {
    View(detail::Handle<_cl_mem> memory, std::uint64_t elements, std::uint64_t first = 0)
        : buffer{memory.raw}, count{elements}, offset{first} {}

    _cl_mem* buffer;
    std::uint64_t count;
    std::uint64_t offset;
};

template <class Record, class Key>
class Fields;

namespace detail {

/// A view, or a contiguous range of host memory.
template <class T>
struct Array {
    using Element = std::remove_const_t<T>;
    using Whole = Element;  ///< What a sort moves.
    static constexpr bool writable = !std::is_const_v<T>;

    clsort_array where;
    std::uint64_t size;
};

template <class T>
Array<T> array_of(View<T> view) {
    return {{view.buffer, nullptr, view.offset}, view.count};
}

template <class Range, class T = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>>
Array<T> array_of(Range& range) {
    return {{nullptr, const_cast<std::remove_const_t<T>*>(std::data(range)), 0}, std::size(range)};
}

template <class Buffer, class = decltype(unwrap<_cl_mem>(std::declval<const Buffer&>(), 0))>
Array<int> array_of(const Buffer& /*buffer*/) {
    static_assert(sizeof(Buffer*) == 0, "a buffer has no type of element: give clsort::View<T>{buffer, count}");
    return {};
}

template <class Record, class Key>
Fields<Record, Key> array_of(const Fields<Record, Key>& fields) {
    return fields;
}

template <class Range>
using ArrayOf = decltype(array_of(std::declval<Range&>()));

/// Whether its bytes can stand for it. std::pair has an assignment of its own, and counts.
template <class T>
constexpr bool is_plain_data = std::is_trivially_copyable_v<T> ||
                               (std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);

template <class T>
constexpr bool is_index = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

}  // namespace detail

/// Where ragged segments start, and where the last ends: a View or a contiguous range of 4 or 8-byte integers.
struct Offsets {
    Offsets() = default;
    template <class Range, class Array = detail::ArrayOf<const Range>>
    Offsets(const Range& range)
        : element_size{sizeof(typename Array::Element)}, is_signed{std::is_signed_v<typename Array::Element>} {
        static_assert(detail::is_index<typename Array::Element>, "an offset is an integer of 4 or 8 bytes");
        const Array array = detail::array_of(range);
        where = array.where;
        size = array.size;
    }

    clsort_array where{};
    std::uint64_t size = 0;
    std::uint32_t element_size = 0;
    bool is_signed = false;
};

/// One integer of 4 or 8 bytes that is read when a job runs: a View, or a pointer to host memory.
struct LiveCount {
    LiveCount() = default;
    template <class T>
    LiveCount(View<T> view) : LiveCount{detail::array_of(view)} {}
    template <class T>
    LiveCount(const T* count) : LiveCount{detail::Array<T>{{nullptr, const_cast<T*>(count), 0}, 1}} {}

    clsort_array where{};
    std::uint32_t element_size = 0;
    bool is_signed = false;

private:
    template <class T>
    explicit LiveCount(detail::Array<T> array)
        : where{array.where}, element_size{sizeof(T)}, is_signed{std::is_signed_v<T>} {
        static_assert(detail::is_index<std::remove_const_t<T>>, "a count is an integer of 4 or 8 bytes");
    }
};

}  // namespace api
}  // namespace clsort

#endif
