// clsort: sorting on any OpenCL device. A typed wrapper of clsort.h, all inline, for C++17 and later.
#ifndef CLSORT_CLSORT_HPP
#define CLSORT_CLSORT_HPP

#include <clsort/clsort.h>

#include <algorithm>
#include <clsort/jobs.hpp>
#include <clsort/steps.hpp>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): C++17 cannot nest an inline namespace.
namespace clsort {
inline namespace api {

/// The end of a sort. Copies share one OpenCL event.
class Event {
public:
    Event() = default;

    /// Takes over one reference.
    explicit Event(_cl_event* owned) : event_{owned, clsort_release_event} {}

    /// For a wait list, or for another wrapper to retain. Null in a default Event.
    [[nodiscard]] _cl_event* get() const noexcept { return event_.get(); }

    /// Throws if the job went wrong, or one that it waited for.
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

/// Which device to take, as the flags -p, -t and -d say it. An empty text leaves the choice open.
struct Device {
    std::string platform{};
    std::string type{};
    std::string name{};
};

/// Owns kernels and scratch memory for one queue. Any number of threads may call it.
class Sorter {
public:
    /// For host memory. It uses the host's cores, and opens the best device only if a call asks for one.
    Sorter() { create(nullptr); }

    /// On the caller's queue, in order or not.
    explicit Sorter(detail::Handle<_cl_command_queue> queue) {
        if (queue.raw == nullptr) {
            throw Error{CLSORT_BAD_ARGUMENT, "the queue is null"};
        }
        create(queue.raw);
    }

    /// On the best device that matches, with a queue of its own.
    explicit Sorter(const Device& device) {
        const auto text = [](const std::string& choice) { return choice.empty() ? nullptr : choice.c_str(); };
        const clsort_setup setup{sizeof setup,      0,      nullptr, text(device.platform), text(device.type),
                                 text(device.name), nullptr};
        clsort_sorter* sorter = nullptr;
        detail::check(clsort_create_with(&setup, &sorter));
        sorter_.reset(sorter);
    }

    [[nodiscard]] _cl_command_queue* queue() {
        _cl_command_queue* own = nullptr;
        detail::check(clsort_get_queue(get(), &own));
        return own;
    }

    [[nodiscard]] std::string device_name() {
        const char* name = nullptr;
        detail::check(clsort_get_device_name(get(), &name));
        return name;
    }

    /// A name that the flag -a takes, such as "bitonic" or "auto".
    void use_algorithm(const std::string& name) {
        detail::check(clsort_set_text_option(live(), CLSORT_OPTION_ALGORITHM, name.c_str()));
    }

    /// Frees the memory that it keeps between sorts.
    void release_memory() { detail::check(clsort_release_memory(get())); }

    /// The most device memory to allocate, in bytes; 0 for no cap.
    void limit_device_memory(std::uint64_t bytes) {
        detail::check(clsort_set_option(live(), CLSORT_OPTION_DEVICE_MEMORY, bytes));
    }

    /// Has sort() check each result, and throw with CLSORT_WRONG_RESULT. Putting the input back then takes a copy of
    /// it.
    void check_results(bool wanted = true, bool put_back = true) {
        const std::uint64_t check = put_back ? 1 : CLSORT_CHECK_WITHOUT_COPY;
        detail::check(clsort_set_option(live(), CLSORT_OPTION_CHECK_RESULTS, wanted ? check : 0));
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

    /// The same for a View of records, by one member.
    template <class Record, class Key, class Owner>
    Event enqueue(View<Record> records, Key Owner::*member, const Options& options = {}, const WaitList& after = {}) {
        return enqueue(by(records, member), options, after);
    }

    /// Waits for the queue, and throws if a sort since the last call failed or found its input bad.
    void finish() { detail::check(clsort_finish(get())); }

    /// Sorts host memory.
    void sort(const Job& job, const Options& options = {}) {
        const clsort_request request = job.request(options);
        detail::check(clsort_sort_host(live(), &request));
    }

    template <class Records, class Key, class Owner>
    void sort(Records&& records, Key Owner::*member, const Options& options = {}) {
        sort(by(records, member), options);
    }

    // NOLINTNEXTLINE(readability-make-member-function-const): a sorter changes through this handle.
    [[nodiscard]] clsort_sorter* get() noexcept { return sorter_.get(); }

private:
    /// For the calls in which a null sorter stands for the shared one.
    clsort_sorter* live() {
        if (!sorter_) {
            throw Error{CLSORT_BAD_ARGUMENT, "the sorter was moved from"};
        }
        return get();
    }

    void create(_cl_command_queue* queue) {
        clsort_sorter* sorter = nullptr;
        detail::check(clsort_create(queue, &sorter));
        sorter_.reset(sorter);
    }

    std::unique_ptr<clsort_sorter, void (*)(clsort_sorter*)> sorter_{nullptr, clsort_destroy};
};

namespace detail {

template <class Key>
struct Span {
    [[nodiscard]] Key* data() const { return first; }
    [[nodiscard]] std::size_t size() const { return count; }

    Key* first;
    std::size_t count;
};

template <class Iterator, class Key>
constexpr bool is_contiguous =
#ifdef __cpp_lib_concepts
    std::contiguous_iterator<Iterator>;
#else
    std::is_pointer_v<Iterator> ||
    (std::is_same_v<Iterator, typename std::vector<Key>::iterator> && !std::is_same_v<Key, bool>);
#endif

}  // namespace detail

/// Sorts host memory, on the host's cores.
inline void sort(const Job& job, const Options& options = {}) {
    detail::check(job.on_shared_sorter(options));
}

/// The same for records, by one member.
template <class Records, class Key, class Owner>
void sort(Records&& records, Key Owner::*member, const Options& options = {}) {
    clsort::sort(by(records, member), options);
}

/// As std::sort, but -0 precedes +0. The order is std::less, std::greater or Options. The two types of iterator are
/// one, and have two names only so that an unqualified call still finds std::sort better.
template <class First, class Last, class Order = Options,
          // NOLINTNEXTLINE(modernize-use-constraints): C++17 has none.
          class = std::enable_if_t<std::is_same_v<First, Last>, typename std::iterator_traits<First>::value_type>>
void sort(First first, Last last, const Order& order = {}) {  // NOLINT(performance-unnecessary-value-param)
    using Key = typename std::iterator_traits<First>::value_type;
    Options options;
    if constexpr (std::is_same_v<Order, Options>) {
        options = order;
    } else {
        constexpr bool falls = std::is_same_v<Order, std::greater<>> || std::is_same_v<Order, std::greater<Key>>;
        static_assert(
            falls || std::is_same_v<Order, std::less<>> || std::is_same_v<Order, std::less<Key>>,
            "clsort takes no comparator but std::less and std::greater: name a member, as in sort(records, &T::key)");
        options.descending = falls;
    }
    if constexpr (detail::is_contiguous<First, Key>) {
        clsort::sort(detail::Span<std::remove_reference_t<decltype(*first)>>{first != last ? &*first : nullptr,
                                                                             static_cast<std::size_t>(last - first)},
                     options);
    } else {
        // A vector would pack bools.
        const auto count = static_cast<std::size_t>(std::distance(first, last));
        const auto keys = std::make_unique<Key[]>(count);  // NOLINT(*-avoid-c-arrays)
        std::copy(first, last, keys.get());
        clsort::sort(detail::Span<Key>{keys.get(), count}, options);
        std::copy_n(keys.get(), count, first);
    }
}

/// Has sort() and argsort() check each result, and throw with CLSORT_WRONG_RESULT.
inline void check_results(bool wanted = true) {
    detail::check(clsort_set_option(nullptr, CLSORT_OPTION_CHECK_RESULTS, wanted ? 1 : 0));
}

/// Limits the host's threads for each job, in the whole process. 0 restores the default, which follows OMP_NUM_THREADS.
inline void limit_threads(std::uint32_t most) {
    clsort_limit_threads(most);
}

inline std::uint32_t thread_count() {
    return clsort_thread_count();
}

/// How a sort ran.
struct PathTaken {
    std::string name;    ///< Such as "radix" or "radix (portable)".
    std::string reason;  ///< A line for each faster path that failed.
};

/// That of this thread's latest sort.
inline PathTaken last_path() {
    return {clsort_last_path(), clsort_last_path_reason()};
}

/// What ran on that path, such as "resident" or "top-by-sort + sample".
inline std::string last_algorithm() {
    return clsort_last_algorithm();
}

/// The indices that sort host keys.
template <class Index = std::uint64_t, class Keys>
std::vector<Index> argsort(const Keys& keys, const Options& options = {}) {
    std::vector<Index> order(detail::array_of(keys).size);
    clsort::sort(clsort::indices(keys, order), options);
    return order;
}

template <class Index = std::uint64_t, class Records, class Key, class Owner>
std::vector<Index> argsort(const Records& records, Key Owner::*member, const Options& options = {}) {
    return clsort::argsort<Index>(by(records, member), options);
}

}  // namespace api
}  // namespace clsort

#endif
