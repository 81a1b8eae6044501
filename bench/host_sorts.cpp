// Sorts that run on the host's cores, to set beside a CPU device.
#include <algorithm>
#include <utility>

#include "peers.hpp"

#ifdef CLSORT_HAS_HIGHWAY
#include <hwy/contrib/sort/vqsort.h>
#endif
#ifdef CLSORT_HAS_IPS4O
#include <ips4o.hpp>
#endif
#ifdef CLSORT_HAS_TBB
#include <tbb/parallel_sort.h>
#endif

namespace clsort {
namespace {

/// `sort(first, last)` takes keys alone, of any type. One thread calls it for each segment in turn.
template <class Sort>
Contender key_sort(const char* name, const char* family, Sort sort) {
    const auto start = [sort](const Workload& workload) {
        require(workload.request.is_keys_alone() && workload.request.is_plain(), "it sorts keys alone, in place");
        return with_peer_type(workload.request, [&](auto key) {
            using Key = decltype(key);
            return host_trial(workload, [sort, request = workload.request](HostData& data) {
                Key* const keys = data.keys.as<Key>();
                for (std::uint64_t segment = 0, begin = 0, segments = request.segment_count(); segment < segments;
                     ++segment) {
                    const std::uint64_t end = segment_begin(request, data.offsets.data(), segment + 1);
                    sort(keys + begin, keys + end);
                    begin = end;
                }
            });
        });
    };
    return {name, start, family};
}

/// std::stable_sort at its best: on an array of pairs, packed and unpacked off the clock.
template <class Key, class Value>
class StableSortTrial final : public Trial {
public:
    explicit StableSortTrial(const Workload& workload) : workload_{workload}, pairs_(workload.request.count) {}

    void restore() override {
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            std::memcpy(&pairs_[i].first, workload_.input.keys.data() + i * sizeof(Key), sizeof(Key));
            pairs_[i].second = static_cast<Value>(argsort() ? i : workload_.input.values[i]);
        }
    }

    void run() override {
        std::stable_sort(pairs_.begin(), pairs_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    }

    HostData take_result() override {
        HostData result = clone(workload_.input);
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            if (!argsort()) {
                result.keys.as<Key>()[i] = pairs_[i].first;
            }
            result.values.set(i, pairs_[i].second);
        }
        return result;
    }

private:
    [[nodiscard]] bool argsort() const { return workload_.request.is_argsort(); }

    Workload workload_;
    std::vector<std::pair<Key, Value>> pairs_;
};

template <class Key, std::size_t bytes>
std::unique_ptr<Trial> start_on_records(const Workload& workload) {
    using Record = std::array<Key, bytes / sizeof(Key)>;
    return host_trial(workload, [](HostData& data) {
        std::stable_sort(data.keys.as<Record>(), data.keys.as<Record>() + data.keys.size(),
                         [](const Record& a, const Record& b) { return a.front() < b.front(); });
    });
}

std::unique_ptr<Trial> start_stable_sort(const Workload& workload) {
    require_whole_sort(workload.request.without_records());
    if (const unsigned bytes = workload.request.records.bytes; bytes > 0) {
        require(workload.request.type == u32, "it is built for records with u32 keys");
        using Key = std::uint32_t;
        const auto start = bytes <= 16 ? (bytes == 8 ? start_on_records<Key, 8> : start_on_records<Key, 16>)
                                       : (bytes == 32 ? start_on_records<Key, 32> : start_on_records<Key, 64>);
        require(!workload.request.descending, "it is built for ascending sorts");
        return start(workload);
    }
    require(workload.request.has_values() && !workload.request.has_wide_values(), "it is timed on pairs and argsort");
    return with_peer_type(workload.request, [&](auto key) -> std::unique_ptr<Trial> {
        if (workload.request.value_bytes == 8) {
            return std::make_unique<StableSortTrial<decltype(key), std::uint64_t>>(workload);
        }
        return std::make_unique<StableSortTrial<decltype(key), std::uint32_t>>(workload);
    });
}

#ifdef CLSORT_HAS_HIGHWAY
/// A stable sort of unsigned keys, as vqsort's callers do it: each key is packed above its index, or above a value that
/// rises as an index does. Packing is timed.
template <class Packed>
void sort_packed(const hwy::Sorter& sorter, const Request& request, HostData& data, std::vector<Packed>& packed) {
    using Key = std::conditional_t<sizeof(Packed) == 8, std::uint32_t, std::uint64_t>;
    Key* const keys = data.keys.as<Key>();
    auto* const values = data.values.as<std::uint32_t>();
    const bool pairs = request.is_pairs();
    for (std::uint64_t i = 0; i < request.count; ++i) {
        const std::array<Key, 2> halves{pairs ? values[i] : static_cast<Key>(i), keys[i]};
        std::memcpy(&packed[i], halves.data(), sizeof halves);
    }
    sorter(packed.data(), packed.size(), hwy::SortAscending{});
    for (std::uint64_t i = 0; i < request.count; ++i) {
        std::array<Key, 2> halves{};
        std::memcpy(halves.data(), &packed[i], sizeof halves);
        values[i] = static_cast<std::uint32_t>(halves[0]);
        keys[i] = pairs ? halves[1] : keys[i];
    }
}

Contender packed_vqsort(const std::shared_ptr<hwy::Sorter>& sorter) {
    const auto start = [sorter](const Workload& workload) {
        const Request& request = workload.request;
        require_whole_sort(request);
        require(request.value_bytes == 4 && (request.type == u32 || request.type == u64) && !request.descending,
                "it is timed on ascending u32 and u64 keys with 4-byte values or indices");
        const auto trial = [&](auto word) {
            auto packed = std::make_shared<std::vector<decltype(word)>>(request.count);
            return host_trial(workload, [=](HostData& data) { sort_packed(*sorter, request, data, *packed); });
        };
        return request.type == u32 ? trial(std::uint64_t{}) : trial(hwy::uint128_t{});
    };
    return {"vqsort-packed", start, "vqsort " CLSORT_HAS_HIGHWAY};
}
#endif

}  // namespace

void add_host_sorts(std::vector<Contender>& peers) {
#ifdef CLSORT_HAS_HIGHWAY
    const auto sorter = std::make_shared<hwy::Sorter>();
    peers.push_back(key_sort("vqsort", "vqsort " CLSORT_HAS_HIGHWAY, [sorter](auto* first, auto* last) {
        (*sorter)(first, static_cast<std::size_t>(last - first), hwy::SortAscending{});
    }));
    peers.push_back(packed_vqsort(sorter));
#endif
#ifdef CLSORT_HAS_IPS4O
    peers.push_back(key_sort("ips4o", "IPS4o", [](auto* first, auto* last) { ips4o::parallel::sort(first, last); }));
#endif
#ifdef CLSORT_HAS_TBB
    peers.push_back(
        key_sort("tbb", "tbb::parallel_sort", [](auto* first, auto* last) { tbb::parallel_sort(first, last); }));
#endif
    peers.push_back(key_sort("std-sort", "std::sort", [](auto* first, auto* last) { std::sort(first, last); }));
    peers.push_back({"std-stable-sort", start_stable_sort, "std::stable_sort"});
}

}  // namespace clsort
