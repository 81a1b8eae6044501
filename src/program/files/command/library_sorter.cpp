#include "files/command/library_sorter.hpp"

#include "base/arithmetic.hpp"
#include "cli/pocl.hpp"
#include "cli/status.hpp"

namespace clsort {
namespace {

template <class T>
std::span<T> span_of(std::byte* data, std::uint64_t count) {
    return {reinterpret_cast<T*>(data), count};
}

/// Calls visit(keys), with the keys as a span of their own type.
template <class Visit>
void with_typed_keys(const KeyRange& range, Visit visit) {
    const auto visit_as = [&]<class... Key>(Key... /*each*/) {
        std::size_t number = 0;
        ((key_types.at(number++) == range.type ? visit(span_of<Key>(range.keys, range.count)) : void()), ...);
    };
    visit_as(std::int32_t{}, std::uint32_t{}, float{}, std::int64_t{}, std::uint64_t{}, double{}, std::int16_t{},
             std::uint16_t{}, Half{}, std::int8_t{}, std::uint8_t{}, BFloat16{});
}

template <class Visit>
void with_typed_words(Words words, std::uint64_t count, Visit visit) {
    words.bytes == 8 ? visit(span_of<std::uint64_t>(words.data, count))
                     : visit(span_of<std::uint32_t>(words.data, count));
}

HostArray copy_of(Words words, std::uint64_t count) {
    HostArray copy{words.bytes > 0 ? count : 0, std::max(words.bytes, 1U)};
    copy_bytes(copy.data(), words.data, copy.bytes());
    return copy;
}

void expect_same(const HostArray& expected, const std::byte* found) {
    if (!std::equal(expected.span().begin(), expected.span().end(), found)) {
        throw DeviceFailure{Fault::failure,
                            "the sort gave another result than std::stable_sort, so nothing was written"};
    }
}

std::shared_ptr<Sorter> open_sorter_for(const SortJob& job) {
    auto sorter = job.allowed.on_device ? std::make_shared<Sorter>(Device{job.platform, job.device_type, job.device})
                                        : std::make_shared<Sorter>();
    if (job.allowed.on_device) {
        explain_driver_crashes();
        static_cast<void>(sorter->queue());
    }
    // A command sorts once, which never repays preparing a GPU.
    const bool unnamed = !job.allowed.on_device && job.algorithm == Algorithm::automatic;
    sorter->use_algorithm(unnamed ? "host" : job.algorithm_name);
    sorter->limit_device_memory(job.device_memory);
    sorter->check_results(!job.verify, false);
    return sorter;
}

}  // namespace

LibrarySorter::LibrarySorter(const SortJob& job)
    : job_{job},
      opening_{std::async(job.allowed.on_device ? std::launch::async : std::launch::deferred, open_sorter_for,
                          std::cref(job))} {}

void LibrarySorter::check_device() {
    try {
        opening_.get();
    } catch (const Error& error) {
        throw_for_status(error.status(), error.what());
    }
}

void LibrarySorter::run(const Job& job, const KeyRange& range) {
    check_device();
    Sorter& sorter = *opening_.get();
    try {
        sorter.sort(job, {.descending = range.descending, .row_length = range.row_length});
        // Kept scratch would add to the peak of what follows.
        sorter.release_memory();
    } catch (const Error& error) {
        const char* outcome = error.status() == CLSORT_WRONG_RESULT ? ", so nothing was written" : "";
        throw_for_status(error.status(), fmt::format("{}{}", error.what(), outcome));
    }
    if (const auto path = last_path();
        !path.reason.empty() && path.name != "host" && !std::exchange(told_of_fallback_, true)) {
        tell(fmt::format("Sorting with {}, because faster paths do not work on {}:\n{}\n{}", path.name,
                         sorter.device_name(), path.reason, pocl_cache_advice()));
    }
}

void LibrarySorter::sort_unverified(const KeyRange& range, Words values) {
    if (values.bytes == 0) {
        with_typed_keys(range, [&](auto keys) { run(keys, range); });
    } else if (info(job_.algorithm).stable) {
        with_typed_keys(range, [&](auto keys) {
            with_typed_words(values, range.count, [&](auto words) { run(pairs(keys, words), range); });
        });
    } else {
        HostArray order{range.count, sizeof(std::uint64_t)};
        order_by_network(range, order);
        put_in_order(range, values, order);
    }
}

void LibrarySorter::sort(const KeyRange& range, Words values) {
    HostArray plain_keys = copy_of({range.keys, range.type.bytes}, job_.verify ? range.count : 0);
    HostArray plain_values = copy_of(values, job_.verify ? range.count : 0);
    sort_unverified(range, values);
    if (job_.verify) {
        PlainSorter{}.sort({range.type, plain_keys.data(), range.count, range.descending, range.row_length},
                           {plain_values.data(), values.bytes});
        expect_same(plain_keys, range.keys);
        expect_same(plain_values, values.data);
    }
}

void LibrarySorter::find_order(const KeyRange& range, HostArray& order) {
    if (!info(job_.algorithm).stable) {
        order_by_network(range, order);
    } else {
        HostArray first{order.size() < range.count ? order.size() : 0, range.type.bytes};
        with_typed_keys(range, [&]<class Key>(std::span<Key> keys) {
            with_typed_words(Words::of(order), order.size(), [&](auto places) {
                run(order.size() < range.count ? top(keys, span_of<Key>(first.data(), first.size()), places)
                                               : indices(keys, places),
                    range);
            });
        });
    }
    if (job_.verify) {
        HostArray expected{order.size(), order.element_bytes()};
        PlainSorter{}.find_order(range, expected);
        expect_same(expected, order.data());
    }
}

// A network sorts keys alone. Each key, in input order, then takes the first free place among its equals.
void LibrarySorter::order_by_network(const KeyRange& range, HostArray& order) {
    HostArray sorted = copy_of({range.keys, range.type.bytes}, range.count);
    const KeyRange copy{range.type, sorted.data(), range.count, range.descending, range.row_length};
    with_typed_keys(copy, [&](auto keys) { run(keys, copy); });
    const KeyOrder key_order{range.type, range.descending};
    std::vector<std::uint64_t> taken(range.count + 1);
    for (std::uint64_t source = 0; source < range.count; ++source) {
        const std::uint64_t code = key_order.code(load_element(range.keys, range.type.bytes, source));
        const std::uint64_t first =
            first_where(0, range.count, [&](auto place) { return key_order.code(sorted[place]) >= code; });
        if (const std::uint64_t place = first + taken[first]++; place < order.size()) {
            order.set(place, source);
        }
    }
}

}  // namespace clsort
