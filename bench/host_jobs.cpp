// The standard library's ways to do the jobs other than a plain sort, on one thread.
#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "peers.hpp"

namespace clsort {
namespace {

using Index = std::uint32_t;
using Wide = std::array<std::uint64_t, 2>;

/// What std::partial_sort_copy does, without first making an array of keys and indices for it.
template <class Key>
void top_by_heap(const Request& request, HostData& data) {
    const std::uint64_t k = request.own<job::Top>().k;
    const Key* keys = data.keys.as<Key>();
    std::vector<std::pair<Key, Index>> first(k);
    for (std::uint64_t segment = 0; segment < request.segment_count(); ++segment) {
        const auto edge = [&](std::uint64_t which) {
            return static_cast<Index>(segment_begin(request, data.offsets.data(), which));
        };
        first.resize(std::min<std::uint64_t>(k, edge(segment + 1) - edge(segment)));
        Index index = edge(segment);
        for (auto& entry : first) {
            entry = {keys[index], index};
            ++index;
        }
        std::ranges::make_heap(first);
        for (const Index end = edge(segment + 1); index < end && !first.empty(); ++index) {
            if (keys[index] < first.front().first) {
                std::ranges::pop_heap(first);
                first.back() = {keys[index], index};
                std::ranges::push_heap(first);
            }
        }
        std::ranges::sort_heap(first);
        for (std::size_t i = 0; i < first.size(); ++i) {
            data.out_keys.as<Key>()[segment * k + i] = first[i].first;
            data.values.set(segment * k + i, first[i].second);
        }
    }
}

/// It may reorder the keys, which saves it a copy. They are put back off the clock.
template <class Key>
void quantiles_by_nth_element(const Request& request, HostData& data) {
    const std::uint64_t each = request.own<job::Ranks>().count;
    for (std::uint64_t segment = 0; segment < request.segment_count(); ++segment) {
        Key* const begin = data.keys.as<Key>() + segment_begin(request, data.offsets.data(), segment);
        Key* const end = data.keys.as<Key>() + segment_begin(request, data.offsets.data(), segment + 1);
        Key* from = begin;
        for (std::uint64_t i = 0; begin < end && i < each; ++i) {
            Key* const wanted =
                begin + static_cast<std::uint64_t>(data.queries.as<double>()[i] * static_cast<double>(end - begin - 1));
            std::nth_element(std::exchange(from, wanted), wanted, end);
            data.out_keys.as<Key>()[segment * each + i] = *wanted;
        }
    }
}

/// It finds no starts, which saves it some writes. They are added off the clock.
template <class Key>
void groups_by_unique(const Request& request, HostData& data) {
    Key* const out = data.out_keys.as<Key>();
    data.total.set(0, std::unique_copy(data.keys.as<Key>(), data.keys.as<Key>() + request.count, out) - out);
}

void add_starts(const Request& request, HostData& data) {
    for (std::uint64_t i = 0, run = 0; i <= request.count; ++i) {
        if (i == 0 || i == request.count || data.keys[i] != data.keys[i - 1]) {
            data.values.set(run++, i);
        }
    }
}

template <class Key>
void lexsort_by_stable_sort(const Request& request, HostData& data) {
    std::vector<std::tuple<Key, Key, Index>> rows(request.count);
    for (Index i = 0; i < rows.size(); ++i) {
        rows[i] = {data.keys.as<Key>()[i], data.more_keys[0].as<Key>()[i], i};
    }
    std::ranges::stable_sort(rows, {}, [](const auto& row) { return std::pair{std::get<0>(row), std::get<1>(row)}; });
    std::ranges::transform(rows, data.values.as<Index>(), [](const auto& row) { return std::get<2>(row); });
}

template <class Key>
void wide_by_stable_sort(const Request& request, HostData& data) {
    std::vector<std::pair<Key, Wide>> rows(request.count);
    std::transform(data.keys.as<Key>(), data.keys.as<Key>() + rows.size(), data.values.as<Wide>(), rows.begin(),
                   [](Key key, const Wide& value) {
                       return std::pair{key, value};
                   });
    std::ranges::stable_sort(rows, {}, &std::pair<Key, Wide>::first);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::tie(data.keys.as<Key>()[i], data.values.as<Wide>()[i]) = rows[i];
    }
}

void gather_by_transform(const Request& request, HostData& data) {
    std::transform(data.keys.as<Index>(), data.keys.as<Index>() + request.count, data.out_values.as<Wide>(),
                   [values = data.values.as<Wide>()](Index index) { return values[index]; });
}

using Work = void (*)(const Request&, HostData&);

template <class Key>
Work standard_way(const Request& request) {
    switch (request.job.index()) {
        case CLSORT_TOP: return top_by_heap<Key>;
        case CLSORT_RANKS: return quantiles_by_nth_element<Key>;
        case CLSORT_GROUPS: return groups_by_unique<Key>;
        case CLSORT_GATHER: return gather_by_transform;
        default:
            require(!request.is_segmented() && (request.has_wide_values() || request.more_count() == 1),
                    "it is timed on jobs other than plain sorts");
            return request.has_wide_values() ? wide_by_stable_sort<Key> : lexsort_by_stable_sort<Key>;
    }
}

class StandardTrial final : public Trial {
public:
    StandardTrial(const Workload& workload, Work work)
        : workload_{workload}, inner_{host_trial(workload, [work, request = workload.request](HostData& data) {
              work(request, data);
          })} {}

    void restore() override { inner_->restore(); }
    void run() override { inner_->run(); }

    HostData take_result() override {
        HostData result = inner_->take_result();
        if (workload_.request.is<job::Ranks>()) {
            result.keys = workload_.input.keys.clone();
        } else if (workload_.request.is<job::Groups>()) {
            add_starts(workload_.request, result);
        }
        return result;
    }

private:
    Workload workload_;
    std::unique_ptr<Trial> inner_;
};

}  // namespace

void add_host_jobs(std::vector<Contender>& peers) {
    const auto start = [](const Workload& workload) {
        const Request& request = workload.request;
        require(request.live_bytes == 0 && request.floats == FloatOrder::total && request.count < 1ULL << 32,
                "it is timed on fewer than 2^32 keys, all alive and in the usual order");
        return std::make_unique<StandardTrial>(
            workload, with_peer_type(request, [&](auto key) { return standard_way<decltype(key)>(request); }));
    };
    peers.push_back({"std-jobs", start, "the standard library"});
}

}  // namespace clsort
