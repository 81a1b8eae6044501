#include "cli/key_sorter.hpp"

#include <algorithm>

#include "api/client.hpp"
#include "data/check.hpp"

namespace clsort {
namespace {

HostData run(const KeySorter& sorter, const Request& request, HostArray keys) {
    HostData data{std::move(keys),
                  request.value_bytes > 0 ? HostArray{request.count, request.value_bytes} : HostArray{}};
    std::optional<Checker> checker;
    if (sorter.verify) {
        checker.emplace(request, data, request.count);
    }
    if (info(sorter.method.algorithm).on_host) {
        sort_without_device(sorter.method.algorithm, request, data.keys);
    } else {
        call_sort_host(*sorter.device, sorter.method, request, data.pointers());
    }
    if (const auto fault = checker ? checker->find_fault(data) : std::nullopt) {
        throw Error{Fault::failure, "the sort gave a wrong result, so nothing was written: {}", *fault};
    }
    return data;
}

/// Finds each key, in input order, among the sorted ones, and gives it the first free place there.
std::vector<std::uint64_t> match_keys(const Request& request, const HostArray& keys, const HostArray& sorted) {
    const KeyOrder key_order = request.order();
    std::vector<std::uint64_t> ranks(request.count);
    for (std::uint64_t i = 0; i < request.count; ++i) {
        ranks[i] = key_order.rank(sorted[i]);
    }
    std::vector<std::uint64_t> taken(request.count + 1);
    std::vector<std::uint64_t> order(request.count);
    for (std::uint64_t i = 0; i < request.count; ++i) {
        const auto first = static_cast<std::uint64_t>(
            std::lower_bound(ranks.begin(), ranks.end(), key_order.rank(keys[i])) - ranks.begin());
        const std::uint64_t place = first + taken[first]++;
        if (place >= request.count || sorted[place] != keys[i]) {
            throw Error{Fault::failure,
                        "the sort gave a wrong result, so nothing was written: key {} is not where it belongs", i};
        }
        order[place] = i;
    }
    return order;
}

}  // namespace

HostArray KeySorter::sorted(KeyType type, HostArray keys) const {
    const Request request{type, keys.size(), descending};
    return run(*this, request, std::move(keys)).keys;
}

std::vector<std::uint64_t> KeySorter::order(KeyType type, HostArray keys) const {
    const std::uint64_t count = keys.size();
    if (!info(method.algorithm).stable) {
        return match_keys({type, count, descending}, keys, sorted(type, keys.clone()));
    }
    const HostData result =
        run(*this, {type, count, descending, Payload::indices, index_bytes(count)}, std::move(keys));
    std::vector<std::uint64_t> order(count);
    for (std::uint64_t i = 0; i < count; ++i) {
        order[i] = result.values[i];
    }
    return order;
}

}  // namespace clsort
