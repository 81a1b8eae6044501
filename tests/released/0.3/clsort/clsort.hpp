// clsort: sorting on any OpenCL device. A typed wrapper of clsort.h, all inline, for C++17 and later.
#ifndef CLSORT_CLSORT_HPP
#define CLSORT_CLSORT_HPP

#include <clsort/clsort.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): C++17 cannot nest an inline namespace.
namespace clsort {
inline namespace v1 {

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
#ifdef __FLT16_MAX__
    constexpr bool native_half = std::is_same_v<T, _Float16>;
#else
    constexpr bool native_half = false;
#endif
    if constexpr (std::is_same_v<T, Half> || native_half) {
        return CLSORT_F16;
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

namespace detail {

/// A view, or a contiguous range of host memory.
template <class T>
struct Array {
    using Element = std::remove_const_t<T>;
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

template <class Range>
using ArrayOf = decltype(array_of(std::declval<Range&>()));

template <class T>
constexpr bool is_index = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

}  // namespace detail

/// Where ragged segments start, and where the last ends: a View or a contiguous range of 4 or 8-byte integers.
struct Offsets {
    Offsets() = default;
    template <class Range, class Array = detail::ArrayOf<const Range>>
    Offsets(const Range& range) : element_size{sizeof(typename Array::Element)} {
        static_assert(detail::is_index<typename Array::Element>, "an offset is an integer of 4 or 8 bytes");
        const Array array = detail::array_of(range);
        where = array.where;
        size = array.size;
    }

    clsort_array where{};
    std::uint64_t size = 0;
    std::uint32_t element_size = 0;
};

struct Options {
    bool descending = false;
    std::uint64_t row_length = 0;  ///< If not 0, each row of this many keys is sorted on its own.
    Offsets offsets{};             ///< If given, each range between two offsets is.
};

/// What to sort. A View or a contiguous range of keys is a job, and the three functions below make the others.
/// It refers to its arrays, which must outlive the sort.
class Job {
public:
    template <class Keys, class Array = detail::ArrayOf<Keys>>
    Job(Keys&& keys) : Job{CLSORT_SORT, detail::array_of(keys)} {  // NOLINT(bugprone-forwarding-reference-overload)
        static_assert(Array::writable, "keys that are sorted in place cannot be const");
    }

    /// The request for clsort.h.
    [[nodiscard]] clsort_request request(const Options& options = {}) const {
        clsort_request whole = request_;
        whole.descending = options.descending ? 1U : 0U;
        whole.row_length = options.row_length;
        if (options.offsets.element_size > 0) {
            if (options.offsets.size == 0) {
                throw Error{CLSORT_BAD_OFFSETS, "there are no offsets: n segments need n + 1, starting with 0"};
            }
            whole.offset_size = options.offsets.element_size;
            whole.segment_count = options.offsets.size - 1;
            whole.offsets = options.offsets.where;
        }
        return whole;
    }

private:
    template <class Keys, class Values>
    friend Job pairs(Keys&& keys, Values&& values);
    template <class Keys, class Indices>
    friend Job indices(const Keys& keys, Indices&& order);
    template <class Keys, class TopKeys>
    friend Job top(const Keys& keys, TopKeys&& top_keys);
    template <class Keys, class TopKeys, class Indices>
    friend Job top(const Keys& keys, TopKeys&& top_keys, Indices&& order);

    template <class Key>
    Job(std::uint32_t operation, detail::Array<Key> keys) {
        request_.size = sizeof request_;
        request_.operation = operation;
        request_.key_type = detail::key_type<std::remove_const_t<Key>>();
        request_.count = keys.size;
        request_.keys = keys.where;
    }

    template <class Value>
    Job& with_values(detail::Array<Value> values, std::uint64_t expected) {
        static_assert(!std::is_const_v<Value>, "values and indices are written, so they cannot be const");
        static_assert(std::is_trivially_copyable_v<Value> && (sizeof(Value) == 4 || sizeof(Value) == 8),
                      "a value is plain data of 4 or 8 bytes");
        if (values.size != expected) {
            throw Error{CLSORT_BAD_ARGUMENT, "there are " + std::to_string(values.size) + " values or indices for " +
                                                 std::to_string(expected) + " keys"};
        }
        request_.values = values.where;
        request_.value_size = sizeof(Value);
        return *this;
    }

    template <class Index>
    Job& with_indices(detail::Array<Index> order, std::uint64_t expected) {
        static_assert(detail::is_index<Index>, "an index is an integer of 4 or 8 bytes");
        if (std::is_signed_v<Index> && sizeof(Index) == 4 && request_.count > std::uint64_t{1} << 31) {
            throw Error{CLSORT_BAD_ARGUMENT,
                        "signed 4-byte indices cannot number " + std::to_string(request_.count) + " keys"};
        }
        return with_values(order, expected);
    }

    clsort_request request_{};
};

/// Sorts the keys in place, and each value follows its key.
template <class Keys, class Values>
Job pairs(Keys&& keys, Values&& values) {
    Job job{keys};
    return job.with_values(detail::array_of(values), job.request_.count);
}

/// Argsort: leaves the keys, and sets order[i] to the index of the key that sorts to place i.
template <class Keys, class Indices>
Job indices(const Keys& keys, Indices&& order) {
    Job job{CLSORT_ARGSORT, detail::array_of(keys)};
    return job.with_indices(detail::array_of(order), job.request_.count);
}

/// Leaves the keys, and fills `top_keys` with the first of the sorted order, as far as there are any.
template <class Keys, class TopKeys>
Job top(const Keys& keys, TopKeys&& top_keys) {
    using Top = detail::ArrayOf<TopKeys>;
    static_assert(Top::writable && std::is_same_v<typename Top::Element, typename detail::ArrayOf<const Keys>::Element>,
                  "the top keys have the type of the keys, and are not const");
    Job job{CLSORT_TOP, detail::array_of(keys)};
    const Top array = detail::array_of(top_keys);
    job.request_.top = array.size;
    job.request_.top_keys = array.where;
    return job;
}

/// The same, with their indices.
template <class Keys, class TopKeys, class Indices>
Job top(const Keys& keys, TopKeys&& top_keys, Indices&& order) {
    Job job = clsort::top(keys, top_keys);
    return job.with_indices(detail::array_of(order), job.request_.top);
}

/// The end of a sort. Copies share one OpenCL event.
class Event {
public:
    Event() = default;

    /// Takes over one reference.
    explicit Event(_cl_event* owned) : event_{owned, clsort_release_event} {}

    /// For a wait list, or for another wrapper to retain. Null in a default Event.
    [[nodiscard]] _cl_event* get() const noexcept { return event_.get(); }

    void wait() const {
        if (event_) {
            detail::check(clsort_wait_event(get()));
        }
    }

private:
    std::shared_ptr<_cl_event> event_;
};

/// An event, a braced list of events, or a range of them. Null ones are left out.
struct WaitList {
    WaitList() = default;
    WaitList(std::initializer_list<detail::Handle<_cl_event>> list) { add(list); }
    template <class Object, class = decltype(detail::unwrap<_cl_event>(std::declval<const Object&>(), 0))>
    WaitList(const Object& event) : WaitList{detail::Handle<_cl_event>{event}} {}
    template <class Range, class = decltype(std::begin(std::declval<const Range&>())), class = void>
    WaitList(const Range& range) {
        add(range);
    }

    std::vector<_cl_event*> events;

private:
    template <class Range>
    void add(const Range& range) {
        for (const auto& each : range) {
            if (const detail::Handle<_cl_event> event{each}; event.raw != nullptr) {
                events.push_back(event.raw);
            }
        }
    }
};

/// Owns kernels and scratch memory for one queue. Any number of threads may call it.
class Sorter {
public:
    /// On the machine's best device, for host memory.
    Sorter() { create(nullptr); }

    /// On the caller's queue, in order or not.
    explicit Sorter(detail::Handle<_cl_command_queue> queue) {
        if (queue.raw == nullptr) {
            throw Error{CLSORT_BAD_ARGUMENT, "the queue is null"};
        }
        create(queue.raw);
    }

    /// The most device memory to allocate, in bytes; 0 for no cap.
    void limit_device_memory(std::uint64_t bytes) {
        detail::check(clsort_set_option(get(), CLSORT_OPTION_DEVICE_MEMORY, bytes));
    }

    /// After this, enqueue() allocates and compiles nothing for this job, or for the same with fewer keys.
    void reserve(const Job& job, const Options& options = {}) {
        const clsort_request request = job.request(options);
        detail::check(clsort_reserve(get(), &request));
    }

    /// Sorts Views after the events, and does not wait.
    Event enqueue(const Job& job, const Options& options = {}, const WaitList& after = {}) {
        const clsort_request request = job.request(options);
        _cl_event* done = nullptr;
        const auto waits = static_cast<std::uint32_t>(after.events.size());
        detail::check(clsort_enqueue(get(), &request, waits, after.events.data(), &done));
        return Event{done};
    }

    /// Waits for the queue, and throws if a sort since the last call found its offsets bad.
    void finish() { detail::check(clsort_finish(get())); }

    /// Sorts host memory.
    void sort(const Job& job, const Options& options = {}) {
        const clsort_request request = job.request(options);
        if (!sorter_) {
            throw Error{CLSORT_BAD_ARGUMENT, "the sorter was moved from"};
        }
        detail::check(clsort_sort_host(get(), &request));
    }

    // NOLINTNEXTLINE(readability-make-member-function-const): a sorter changes through this handle.
    [[nodiscard]] clsort_sorter* get() noexcept { return sorter_.get(); }

private:
    void create(_cl_command_queue* queue) {
        clsort_sorter* sorter = nullptr;
        detail::check(clsort_create(queue, &sorter));
        sorter_.reset(sorter);
    }

    std::unique_ptr<clsort_sorter, void (*)(clsort_sorter*)> sorter_{nullptr, clsort_destroy};
};

/// Sorts host memory on the best device.
inline void sort(const Job& job, const Options& options = {}) {
    const clsort_request request = job.request(options);
    detail::check(clsort_sort_host(nullptr, &request));
}

/// The indices that sort host keys, from the best device.
template <class Index = std::uint64_t, class Keys>
std::vector<Index> argsort(const Keys& keys, const Options& options = {}) {
    std::vector<Index> order(std::size(keys));
    clsort::sort(clsort::indices(keys, order), options);
    return order;
}

}  // namespace v1
}  // namespace clsort

#endif
