// The C++ cells of grid.py, which loads this. Each job is done through clsort.hpp, and as a C++ programmer would do it
// without: by vqsort where that is installed, and else by the standard library.
#include <algorithm>
#include <chrono>
#include <clsort/clsort.hpp>
#include <cstring>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#ifdef CLSORT_HAS_HIGHWAY
#include <hwy/contrib/sort/vqsort.h>
#endif

namespace {

using Index = std::uint32_t;

template <class Key>
struct Record {
    std::array<Index, 5> others;
    Key key;

    bool operator==(const Record&) const = default;
};

/// One call's arrays. All exist before the clock starts.
template <class Key>
struct Call {
    std::size_t length;
    std::vector<Key> keys, others, results;
    std::vector<Index> values, indices;
    std::array<Index, 1> number{};
    std::vector<Record<Key>> records{};

    [[nodiscard]] clsort::Options rows() const { return {.row_length = length < keys.size() ? length : 0}; }

    /// Calls visit(row, its keys).
    template <class Visit>
    void each_row(Visit visit) {
        for (std::size_t row = 0, at = 0; at < keys.size(); ++row, at += length) {
            visit(row, std::span{keys}.subspan(at, length));
        }
    }
};

template <class Key>
struct Job {
    void (*prepare)(Call<Key>&);
    void (*ours)(Call<Key>&);
    void (*theirs)(Call<Key>&);
};

template <class Key>
void quickest_sort(std::span<Key> keys) {
#ifdef CLSORT_HAS_HIGHWAY
    if constexpr (sizeof(Key) > 1) {
        static const hwy::Sorter sorter;
        sorter(keys.data(), keys.size(), hwy::SortAscending{});
        return;
    }
#endif
    std::ranges::sort(keys);
}

/// Gives take(place, key, index) each row's first `wanted` of the stable order.
template <class Key, class Take>
void order_by_pairs(Call<Key>& call, std::size_t wanted, Take take) {
    std::vector<std::pair<Key, Index>> pairs(call.length);
    call.each_row([&](std::size_t row, std::span<Key> keys) {
        for (Index i = 0; i < keys.size(); ++i) {
            pairs[i] = {keys[i], static_cast<Index>(row * keys.size() + i)};
        }
        wanted < keys.size() ? void(std::ranges::partial_sort(pairs, pairs.begin() + wanted))
                             : void(std::ranges::stable_sort(pairs, {}, &std::pair<Key, Index>::first));
        for (std::size_t i = 0; i < wanted; ++i) {
            take(row * wanted + i, pairs[i].first, pairs[i].second);
        }
    });
}

template <class Key>
void room_for(Call<Key>& call, std::size_t results, std::size_t indices) {
    call.results.resize(results);
    call.indices.resize(indices);
}

template <class Key>
std::size_t top_of(const Call<Key>& call) {
    return std::min<std::size_t>(call.length / 2, 10);
}

template <class Key>
void number_values(Call<Key>& call) {
    call.values.resize(call.keys.size());
    std::iota(call.values.begin(), call.values.end(), 0);
}

template <class Key>
void add_sorts(std::map<std::string_view, Job<Key>>& jobs) {
    using C = Call<Key>;
    jobs["sort"] = {[](C&) {}, [](C& c) { clsort::sort(c.keys, c.rows()); },
                    [](C& c) { c.each_row([](std::size_t, std::span<Key> keys) { quickest_sort(keys); }); }};
    jobs["argsort"] = {[](C& c) { room_for(c, 0, c.keys.size()); },
                       [](C& c) { clsort::sort(clsort::indices(c.keys, c.indices), c.rows()); },
                       [](C& c) { order_by_pairs(c, c.length, [&](auto at, Key, Index i) { c.indices[at] = i; }); }};
    jobs["pairs"] = {number_values, [](C& c) { clsort::sort(clsort::pairs(c.keys, c.values), c.rows()); },
                     [](C& c) {
                         order_by_pairs(c, c.length, [&](auto at, Key key, Index i) {
                             c.keys[at] = key;
                             c.values[at] = i;
                         });
                     }};
    jobs["records"] = {[](C& c) {
                           for (Index i = 0; i < c.keys.size(); ++i) {
                               c.records.push_back({{i}, c.keys[i]});
                           }
                       },
                       [](C& c) { clsort::sort(c.records, &Record<Key>::key, c.rows()); },
                       [](C& c) {
                           c.each_row([&](std::size_t row, std::span<Key>) {
                               std::ranges::stable_sort(std::span{c.records}.subspan(row * c.length, c.length), {},
                                                        &Record<Key>::key);
                           });
                       }};
    jobs["top-k"] = {
        [](C& c) { room_for(c, c.keys.size() / c.length * top_of(c), c.keys.size() / c.length * top_of(c)); },
        [](C& c) { clsort::sort(clsort::top(c.keys, c.results, c.indices), c.rows()); },
        [](C& c) {
            order_by_pairs(c, top_of(c), [&](auto at, Key key, Index i) {
                c.results[at] = key;
                c.indices[at] = i;
            });
        }};
    jobs["median"] = {[](C& c) { room_for(c, c.keys.size() / c.length, 0); },
                      [](C& c) { clsort::sort(clsort::at_ranks(c.keys, std::array{0.5}, c.results), c.rows()); },
                      [](C& c) {
                          std::vector<Key> copy(c.length);
                          c.each_row([&](std::size_t row, std::span<Key> keys) {
                              std::ranges::copy(keys, copy.begin());
                              std::ranges::nth_element(copy, copy.begin() + (c.length - 1) / 2);
                              c.results[row] = copy[(c.length - 1) / 2];
                          });
                      }};
}

/// The keys become sorted, and their first order stays in `others`.
template <class Key>
void sort_beforehand(Call<Key>& call) {
    call.others = call.keys;
    clsort::sort(call.keys);
    number_values(call);
    room_for(call, call.keys.size(), call.keys.size() + 1);
}

/// Calls visit(run, index) for each key, and writes the runs' keys and their number.
template <class Key, class Visit>
void walk_runs(Call<Key>& call, Visit visit) {
    Index runs = 0;
    for (Index i = 0; i < call.keys.size(); ++i) {
        const bool starts = i == 0 || call.keys[i] != call.keys[i - 1];
        runs += starts ? 1 : 0;
        call.results[runs - 1] = call.keys[i];
        visit(runs - 1, i, starts);
    }
    call.number[0] = runs;
}

template <class Key>
void add_steps(std::map<std::string_view, Job<Key>>& jobs) {
    using C = Call<Key>;
    jobs["search-all"] = {sort_beforehand, [](C& c) { clsort::sort(clsort::lower_bounds(c.keys, c.others, c.values)); },
                          [](C& c) {
                              std::ranges::transform(c.others, c.values.begin(), [&](Key query) {
                                  return std::ranges::lower_bound(c.keys, query) - c.keys.begin();
                              });
                          }};
    jobs["groups"] = {sort_beforehand,
                      [](C& c) { clsort::sort(clsort::groups(c.keys, c.results, c.indices, c.number)); },
                      [](C& c) {
                          walk_runs(c, [&](Index run, Index i, bool) { c.indices[run + 1] = i + 1; });
                          std::fill(c.indices.begin() + c.number[0], c.indices.end(), c.keys.size());
                      }};
    jobs["reduce-by-key"] = {[](C& c) {
                                 sort_beforehand(c);
                                 c.indices.pop_back();
                             },
                             [](C& c) {
                                 clsort::sort(clsort::reduce_by_key(c.keys, c.values, c.results, c.indices, c.number,
                                                                    clsort::Reduction::sum));
                             },
                             [](C& c) {
                                 walk_runs(c, [&, sum = Index{}](Index run, Index i, bool starts) mutable {
                                     c.indices[run] = sum = c.values[i] + (starts ? 0 : sum);
                                 });
                             }};
    jobs["gather"] = {
        [](C& c) {
            c.indices = clsort::argsort<Index>(c.keys);
            c.results.resize(c.keys.size());
        },
        [](C& c) { clsort::sort(clsort::gather(c.indices, c.keys, c.results)); },
        [](C& c) { std::ranges::transform(c.indices, c.results.begin(), [&](Index i) { return c.keys[i]; }); }};
    if constexpr (std::is_integral_v<Key> && sizeof(Key) >= 4) {
        using Sum = std::make_unsigned_t<Key>;
        jobs["scan"] = {[](C& c) { room_for(c, c.keys.size(), 0); },
                        [](C& c) { clsort::sort(clsort::inclusive_scan(c.keys, c.results)); },
                        [](C& c) {
                            std::inclusive_scan(c.keys.begin(), c.keys.end(), c.results.begin(), std::plus<Sum>{},
                                                Sum{});
                        }};
        jobs["dense-starts"] = {[](C& c) {
                                    room_for(c, 0, c.keys.size() / 4 + 2);
                                    for (Key& key : c.keys) {
                                        key = static_cast<Key>(static_cast<Sum>(key) % (c.indices.size() - 1));
                                    }
                                    clsort::sort(c.keys);
                                },
                                [](C& c) { clsort::sort(clsort::dense_starts(c.keys, c.indices)); },
                                [](C& c) {
                                    std::ranges::fill(c.indices, 0);
                                    std::ranges::for_each(c.keys, [&](Key key) { ++c.indices[key + 1]; });
                                    std::partial_sum(c.indices.begin(), c.indices.end(), c.indices.begin());
                                }};
    }
}

template <class Key>
bool time_job(std::string_view name, std::span<const Key> keys, std::size_t count, std::size_t length, bool ours_first,
              double* microseconds) {
    std::map<std::string_view, Job<Key>> jobs;
    add_sorts(jobs);
    add_steps(jobs);
    const Job<Key> job = jobs.at(name);
    std::array<std::vector<Call<Key>>, 2> sides;
    for (const bool ours : {ours_first, !ours_first}) {
        std::vector<Call<Key>>& calls = sides[ours ? 0 : 1];
        for (std::size_t at = 0; at < keys.size(); at += count) {
            job.prepare(calls.emplace_back(Call<Key>{length, {&keys[at], &keys[at] + count}, {}, {}, {}, {}}));
        }
        const auto start = std::chrono::steady_clock::now();
        std::ranges::for_each(calls, ours ? job.ours : job.theirs);
        const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
        microseconds[ours ? 0 : 1] = time.count() / static_cast<double>(calls.size());
    }
    return std::ranges::equal(sides[0], sides[1], [](const Call<Key>& a, const Call<Key>& b) {
        return a.keys == b.keys && a.results == b.results && a.values == b.values && a.indices == b.indices &&
               a.number == b.number && a.records == b.records;
    });
}

}  // namespace

/// `keys` has some arrays of `count` keys, in rows of `length`, and of a dtype such as "f8". Writes what a call takes
/// by clsort and without, and returns whether their results agree.
extern "C" bool time_cell(const char* job, const char* dtype, const void* keys, std::size_t arrays, std::size_t count,
                          std::size_t length, bool ours_first, double* microseconds) {
    const auto time_as = [&](auto key, std::string_view name) {
        const std::span all{static_cast<const decltype(key)*>(keys), arrays * count};
        return name == dtype && time_job(job, all, count, length, ours_first, microseconds);
    };
    return time_as(double{}, "f8") || time_as(float{}, "f4") || time_as(std::int64_t{}, "i8") ||
           time_as(std::int32_t{}, "i4") || time_as(std::int16_t{}, "i2") || time_as(std::uint8_t{}, "u1");
}

extern "C" const char* sorting_peer() {
#ifdef CLSORT_HAS_HIGHWAY
    return "vqsort " CLSORT_HAS_HIGHWAY;
#else
    return "std::sort";
#endif
}
