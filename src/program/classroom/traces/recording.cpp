#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "classroom/traces/trace.hpp"
#include "devices/check.hpp"

namespace clsort {
namespace {

HostData as_host_data(const std::vector<std::int32_t>& keys) {
    HostData data{{keys.size(), sizeof(std::int32_t)}};
    std::ranges::copy(keys, data.keys.as<std::int32_t>());
    return data;
}

std::vector<std::optional<std::size_t>> match_keys(const Snapshot& before, const Snapshot& after) {
    std::vector<std::optional<std::size_t>> sources(after.keys.size());
    std::multimap<std::string, std::size_t> departed;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        if (after.show(index) == before.show(index)) {
            sources[index] = index;
        } else {
            departed.emplace(before.show(index), index);
        }
    }
    for (std::size_t index = 0; index < sources.size(); ++index) {
        if (const auto [match, end] = departed.equal_range(after.show(index)); !sources[index] && match != end) {
            sources[index] = match->second;
            departed.erase(match);
        }
    }
    return sources;
}

}  // namespace

std::string Snapshot::show_key(std::size_t index) const {
    if (is_padding(index)) {
        return keys[index] < 0 ? "-∞" : "∞";
    }
    return std::to_string(keys[index]);
}

std::string Snapshot::show(std::size_t index) const {
    constexpr std::array subscripts{"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};
    std::string text = show_key(index);
    for (const char c : values.empty() || is_padding(index) ? "" : std::to_string(values[index])) {
        text += is_digit(c) ? subscripts.at(c - '0') : "₋";
    }
    return text;
}

std::optional<std::size_t> Snapshot::destination(std::size_t source) const {
    const auto found = std::ranges::find(sources, std::optional{source});
    return found == sources.end() ? std::nullopt : std::optional<std::size_t>{found - sources.begin()};
}

void Recording::add(Snapshot after, const std::vector<std::size_t>& expected) {
    const Snapshot& before = snapshots.back();
    bool explained = true;
    for (std::size_t index = 0; index < expected.size() && explained; ++index) {
        explained = expected[index] < expected.size() && after.show(index) == before.show(expected[index]);
    }
    if (explained) {
        after.sources.assign(expected.begin(), expected.end());
    } else {
        after.sources = match_keys(before, after);
    }
    snapshots.push_back(std::move(after));
}

bool Recording::moved(std::size_t step, std::size_t index) const {
    return step > 0 && !snapshots[step].is_padding(index) && snapshots[step].sources[index] != index;
}

void Recording::check_order(bool descending) {
    const HostData input = as_host_data(snapshots.front().keys);
    fault = Checker{{i32, input.keys.size(), descending}, input}.find_fault(as_host_data(snapshots.back().keys));
}

}  // namespace clsort
