// What the jobs' references are made of. None of it is shared with the sorts that they check.
#pragma once

#include <functional>
#include <vector>

#include "model/request.hpp"

namespace clsort {

/// A number that orders keys as the words of the manual do.
std::uint64_t plain_place(KeyType type, bool descending, FloatOrder floats, std::uint64_t key);

struct PlacedKey {
    std::uint64_t place;
    std::uint64_t index;

    auto operator<=>(const PlacedKey&) const = default;
};

/// The key at an index of one of the request's arrays or fields, of which the first is number 0.
std::uint64_t plain_key(const Request& request, const HostData& input, std::uint64_t index, std::size_t number = 0);
void set_plain_key(const Request& request, HostData& data, std::uint64_t index, std::uint64_t key,
                   std::size_t number = 0);
PlacedKey placed_key(const Request& request, const HostData& input, std::uint64_t index, std::size_t number = 0);

/// The keys of [begin, end), in the order of std::stable_sort.
std::vector<PlacedKey> plain_order(const Request& request, const HostData& input, std::uint64_t begin,
                                   std::uint64_t end);

/// Sorts the request's first array of keys, for a job that takes sorted keys.
void put_keys_in_order(const Request& request, HostData& data);

/// Calls visit(segment, begin, end) for each, on all cores.
void for_each_segment(const Request& request, const HostData& input,
                      const std::function<void(std::uint64_t, std::uint64_t, std::uint64_t)>& visit);

void copy_element(const HostArray& from, std::uint64_t source, HostArray& to, std::uint64_t target);

}  // namespace clsort
